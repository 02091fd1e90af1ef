package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the log reader tells a job's own writes from anybody else's. If someone emptied the shadow
 * table unnoticed, the swap would put an empty table in the application's hands.
 *
 * @param mark text that is in the name of each working table, and starts each trigger's name
 * @param workingTables the tables that only the job may change
 * @param markedFrom from here on in the log, all of the job's sessions were {@linkplain
 *     #markSession marked}
 * @param formerShadow for a revert, text that only the name of the original job's shadow has. That
 *     job's swap renamed a working table, and Alterflow 0.1.0 did not mark its sessions.
 * @param failure turns the description of an outside change into the job's error
 */
public record OwnWrites(
    String mark,
    List<TableName> workingTables,
    LogPosition markedFrom,
    @Nullable String formerShadow,
    Function<String, AlterflowException> failure) {
  /** The id of utf8mb4_roman_ci, a collation for classical Latin that no server has as default. */
  static final int COLLATION_ID = 239;

  /**
   * Marks all that a session will write. Each logged statement, and the BEGIN of each transaction,
   * carries the session's collation_server, which any account may set.
   *
   * <p>A CREATE DATABASE without a collation would inherit the mark. So the session must not come
   * from the pool, and must run no statement of the user's other than on a working table.
   */
  public static void markSession(TargetSession session) {
    session.execute("SET collation_server = utf8mb4_roman_ci");
  }

  /** For a reader whose job has no working table, and runs no DDL while it reads. */
  public static OwnWrites none(String mark, LogPosition from) {
    return new OwnWrites(
        mark,
        List.of(),
        from,
        null,
        cause -> new AlterflowException(ErrorCode.OUTSIDE_CHANGE, cause));
  }
}
