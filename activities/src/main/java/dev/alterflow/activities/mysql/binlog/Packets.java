package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The events that a server sends, one straight after the other, without the packets around them. It
 * throws unchecked exceptions only, so that a failure of the connection is never taken for a fault
 * in an event.
 */
final class Packets extends InputStream {
  /** A packet of this length is continued by the next. */
  private static final int LONGEST = 0xFFFFFF;

  private static final int ERROR = 0xFF;
  private static final int CANNOT_SEND_LOG = 1236;
  private static final int ACCESS_DENIED = 1227;

  private final InputStream socket;
  private final LogPosition from;
  private int left;
  private boolean continued;

  Packets(InputStream socket, LogPosition from) {
    this.socket = new BufferedInputStream(socket, 128 * 1024);
    this.from = from;
  }

  static MySqlException lost(String reason, @Nullable Throwable cause) {
    return new MySqlException(
        new SQLException("Lost the connection to the binary log: " + reason, "08S01", cause));
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) == 1 ? one[0] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    try {
      while (left == 0) {
        nextPacket();
      }
      int count = socket.read(into, offset, Math.min(length, left));
      if (count < 0) {
        throw lost("the server closed it", null);
      }
      left -= count;
      return count;
    } catch (IOException e) {
      throw lost(e.toString(), e);
    }
  }

  private void nextPacket() throws IOException {
    boolean startsEvent = !continued;
    left = oneByte() | oneByte() << 8 | oneByte() << 16;
    continued = left == LONGEST;
    oneByte(); // The packet's number.
    if (startsEvent) {
      int status = oneByte();
      left--;
      if (status == ERROR) {
        int errno = oneByte() | oneByte() << 8;
        String message = new String(socket.readNBytes(left - 2), UTF_8);
        throw failure(errno, message.replaceFirst("^#.{5}", ""));
      } else if (status != 0) {
        throw lost("the server stopped sending", null);
      }
    }
  }

  private RuntimeException failure(int errno, String message) {
    if (errno == ACCESS_DENIED) {
      return new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot read the binary log: " + message + ". Grant REPLICATION SLAVE");
    }
    // The same number tells that another reader has drawn our server id.
    return errno == CANNOT_SEND_LOG && !message.contains("same server_uuid/server_id")
        ? new PositionLostException(from, message)
        : lost(message, null);
  }

  private int oneByte() throws IOException {
    int value = socket.read();
    if (value < 0) {
      throw lost("the server closed it", null);
    }
    return value;
  }
}
