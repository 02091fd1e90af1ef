package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.LittleEndianDataOutputStream;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A connection on which a server sends its binary log. The JDBC driver opens it, so TLS and signing
 * in work just as on every other connection. It never registers as a replica.
 */
final class DumpConnection implements AutoCloseable {
  static final int FIRST_EVENT = 4;

  /** The server notices that we have gone only when it writes, so this also ends its thread. */
  private static final Duration HEARTBEAT = Duration.ofMillis(100);

  /** A hundred missed heartbeats. A busy server is late, but only a dead one is silent so long. */
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

  /**
   * We stop reading while the set of keys is full, such as during a long build of an index. The
   * server purges no file that it is still sending, so it must not give up on us meanwhile.
   */
  private static final Duration NET_WRITE_TIMEOUT = Duration.ofDays(1);

  private static final int COM_BINLOG_DUMP = 0x12;
  private static final int COM_BINLOG_DUMP_GTID = 0x1E;
  private static final long MAX_OFFSET = 0xFFFFFFFFL;
  private static final SecureRandom SERVER_IDS = new SecureRandom();

  private final TargetSession session;
  private @Nullable Socket socket;

  DumpConnection(Login login) {
    Properties properties = login.driverProperties();
    properties.setProperty("useCompression", "false");
    session = TargetSession.open(login, properties);
  }

  /** For questions to the very server that will send the log, before it starts to. */
  TargetSession session() {
    return session;
  }

  /** Asks for the log by file and offset on the position's own server, and else by its GTIDs. */
  InputStream start(LogPosition from, String serverUuid) {
    // Naming any kind of checksum says that we know them; NONE holds until a file says otherwise.
    session.execute(
        "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
            + " @master_heartbeat_period = ?, @source_heartbeat_period = ?, net_write_timeout = ?",
        HEARTBEAT.toNanos(),
        HEARTBEAT.toNanos(),
        NET_WRITE_TIMEOUT.toSeconds());
    try {
      Socket opened = session.socket();
      socket = opened;
      opened.setSoTimeout((int) READ_TIMEOUT.toMillis());
      send(opened.getOutputStream(), request(from, serverUuid.equals(from.serverUuid())));
      return new Packets(opened.getInputStream(), from);
    } catch (IOException e) {
      throw Packets.lost(e.toString(), e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (socket != null && !socket.isClosed()) {
        // TLS would wait for a last word from a server that may be frozen.
        socket.setSoTimeout(1);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(DumpConnection.class).debug("The socket is closed already", e);
    }
    session.abort();
  }

  private static byte[] request(LogPosition from, boolean byOffset) throws IOException {
    // MySQL disconnects an earlier reader with the same server_id. Replicas usually have low
    // ids, so ours is random in the upper half.
    int serverId = SERVER_IDS.nextInt() | Integer.MIN_VALUE;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    LittleEndianDataOutputStream out = new LittleEndianDataOutputStream(bytes);
    if (byOffset) {
      out.write(COM_BINLOG_DUMP);
      // A huge transaction can take a file beyond what this field holds; the reader then skips.
      out.writeInt(from.offset() > MAX_OFFSET ? FIRST_EVENT : (int) from.offset());
      out.writeShort(0);
      out.writeInt(serverId);
      out.write(from.file().getBytes(UTF_8));
    } else {
      byte[] gtids = GtidSet.parse(requireNonNull(from.gtids())).encode();
      out.write(COM_BINLOG_DUMP_GTID);
      out.writeShort(0);
      out.writeInt(serverId);
      out.writeInt(0); // No file name.
      out.writeLong(FIRST_EVENT);
      out.writeInt(gtids.length);
      out.write(gtids);
    }
    return bytes.toByteArray();
  }

  private static void send(OutputStream socket, byte[] request) throws IOException {
    ByteArrayOutputStream packet = new ByteArrayOutputStream();
    // Three bytes of length, and the packet's number, 0.
    new LittleEndianDataOutputStream(packet).writeInt(request.length);
    packet.write(request);
    packet.writeTo(socket);
    socket.flush();
  }
}
