package dev.alterflow.activities.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;

/** An error from MySQL or from the connection to it. */
public final class MySqlException extends RuntimeException {
  public static final int UNKNOWN_DATABASE = 1049;
  public static final int UNKNOWN_COLUMN = 1054;
  public static final int DUPLICATE_ENTRY = 1062;
  public static final int SYNTAX_ERROR = 1064;
  public static final int NO_SUCH_THREAD = 1094;
  public static final int NO_SUCH_TABLE = 1146;
  public static final int LOCK_WAIT_TIMEOUT = 1205;
  public static final int DEADLOCK = 1213;
  public static final int QUERY_INTERRUPTED = 1317;
  public static final int CREATE_ROUTINE_NEEDS_SUPER = 1419;

  /** Too many connections, shutdown, a killed or timed-out session, offline mode. */
  private static final Set<Integer> SERVER_UNAVAILABLE =
      Set.of(1040, 1053, 1203, 1927, 3032, 3169, 4031);

  /** A missing privilege on a schema, a table, a column or the server. */
  private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142, 1143, 1227);

  private final int errno;
  private final boolean connectionLoss;

  public MySqlException(SQLException cause) {
    this(cause, false);
  }

  private MySqlException(SQLException cause, boolean whileConnecting) {
    super(firstLine(cause), cause);
    errno = cause.getErrorCode();
    connectionLoss =
        whileConnecting
            || SERVER_UNAVAILABLE.contains(errno)
            || cause instanceof SQLRecoverableException
            || cause instanceof SQLTransientConnectionException
            || cause instanceof SQLNonTransientConnectionException
            || requireNonNullElse(cause.getSQLState(), "").startsWith("08")
            // The driver's and the pool's own errors have no number: MySQL never answered.
            || errno == 0;
  }

  /** Wraps a failure to get a connection, whatever its cause. */
  public static MySqlException whileConnecting(SQLException cause) {
    return new MySqlException(cause.getCause() instanceof SQLException inner ? inner : cause, true);
  }

  public int errno() {
    return errno;
  }

  /** Whether the connection is gone, so that the outcome of its statement is unknown. */
  public boolean isConnectionLoss() {
    return connectionLoss;
  }

  /** Whether the statement had no effect for want of a lock, and may simply be tried again. */
  public boolean isContention() {
    return errno == LOCK_WAIT_TIMEOUT || errno == DEADLOCK || errno == QUERY_INTERRUPTED;
  }

  /** Whether the account lacks a privilege for the statement. */
  public boolean isAccessDenied() {
    return ACCESS_DENIED.contains(errno);
  }

  /** Whether a table or its schema does not exist. */
  public boolean isMissingTable() {
    return errno == NO_SUCH_TABLE || errno == UNKNOWN_DATABASE;
  }

  /** Whether the server takes no writes. Error 1290 also stands for other options. */
  public boolean isReadOnly() {
    return errno == 1792 || errno == 1836 || (errno == 1290 && getMessage().contains("read-only"));
  }

  public Problem toProblem(ErrorCode code) {
    return new Problem(code.name(), getMessage(), errno);
  }

  /** Whether the error says nothing about the statement itself. */
  public boolean isTransient() {
    return isConnectionLoss() || isContention();
  }

  @Override
  public String getMessage() {
    return requireNonNullElse(super.getMessage(), "");
  }

  private static String firstLine(SQLException cause) {
    String message =
        requireNonNullElse(cause.getMessage(), "").replaceFirst("^Data truncation: ", "");
    return cause.getErrorCode() == 0 ? message.lines().findFirst().orElse("") : message;
  }
}
