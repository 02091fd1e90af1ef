package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SIGNAL_EXCEPTION;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_UNKNOWN_ERROR;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.mysql.cj.exceptions.MysqlErrorNumbers;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;

/** Turns what went wrong into the error that a MySQL client expects. */
final class Errors {

  /** The longest MESSAGE_TEXT that SIGNAL takes. */
  private static final int MAX_SIGNAL_LENGTH = 128;

  /** With an error number, these are failures that the statement has on MySQL too. */
  private static final Set<ErrorCode> SAME_AS_ON_MYSQL =
      Set.of(ErrorCode.MYSQL_ERROR, ErrorCode.DUPLICATE_ROWS, ErrorCode.DATA_DOES_NOT_FIT);

  private static final Set<ErrorCode> QUOTING_ROW_VALUES =
      Set.of(ErrorCode.DUPLICATE_ROWS, ErrorCode.DATA_DOES_NOT_FIT, ErrorCode.VERIFICATION_FAILED);

  private static final String ASK_AN_OPERATOR =
      "Your account may not read the table, so ask an operator for the job's details";

  private Errors() {}

  /**
   * The job's id comes first in a message of ours, as some clients cut it at 512 bytes.
   *
   * @param mayRead whether the client may read the table. If not, it hears of its rows only what
   *     MySQL's own error would say
   */
  static SQLException of(Job job, boolean mayRead) {
    Problem problem = job.error();
    // A statement that fails on MySQL has changed nothing, so the client must hear if this one has.
    String notes =
        job.warnings().stream()
            .filter(
                warning ->
                    warning.is(WarningCode.PARTLY_APPLIED)
                        || warning.is(WarningCode.OUTCOME_UNKNOWN))
            .map(warning -> ". " + (mayRead ? warning.message() : withoutKeys(warning)))
            .collect(joining());
    if (job.state() == JobState.CANCELLED || problem == null) {
      return error(
          MySqlException.QUERY_INTERRUPTED,
          "Query execution was interrupted: Alterflow job " + job.id() + " was cancelled" + notes);
    }
    if (problem.mysqlErrno() == null || SAME_AS_ON_MYSQL.stream().noneMatch(problem::is)) {
      return own(
          mayRead ? problem : withoutKeys(problem), "Alterflow job " + job.id() + " failed", notes);
    }
    String message = requireNonNullElse(problem.mysqlMessage(), problem.message());
    return error(
        problem.mysqlErrno(),
        notes.isEmpty() ? message : message + " (Alterflow job " + job.id() + ")" + notes);
  }

  /** For a statement that made no job. */
  static SQLException refusal(Problem problem) {
    return own(problem, "Alterflow refuses the statement", "");
  }

  /** Also leaves the error in the session, for SHOW ERRORS and GET DIAGNOSTICS. */
  static ErrorPacket packet(SQLException error, TargetConnection target) throws IOException {
    if (error instanceof ErrorPacket packet) {
      return packet;
    }
    String message = String.valueOf(error.getMessage());
    String state = requireNonNullElse(error.getSQLState(), "HY000");
    ErrorPacket packet = ErrorPacket.of(error.getErrorCode(), state, message);
    try {
      if (!CharMatcher.ascii().matchesAllOf(message)) {
        byte[] converted =
            target.queryValue(
                (TargetConnection.SELECT + Quote.text(message) + " LIMIT 1").getBytes(US_ASCII));
        packet =
            converted == null ? packet : ErrorPacket.of(error.getErrorCode(), state, converted);
      }
      target.query(
          "SIGNAL SQLSTATE '%s' SET MYSQL_ERRNO = %d, MESSAGE_TEXT = %s"
              .formatted(
                  state,
                  error.getErrorCode(),
                  Quote.text(Ascii.truncate(message, MAX_SIGNAL_LENGTH, "..."))));
      return packet;
    } catch (ErrorPacket signalled) {
      return packet;
    }
  }

  private static String withoutKeys(Warning warning) {
    return warning.is(WarningCode.PARTLY_APPLIED)
        ? "The statement has taken effect on some rows. " + ASK_AN_OPERATOR
        : warning.message();
  }

  private static Problem withoutKeys(Problem problem) {
    return QUOTING_ROW_VALUES.stream().anyMatch(problem::is)
        ? new Problem(
            problem.code(),
            "A row cannot be copied as it is. " + ASK_AN_OPERATOR,
            problem.mysqlErrno())
        : problem;
  }

  private static SQLException own(Problem problem, String what, String notes) {
    int errno = problem.is(ErrorCode.SYNTAX_ERROR) ? MySqlException.SYNTAX_ERROR : ER_UNKNOWN_ERROR;
    return error(
        requireNonNullElse(problem.mysqlErrno(), errno),
        what + " (" + problem.code() + "): " + problem.message() + notes);
  }

  /** A job keeps only the number of MySQL's error. The driver knows the SQLSTATE of each. */
  private static SQLException error(int errno, String message) {
    String state =
        errno == ER_SIGNAL_EXCEPTION ? "45000" : MysqlErrorNumbers.mysqlToSqlstate(errno);
    return new SQLException(message, state, errno);
  }
}
