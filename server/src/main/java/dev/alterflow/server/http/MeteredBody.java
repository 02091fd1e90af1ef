package dev.alterflow.server.http;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * A request body that needs a permit before it grows large. What is parsed from a script takes many
 * times its size, so a few large ones at once would exhaust the heap. The bytes are counted as they
 * come, as a chunked or gzipped body does not announce its size.
 */
final class MeteredBody extends InputStream {
  /** JSON may spell one byte of a script with six. */
  private static final long MAX_BYTES = 6L * RequestBodies.MAX_SCRIPT_BYTES + (1 << 16);

  /** Enough for a few large scripts ahead, and less than clients wait for a reply. */
  private static final Duration PERMIT_TIMEOUT = Duration.ofSeconds(25);

  /** A sender that trickles must not keep its permit for ever. */
  private static final Duration UPLOAD_TIMEOUT = Duration.ofMinutes(2);

  /** Only so many bodies may be larger than this at once. */
  record Tier(long bytes, Semaphore permits) {}

  private final PushbackInputStream source;
  private final List<Tier> tiers;
  private final long deadline = System.nanoTime() + UPLOAD_TIMEOUT.toNanos();
  private long count;
  private int tiersHeld;

  /** Takes the tiers in rising order, which is also what keeps two bodies from deadlocking. */
  MeteredBody(InputStream source, List<Tier> tiers) {
    this.source = new PushbackInputStream(source);
    this.tiers = tiers;
  }

  long bytesRead() {
    return count;
  }

  boolean isEmpty() {
    try {
      int first = source.read();
      if (first >= 0) {
        source.unread(first);
      }
      return first < 0;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    int read;
    try {
      read = source.read(buffer, offset, length);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    count += Math.max(read, 0);
    if (count > MAX_BYTES) {
      throw RequestBodies.tooLarge();
    }
    if (System.nanoTime() - deadline > 0) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The body took over two minutes to arrive");
    }
    while (tiersHeld < tiers.size() && count > tiers.get(tiersHeld).bytes()) {
      if (!Uninterruptibles.tryAcquireUninterruptibly(
          tiers.get(tiersHeld).permits(), PERMIT_TIMEOUT)) {
        throw new AlterflowException(
            ErrorCode.UNAVAILABLE, "The node is busy with other large scripts. Try again");
      }
      tiersHeld++;
    }
    return read;
  }

  private static AlterflowException unreadable(Exception cause) {
    return new AlterflowException(
        ErrorCode.INVALID_REQUEST, "The body broke off, or is not in its Content-Encoding", cause);
  }

  /** Releases its permits. The source stays open, so that the rest of it can be discarded. */
  @Override
  public void close() {
    while (tiersHeld > 0) {
      tiers.get(--tiersHeld).permits().release();
    }
  }
}
