package dev.alterflow.server.gateway;

import static com.google.common.base.Preconditions.checkState;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_PREPARE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import dev.alterflow.activities.mysql.sql.ClientText;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.server.gateway.protocol.AnswerForm;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.PacketChannel;
import dev.alterflow.server.gateway.protocol.Relay;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;

/** Decides for each statement of a client whether the target or the gateway serves it. */
final class Queries {
  private final Client client;
  private final PacketChannel commands;
  private final TargetConnection target;
  private final PacketChannel toTarget;
  private final Relay relay;
  private final SchemaChanges changes;
  private final PreparedChanges prepared;
  private final AdminStatements admin;

  Queries(Services services, Client client) {
    this.client = client;
    commands = client.leg().packets();
    target = client.target();
    toTarget = target.leg().packets();
    relay = client.relay();
    changes = new SchemaChanges(services, client);
    prepared = new PreparedChanges(client, changes);
    admin = new AdminStatements(services, client);
  }

  /** Serves the client's current packet, a COM_QUERY. */
  void query(boolean multiStatements) throws IOException, SQLException {
    try (HeldCommand held = new HeldCommand(commands)) {
      byte[] packet = held.readFrame();
      if (!multiStatements && streamIfPlain(packet)) {
        relay.results(AnswerForm.TEXT);
        return;
      }
      if (multiStatements && streamFirstIfPlain(packet, held)) {
        return;
      }
      packet = held.readRest(packet);
      QueryScan scan = new QueryScan(packet, 1);
      boolean several = multiStatements && scan.hasSemicolon();
      if (scan.startsPlainly() && (!several || scan.goesOnPlainly())) {
        if (several) {
          target.allowMultiStatements(true);
        }
        toTarget.startCommand();
        toTarget.write(packet);
        relay.results(AnswerForm.TEXT);
      } else if (several) {
        oneByOne(scan.text());
      } else {
        statement(scan.text(), AnswerForm.TEXT);
      }
    }
  }

  /** Serves the client's current packet, a COM_STMT_PREPARE. */
  void prepare() throws IOException, SQLException {
    try (HeldCommand held = new HeldCommand(commands)) {
      byte[] first = held.readFrame();
      if (!streamIfPlain(first)) {
        byte[] packet = held.readRest(first);
        target.send(
            COM_STMT_PREPARE, prepared.byProtocol(Arrays.copyOfRange(packet, 1, packet.length)));
      }
      relay.preparation();
    }
  }

  /** Serves the client's current packet, a COM_STMT_EXECUTE. */
  void execute() throws IOException, SQLException {
    relay.command();
    try {
      relay.results(AnswerForm.BINARY);
    } catch (ErrorPacket e) {
      prepared.runIfPlaceholder(e, AnswerForm.BINARY);
    }
  }

  /**
   * Streams one statement of several frames to the target, if its first frame shows it is plain.
   */
  private boolean streamIfPlain(byte[] first) throws IOException {
    if (!isLongAndPlain(first)) {
      return false;
    }
    toTarget.startCommand();
    toTarget.writeFrame(first, 0, first.length);
    checkState(commands.continues(), "A full frame is always continued");
    commands.copyTo(toTarget);
    return true;
  }

  private boolean isLongAndPlain(byte[] first) {
    return first.length == PacketChannel.MAX_FRAME
        && ClientText.startsAsOther(first, 1, client.serverVersion());
  }

  /**
   * Serves a multi-statement query whose first statement is plain and outlasts the first frame.
   * That statement is streamed, and only what follows it is held.
   */
  private boolean streamFirstIfPlain(byte[] frame, HeldCommand held)
      throws IOException, SQLException {
    if (!isLongAndPlain(frame)) {
      return false;
    }
    ClientText.Reading reading = readingOrSkip();
    StatementEnd finder = new StatementEnd(Dialect.of(client.serverVersion(), reading.sqlMode()));
    if (ClientText.hasAsciiSecondBytes(reading.characterSet())
        || finder.find(frame, 1, frame.length) >= 0
        || finder.isUnsure()) {
      return false;
    }
    // If we miss the statement's end, MySQL now refuses the query, so no change can follow unseen.
    target.allowMultiStatements(false);
    toTarget.startCommand();
    int end = -1;
    while (end < 0 && commands.continues()) {
      toTarget.writeFrame(frame, 0, frame.length);
      end = finder.find(commands.readFrameInto(frame), 0, commands.length());
    }
    int length = commands.length();
    byte[] rest = new byte[0];
    if (end >= 0) {
      try {
        rest = new QueryScan(held.readRest(Arrays.copyOfRange(frame, end + 1, length)), 0).text();
      } catch (ErrorPacket tooLong) {
        abandon(Arrays.copyOf(frame, end));
        throw tooLong;
      }
    }
    toTarget.writeFrame(frame, 0, end < 0 ? length : end);
    relay.results(rest.length == 0 ? AnswerForm.TEXT : AnswerForm.TEXT_WITH_MORE);
    oneByOne(rest);
    return true;
  }

  /** An error may only be sent once the client's packet has been read to its end. */
  private ClientText.Reading readingOrSkip() throws IOException, SQLException {
    try {
      return new SessionProbe(client).reading();
    } catch (SQLException e) {
      if (commands.continues()) {
        commands.skip();
      }
      throw e;
    }
  }

  /** Ends a streamed statement with a second one, so that MySQL runs neither. */
  private void abandon(byte[] lastPart) throws IOException {
    toTarget.write(Bytes.concat(lastPart, ";DO 0".getBytes(US_ASCII)));
    toTarget.next();
    toTarget.skip();
  }

  /** An error ends the loop, as it ends a multi-statement query in MySQL. */
  private void oneByOne(byte[] text) throws IOException, SQLException {
    ClientText query = new ClientText(text, client.serverVersion());
    SessionProbe session = new SessionProbe(client);
    for (int start = 0; start < text.length; ) {
      int end = query.endOfStatement(start, session);
      byte[] one = Arrays.copyOfRange(text, start, end);
      if (new QueryScan(one, 0).hasSemicolon()) {
        // If we have misread it, and it is two statements, MySQL now refuses it.
        target.allowMultiStatements(false);
      }
      start = end + 1;
      statement(one, start < text.length ? AnswerForm.TEXT_WITH_MORE : AnswerForm.TEXT);
    }
  }

  private void statement(byte[] text, AnswerForm form) throws IOException, SQLException {
    switch (ClientText.kindOf(text, client.serverVersion())) {
      case CHANGE -> changes.run(text, form);
      case PREPARE -> prepared.byName(text, form);
      case ADMIN -> admin.run(text, form);
      case EXECUTE -> {
        try {
          relay.run(text, form);
        } catch (ErrorPacket e) {
          prepared.runIfPlaceholder(e, form);
        }
      }
      case OTHER -> relay.run(text, form);
    }
  }
}
