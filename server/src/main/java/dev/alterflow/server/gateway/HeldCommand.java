package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NET_PACKET_TOO_LARGE;

import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.PacketChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * A command whose text must be read before it can be passed on. Large ones share a budget, so that
 * many clients with long statements cannot use up the node's heap.
 */
final class HeldCommand implements AutoCloseable {
  /** Every connection may hold this much without asking. */
  private static final int FREE_BYTES = 64 * 1024;

  /** A text that gets a closer look is copied a few times, and the jobs need memory too. */
  private static final int BUDGET_BYTES =
      (int) Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);

  private static final Semaphore BUDGET = new Semaphore(BUDGET_BYTES, true);

  /** Other clients' statements may run this long before one that waits for memory is refused. */
  private static final Duration BUDGET_WAIT = Duration.ofMinutes(1);

  private final PacketChannel client;
  private int reserved;

  HeldCommand(PacketChannel client) {
    this.client = client;
  }

  /** Returns the current frame of the client's packet. */
  byte[] readFrame() throws IOException, ErrorPacket {
    int length = client.length();
    if (length > FREE_BYTES) {
      if (length > BUDGET_BYTES - reserved || !reserve(length)) {
        client.skip();
        throw ErrorPacket.of(
            ER_NET_PACKET_TOO_LARGE,
            "08S01",
            "Alterflow's gateway has no memory to spare for a query this long."
                + " Send it in parts, or give the node a larger heap");
      }
      reserved += length;
    }
    return client.readFrame();
  }

  /** Returns the whole packet, whose first frame has been read. */
  byte[] readRest(byte[] first) throws IOException, ErrorPacket {
    List<byte[]> frames = new ArrayList<>(List.of(first));
    while (client.continues()) {
      frames.add(readFrame());
    }
    return frames.size() == 1 ? first : Bytes.concat(frames.toArray(byte[][]::new));
  }

  @Override
  public void close() {
    if (reserved > 0) {
      BUDGET.release(reserved);
      reserved = 0;
    }
  }

  private static boolean reserve(int length) {
    return Uninterruptibles.tryAcquireUninterruptibly(BUDGET, length, BUDGET_WAIT);
  }
}
