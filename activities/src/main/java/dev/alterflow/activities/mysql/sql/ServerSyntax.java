package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Stopwatch;
import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the target parse a script's statements with PREPARE, which runs nothing, so that a typing
 * error in the last statement is found before the first has run.
 *
 * <p>Only a syntax error refuses the script. Any other answer, such as a missing table, may change
 * once the statements before it have run, and is left to the statement's job.
 */
public final class ServerSyntax implements ScriptServer, AutoCloseable {
  /**
   * MySQL stops parsing at an unqualified name if there is no default database, and the script's
   * own may not exist yet. This one exists on every target.
   */
  private static final String DEFAULT_DATABASE = "performance_schema";

  /**
   * Each statement costs a round trip, and a client does not wait for thousands of them to a
   * distant server. The statements that are left after this time are checked when their jobs run.
   */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(15);

  /** Room in a packet for what a job sends along with the statement, such as ALGORITHM. */
  private static final int PACKET_RESERVE = 512;

  private static final int ER_WRONG_VALUE_FOR_VAR = 1231;
  private static final int ER_UNSUPPORTED_PS = 1295;
  private static final Pattern ERROR_PLACE =
      Pattern.compile("near '(.*)' at line (\\d{1,9})$", Pattern.DOTALL);

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  /** Each takes a few round trips. A dump repeats the same few settings for every object. */
  private static final int MAX_EVALUATIONS = 1000;

  private record Evaluation(SessionSettings settings, String expression) {}

  private final Map<Evaluation, SettingValue> values = new HashMap<>();
  private final TargetSession session;
  private final long maxAllowedPacket;
  private @Nullable String sqlMode;
  private boolean prepared;

  /** Takes over the settings of the session, which its pool restores. */
  public ServerSyntax(TargetSession session) {
    this.session = session;
    this.maxAllowedPacket = session.one("SELECT @@max_allowed_packet").number(0);
    session.change("USE " + DEFAULT_DATABASE);
  }

  /** MySQL parses a whole stored program, and then won't prepare it. */
  @Override
  public boolean isWholeProgram(Source program, String mode) {
    return prepare(program, mode).filter(e -> e.errno() == ER_UNSUPPORTED_PS).isPresent();
  }

  @Override
  public SettingValue evaluate(Source statement, SessionSettings settings, String expression) {
    Evaluation evaluation = new Evaluation(settings, expression);
    if (values.size() == MAX_EVALUATIONS && !values.containsKey(evaluation)) {
      throw statement.refusalAt(
          0, ErrorCode.TOO_LARGE, "the script has too many different settings. Submit it in parts");
    }
    return values.computeIfAbsent(evaluation, absent -> query(statement, settings, expression));
  }

  private SettingValue query(Source statement, SessionSettings settings, String expression) {
    sqlMode = null;
    String query =
        "SELECT LEFT((%1$s), %2$d), CHARSET((%1$s)) LIMIT 1"
            .formatted(expression, SettingValue.MAX_LENGTH + 1);
    try {
      Row row = session.queryAs(settings, null, query).get(0);
      String text = row.textOrNull(0);
      if (text == null) {
        return new SettingValue("NULL", true);
      }
      return new SettingValue(text, row.text(1).equals("binary") && NUMBER.matcher(text).matches());
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      throw statement.refusalAt(
          0,
          e.errno() == MySqlException.SYNTAX_ERROR
              ? ErrorCode.SYNTAX_ERROR
              : ErrorCode.INVALID_REQUEST,
          "MySQL refuses the setting: " + e.getMessage());
    }
  }

  /** Refuses the first statement that the server cannot receive or parse. */
  public void require(List<Statement> statements) {
    Stopwatch elapsed = Stopwatch.createStarted();
    for (Statement statement : Iterables.concat(Lists.transform(statements, Statement::parts))) {
      Source source = new Source(statement.sql(), statement.line(), statement.dialect());
      if (Utf8.encodedLength(statement.sql()) + PACKET_RESERVE > maxAllowedPacket) {
        throw source.refusalAt(
            0,
            ErrorCode.TOO_LARGE,
            "the statement does not fit the target's max_allowed_packet of %d bytes. Raise that, or shorten it"
                .formatted(maxAllowedPacket));
      }
      if (elapsed.elapsed().compareTo(TIME_LIMIT) < 0) {
        Optional<MySqlException> error = prepare(source, statement.session().sqlMode());
        if (error.isPresent() && error.get().errno() == MySqlException.SYNTAX_ERROR) {
          throw source.syntaxErrorAt(
              offsetOf(error.get(), source.text()), "Check the statement against MySQL's manual");
        }
      }
    }
  }

  @Override
  public void close() {
    if (prepared) {
      session.execute("DEALLOCATE PREPARE alterflow_syntax");
    }
  }

  private Optional<MySqlException> prepare(Source statement, String mode) {
    setMode(statement, mode);
    // The driver writes some parameters as hex literals, which PREPARE does not take.
    String escaped =
        (statement.dialect().backslashEscapes()
                ? statement.text().replace("\\", "\\\\")
                : statement.text())
            .replace("'", "''");
    if (Utf8.encodedLength(escaped) + PACKET_RESERVE > maxAllowedPacket) {
      // The statement fits a packet, but not in quotes. Its job will find any syntax error.
      return Optional.empty();
    }
    try {
      // A PREPARE drops the earlier statement of its name, even if it then fails.
      prepared = false;
      session.execute("PREPARE alterflow_syntax FROM '" + escaped + "'");
      prepared = true;
      return Optional.empty();
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  private void setMode(Source statement, String mode) {
    if (mode.equals(sqlMode)) {
      return;
    }
    try {
      // Preparing a view opens its tables. By then it is parsed, so a lock is not worth a wait.
      session.execute("SET sql_mode = ?, lock_wait_timeout = 1", mode);
      sqlMode = mode;
    } catch (MySqlException e) {
      if (e.errno() != ER_WRONG_VALUE_FOR_VAR) {
        throw e;
      }
      throw statement.refusalAt(
          0,
          ErrorCode.INVALID_REQUEST,
          "MySQL refuses the sql_mode that the script sets for it: " + e.getMessage());
    }
  }

  /** Finds the place that MySQL's message quotes. In another language, it is the start. */
  private static int offsetOf(MySqlException error, String sql) {
    Matcher place = ERROR_PLACE.matcher(error.getMessage());
    if (!place.find()) {
      return 0;
    }
    String near = place.group(1);
    // MySQL quotes up to 80 characters, so a shorter quotation reaches the end of the statement.
    if (near.length() < 80 && sql.endsWith(near)) {
      return sql.length() - near.length();
    }
    int lineStart = 0;
    for (int line = Integer.parseInt(place.group(2)); line > 1; line--) {
      lineStart = Math.max(lineStart, sql.indexOf('\n', lineStart) + 1);
    }
    return Math.max(lineStart, sql.indexOf(near, lineStart));
  }
}
