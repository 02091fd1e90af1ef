package dev.alterflow.server.gateway.protocol;

import static dev.alterflow.server.gateway.protocol.Protocol.COM_QUERY;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_CLOSE;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_EXECUTE;
import static dev.alterflow.server.gateway.protocol.Protocol.LOCAL_INFILE;
import static dev.alterflow.server.gateway.protocol.Protocol.OK;
import static dev.alterflow.server.gateway.protocol.Protocol.SERVER_MORE_RESULTS_EXISTS;
import static dev.alterflow.server.gateway.protocol.Protocol.SERVER_STATUS_CURSOR_EXISTS;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;

/**
 * Streams the target's answers to the client. It reads just enough of each packet to know where an
 * answer ends. An error always ends one, and is thrown for the caller to pass on.
 */
public final class Relay {
  private final PacketChannel client;
  private final TargetConnection target;
  private final PacketChannel answers;

  public Relay(PacketChannel client, TargetConnection target) {
    this.client = client;
    this.target = target;
    answers = target.leg().packets();
  }

  /** Streams the client's current packet to the target, as the start of a command. */
  public void command() throws IOException {
    answers.startCommand();
    client.copyTo(answers);
  }

  /** Runs one statement for the client, and gives it the answer in the form that it expects. */
  public void run(byte[] sql, AnswerForm form) throws IOException, ErrorPacket {
    if (form != AnswerForm.BINARY) {
      target.send(COM_QUERY, sql);
      results(form);
      return;
    }
    byte[] id = target.prepare(sql);
    try {
      // No cursor, and one iteration.
      target.send(COM_STMT_EXECUTE, new PayloadBuilder().bytes(id).fixed(1, 0).fixed(4, 1).build());
      results(form);
    } finally {
      target.send(COM_STMT_CLOSE, id);
    }
  }

  /**
   * Answers with OK and this count. The target gives the packet, for the session's status flags.
   */
  public void ok(long affectedRows, AnswerForm form) throws IOException, ErrorPacket {
    target.send(COM_QUERY, "DO 0".getBytes(US_ASCII));
    target.next();
    // The header, and the two zeros for the affected rows and the insert id.
    Payload answer = new Payload(answers.read(PacketChannel.MAX_FRAME)).skip(3);
    long status =
        answer.fixed(2) | (form == AnswerForm.TEXT_WITH_MORE ? SERVER_MORE_RESULTS_EXISTS : 0);
    PayloadBuilder ok =
        new PayloadBuilder().fixed(1, OK).lengthEncoded(affectedRows).lengthEncoded(0);
    client.write(ok.fixed(2, status).bytes(answer.rest()).build());
  }

  public void onePacket() throws IOException, ErrorPacket {
    target.next();
    answers.copyTo(client);
  }

  /** Relays the answer to a query or to COM_STMT_EXECUTE, which may have several results. */
  public void results(AnswerForm form) throws IOException, ErrorPacket {
    int status;
    do {
      int first = target.next();
      if (first == LOCAL_INFILE) {
        relayFile();
        first = target.next();
      }
      status = first == OK ? end(true, form) : resultSet(form);
    } while ((status & SERVER_MORE_RESULTS_EXISTS) != 0);
  }

  /** Relays rows up to their end, and returns the status flags. */
  public int rows(AnswerForm form) throws IOException, ErrorPacket {
    while (target.nextRow()) {
      answers.copyTo(client);
    }
    return end(target.deprecatesEof(), form);
  }

  /** Relays the answer to COM_STMT_PREPARE. */
  public void preparation() throws IOException, ErrorPacket {
    target.next();
    int packets = target.packetsOfPrepareAnswer();
    answers.copyTo(client);
    for (int done = 1; done < packets; done++) {
      onePacket();
    }
  }

  private int resultSet(AnswerForm form) throws IOException, ErrorPacket {
    long columns = answers.head().lengthEncoded();
    answers.copyTo(client);
    for (long done = 0; done < columns; done++) {
      onePacket();
    }
    if (!target.deprecatesEof()) {
      target.next();
      int status = end(false, form);
      if ((status & SERVER_STATUS_CURSOR_EXISTS) != 0) {
        // The rows come with COM_STMT_FETCH.
        return status;
      }
    }
    return rows(form);
  }

  /** Relays the current OK or EOF packet, and returns the status flags that the target gave it. */
  private int end(boolean isOk, AnswerForm form) throws IOException {
    Payload head = answers.head().skip(1);
    if (isOk) {
      head.lengthEncoded(); // The affected rows.
      head.lengthEncoded(); // The insert id.
    } else {
      head.skip(2); // The number of warnings.
    }
    int offset = head.offset();
    int status = (int) head.fixed(2);
    if (form == AnswerForm.TEXT_WITH_MORE) {
      answers.setBits(offset, SERVER_MORE_RESULTS_EXISTS);
    }
    answers.copyTo(client);
    return status;
  }

  /** LOAD DATA LOCAL: the client answers with the file, and ends it with an empty packet. */
  private void relayFile() throws IOException {
    answers.copyTo(client);
    boolean more;
    do {
      more = client.next() >= 0;
      client.copyTo(answers);
    } while (more);
  }
}
