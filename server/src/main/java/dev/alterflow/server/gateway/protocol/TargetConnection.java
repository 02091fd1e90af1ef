package dev.alterflow.server.gateway.protocol;

import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_DEPRECATE_EOF;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_MULTI_STATEMENTS;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_QUERY;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_SET_OPTION;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_CLOSE;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_PREPARE;
import static dev.alterflow.server.gateway.protocol.Protocol.EOF;
import static dev.alterflow.server.gateway.protocol.Protocol.ERR;
import static dev.alterflow.server.gateway.protocol.Protocol.MYSQL_OPTION_MULTI_STATEMENTS_OFF;
import static dev.alterflow.server.gateway.protocol.Protocol.MYSQL_OPTION_MULTI_STATEMENTS_ON;
import static dev.alterflow.server.gateway.protocol.Protocol.OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.alterflow.activities.jobs.rights.ClientSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client's own connection to the target, once it is signed in. It sends commands, and reads the
 * answers to those that the gateway sends for itself. {@link Relay} passes the others on.
 */
public final class TargetConnection implements ClientSession {
  /** Starts a query of the gateway's own, which the limits that a client has set must not stop. */
  public static final String SELECT =
      "SELECT /*+ MAX_EXECUTION_TIME(3600000) SET_VAR(sql_big_selects = ON) */ ";

  /** The gateway's longest question is for the text of a statement, which is one frame long. */
  private static final int MAX_ROW = 4 * PacketChannel.MAX_FRAME;

  private final Leg leg;
  private final PacketChannel packets;
  private final boolean deprecatesEof;
  private boolean multiStatements;

  public TargetConnection(Leg leg, int capabilities) {
    this.leg = leg;
    packets = leg.packets();
    deprecatesEof = (capabilities & CLIENT_DEPRECATE_EOF) != 0;
    multiStatements = (capabilities & CLIENT_MULTI_STATEMENTS) != 0;
  }

  public Leg leg() {
    return leg;
  }

  boolean deprecatesEof() {
    return deprecatesEof;
  }

  public void send(int command, byte[] argument) throws IOException {
    packets.startCommand();
    packets.write(Bytes.concat(new byte[] {(byte) command}, argument));
  }

  /** Switches multi-statement queries on or off, unless they are so already. */
  public void allowMultiStatements(boolean allowed) throws IOException, ErrorPacket {
    if (allowed != multiStatements) {
      sendMultiStatements(allowed);
      next();
      packets.skip();
    }
  }

  /** Sends COM_SET_OPTION, and leaves its answer to the caller. */
  public void sendMultiStatements(boolean allowed) throws IOException {
    int option = allowed ? MYSQL_OPTION_MULTI_STATEMENTS_ON : MYSQL_OPTION_MULTI_STATEMENTS_OFF;
    send(COM_SET_OPTION, new PayloadBuilder().fixed(2, option).build());
    multiStatements = allowed;
  }

  @Override
  public List<List<@Nullable String>> query(String sql) throws ErrorPacket {
    try {
      String unlimited =
          sql.startsWith("SELECT ") ? SELECT + sql.substring("SELECT ".length()) : sql;
      send(COM_QUERY, unlimited.getBytes(UTF_8));
      List<List<@Nullable String>> rows = new ArrayList<>();
      for (Payload row : readRows()) {
        List<@Nullable String> values = new ArrayList<>();
        while (!row.atEnd()) {
          byte[] value = row.valueOrNull();
          values.add(value == null ? null : new String(value, UTF_8));
        }
        rows.add(values);
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the one value of a query as MySQL sends it. */
  public byte @Nullable [] queryValue(byte[] sql) throws IOException, ErrorPacket {
    send(COM_QUERY, sql);
    return readValue();
  }

  /** Reads the answer to a query that was sent, and returns its first value. */
  public byte @Nullable [] readValue() throws IOException, ErrorPacket {
    List<Payload> rows = readRows();
    return rows.isEmpty() ? null : rows.get(0).valueOrNull();
  }

  /** Prepares a statement, which runs nothing, and returns its id as the protocol writes it. */
  public byte[] prepare(byte[] sql) throws IOException, ErrorPacket {
    send(COM_STMT_PREPARE, sql);
    next();
    byte[] id = packets.head().skip(1).bytes(4);
    for (int left = packetsOfPrepareAnswer(); left > 1; left--) {
      packets.skip();
      next();
    }
    packets.skip();
    return id;
  }

  /** Fails with the error that MySQL gives for preparing the statement. */
  public void requirePreparable(byte[] sql) throws IOException, ErrorPacket {
    send(COM_STMT_CLOSE, prepare(sql));
  }

  /** Moves to the next packet of an answer and returns its first byte, unless it is an error. */
  int next() throws IOException, ErrorPacket {
    int first = packets.next();
    if (first == ERR) {
      throw ErrorPacket.parse(packets.read(MAX_ROW));
    }
    return first;
  }

  /** Moves to the next packet, and says whether it is a row rather than the end of the rows. */
  boolean nextRow() throws IOException, ErrorPacket {
    // A row starts with the same byte if its first value has 16 MiB, but then it fills its frame.
    return next() != EOF || packets.length() == PacketChannel.MAX_FRAME;
  }

  /** Counts the packets of an answer to COM_STMT_PREPARE, from the first, which is the current. */
  int packetsOfPrepareAnswer() throws IOException {
    Payload head = packets.head().skip(5);
    return 1 + withEof((int) head.fixed(2)) + withEof((int) head.fixed(2));
  }

  private int withEof(int definitions) {
    return definitions == 0 || deprecatesEof ? definitions : definitions + 1;
  }

  private List<Payload> readRows() throws IOException, ErrorPacket {
    List<Payload> rows = new ArrayList<>();
    if (next() != OK) {
      for (int left = withEof((int) packets.head().lengthEncoded()); left > 0; left--) {
        packets.skip();
        next();
      }
      packets.skip();
      while (nextRow()) {
        rows.add(new Payload(packets.read(MAX_ROW)));
      }
    }
    packets.skip();
    return rows;
  }
}
