package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/** Reads one event after another through a window, so that no event needs to fit in memory. */
final class EventBody extends InputStream {
  private final byte[] window = new byte[64 * 1024];
  private final CRC32 checksum = new CRC32();
  private InputStream source = InputStream.nullInputStream();
  private int next;
  private int limit;
  private long unread;

  /** Turns to the next bytes of a source, and starts a new checksum. */
  void start(InputStream from, long length) {
    source = from;
    checksum.reset();
    extend(length);
  }

  /** Goes on to further bytes of the same event, once those before are used up. */
  void extend(long length) {
    if (length < 0) {
      throw new UndecodableEvent("an event is shorter than its header");
    }
    next = 0;
    limit = 0;
    unread = length;
  }

  long remaining() {
    return unread + limit - next;
  }

  /** The CRC-32 of all bytes since the start, once none remain. */
  long checksum() {
    return checksum.getValue();
  }

  int oneByte() throws IOException {
    if (next == limit) {
      fill();
    }
    return window[next++] & 0xFF;
  }

  long littleEndian(int length) throws IOException {
    long value = 0;
    for (int i = 0; i < length; i++) {
      value |= (long) oneByte() << (8 * i);
    }
    return value;
  }

  long bigEndian(int length) throws IOException {
    long value = 0;
    for (int i = 0; i < length; i++) {
      value = value << 8 | oneByte();
    }
    return value;
  }

  /** Reads the client protocol's length-encoded integer. */
  long lengthEncoded() throws IOException {
    int first = oneByte();
    return switch (first) {
      case 252 -> littleEndian(2);
      case 253 -> littleEndian(3);
      case 254 -> littleEndian(8);
      default -> first;
    };
  }

  /** Reads the integer of tagged GTIDs, whose lowest bits count the bytes that follow. */
  long variableLength() throws IOException {
    int first = oneByte();
    int more = Integer.numberOfTrailingZeros(~first);
    return more == 8 ? littleEndian(8) : (littleEndian(more) << 8 | first) >>> (more + 1);
  }

  byte[] bytes(long length) throws IOException {
    require(length);
    return readNBytes(Math.toIntExact(length));
  }

  String text(long length) throws IOException {
    return new String(bytes(length), UTF_8);
  }

  void skipExactly(long length) throws IOException {
    require(length);
    long left = length;
    while (left > limit - next) {
      left -= limit - next;
      fill();
    }
    next += (int) left;
  }

  @Override
  public int read() throws IOException {
    return remaining() == 0 ? -1 : oneByte();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0 || remaining() == 0) {
      return length == 0 ? 0 : -1;
    }
    if (next == limit) {
      fill();
    }
    int count = Math.min(length, limit - next);
    System.arraycopy(window, next, into, offset, count);
    next += count;
    return count;
  }

  private void require(long length) {
    if (length < 0 || length > remaining()) {
      throw new UndecodableEvent("an event ends within a value");
    }
  }

  private void fill() throws IOException {
    int count = (int) Math.min(unread, window.length);
    if (count == 0) {
      throw new UndecodableEvent("an event ends within a value");
    }
    if (source.readNBytes(window, 0, count) < count) {
      throw new EOFException("An event is cut short");
    }
    checksum.update(window, 0, count);
    next = 0;
    limit = count;
    unread -= count;
  }
}
