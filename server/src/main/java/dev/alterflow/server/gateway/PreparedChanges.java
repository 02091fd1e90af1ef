package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NEED_REPREPARE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_WRONG_VALUE_FOR_VAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.sql.ClientText;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.server.gateway.protocol.AnswerForm;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.PacketChannel;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the schema changes that a client has prepared, by the protocol or with PREPARE.
 *
 * <p>On the target, a placeholder is prepared in the change's place. It fails when it is executed,
 * with an error that names the change, and the gateway then runs the job. So MySQL alone keeps
 * track of which name or id stands for what, and nothing can execute the change behind our back.
 */
final class PreparedChanges {
  private static final String NOTE =
      "Alterflow runs a prepared change only if its client executes it. This is number ";
  private static final Pattern PLACEHOLDER_ERROR =
      Pattern.compile(Pattern.quote(NOTE) + "(\\d{1,18})");

  /** We do not see a statement being closed, so those that were used longest ago make room. */
  private static final int MAX_KEPT_BYTES = 4 << 20;

  private static final int BYTES_PER_ENTRY = 1024;

  /** The text has one character for each byte that the client sent. */
  private record Change(String text, SessionState state, boolean byProtocol) {}

  private final Client client;
  private final SchemaChanges changes;
  private final Cache<Long, Change> kept =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_KEPT_BYTES)
          .weigher((Long number, Change change) -> change.text().length() + BYTES_PER_ENTRY)
          .build();
  private long count;

  PreparedChanges(Client client, SchemaChanges changes) {
    this.client = client;
    this.changes = changes;
  }

  /** Returns what to send with COM_STMT_PREPARE for the client's text. */
  byte[] byProtocol(byte[] text) throws IOException, SQLException {
    if (!isChange(text)) {
      return text;
    }
    client.target().requirePreparable(text);
    return keep(text, true).map(PreparedChanges::bytes).orElse(text);
  }

  /** Serves a PREPARE statement. */
  void byName(byte[] statement, AnswerForm form) throws IOException, SQLException {
    SessionProbe probe = new SessionProbe(client);
    ClientText.Preparation preparation =
        new ClientText(statement, client.serverVersion())
            .preparation(probe)
            .orElseThrow(
                () ->
                    new SQLException(
                        "You have an error in your SQL syntax; write PREPARE name FROM a string or a user variable",
                        "42000",
                        MySqlException.SYNTAX_ERROR));
    byte[] text = textOf(preparation);
    if (text == null || !isChange(text)) {
      client.relay().run(statement, form);
      return;
    }
    // MySQL checks the change, and drops an earlier statement of that name even if it refuses it.
    client.target().queryValue(statement);
    Optional<String> placeholder;
    try {
      placeholder = keep(text, false);
    } catch (SQLException | AlterflowException e) {
      client.target().queryValue(bytes("DEALLOCATE PREPARE " + preparation.name()));
      throw e;
    }
    byte[] prepare =
        placeholder
            .map(
                sql ->
                    bytes(
                        "PREPARE " + preparation.name() + " FROM '" + sql.replace("'", "''") + "'"))
            .orElse(statement);
    client.relay().run(prepare, form);
  }

  /**
   * Runs the change if an execution has failed because it met a placeholder, and else fails too.
   */
  void runIfPlaceholder(ErrorPacket error, AnswerForm form) throws IOException, SQLException {
    Matcher number = PLACEHOLDER_ERROR.matcher(String.valueOf(error.getMessage()));
    if (error.getErrorCode() != ER_WRONG_VALUE_FOR_VAR || !number.find()) {
      throw error;
    }
    Change change = kept.getIfPresent(Long.parseLong(number.group(1)));
    if (change == null) {
      throw prepareAgain("too many others have been prepared since");
    }
    if (change.byProtocol() != (form == AnswerForm.BINARY)) {
      // A stored procedure has executed it.
      throw error;
    }
    if (!change.state().equals(SessionState.read(client.target()))) {
      throw prepareAgain("the default database, sql_mode or character set has changed since");
    }
    changes.run(bytes(change.text()), form);
  }

  private boolean isChange(byte[] text) {
    return !new QueryScan(text, 0).startsPlainly()
        && ClientText.kindOf(text, client.serverVersion()) == ClientText.Kind.CHANGE;
  }

  /** Returns the bytes that MySQL would parse. It converts a variable to the connection's set. */
  private byte @Nullable [] textOf(ClientText.Preparation preparation)
      throws IOException, SQLException {
    String value =
        preparation.fromVariable()
            ? "COALESCE(CAST(CAST(%1$s AS CHAR) AS BINARY), CAST(%1$s AS BINARY))"
                .formatted(preparation.source())
            : "CAST(" + preparation.source() + " AS BINARY)";
    byte[] text =
        client
            .target()
            .queryValue(
                bytes(
                    TargetConnection.SELECT
                        + "LEFT("
                        + value
                        + ", "
                        + PacketChannel.MAX_FRAME
                        + ") LIMIT 1"));
    if (text != null
        && text.length == PacketChannel.MAX_FRAME
        && !ClientText.startsAsOther(text, 0, client.serverVersion())) {
      throw tooLarge();
    }
    return text;
  }

  /** Returns the placeholder, or nothing if the statement is one for the target after all. */
  private Optional<String> keep(byte[] text, boolean byProtocol) throws SQLException {
    if (text.length > MAX_KEPT_BYTES - BYTES_PER_ENTRY) {
      throw tooLarge();
    }
    SessionState state = SessionState.read(client.target());
    Cursor cursor =
        new Cursor(state.decode(client, text), Dialect.of(client.serverVersion(), state.sqlMode()));
    boolean creates = cursor.at("CREATE");
    if (cursor.skipPast("?")) {
      if (creates) {
        // CREATE TABLE ... SELECT, which never becomes a job.
        return Optional.empty();
      }
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "A statement that becomes a job takes no parameters. Write the values into it");
    }
    kept.put(++count, new Change(new String(text, ISO_8859_1), state, byProtocol));
    return Optional.of("SET SESSION sql_mode = '" + NOTE + count + "'");
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static AlterflowException tooLarge() {
    return new AlterflowException(
        ErrorCode.TOO_LARGE, "The statement is too long to prepare. Send it as a query");
  }

  private static SQLException prepareAgain(String reason) {
    return new SQLException(
        "Alterflow cannot run this prepared statement, as " + reason + ". Prepare it again",
        "HY000",
        ER_NEED_REPREPARE);
  }
}
