package dev.alterflow.activities.change.control;

import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.api.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's row on its target. It lives beside the data, so that it fails over with it.
 *
 * @param ticket that of the latest attempt that wrote
 * @param epoch counts the attempts that wrote; 0 if there is no row
 * @param marker counts the writes
 * @param intent the state before a native statement that may have run
 * @param checkpoint a copy's checkpoint, as JSON
 * @param swapPosition where the binary log stood at the latest try to swap
 */
public record ControlRow(
    long ticket,
    long epoch,
    long marker,
    @Nullable Fingerprint intent,
    @Nullable String checkpoint,
    @Nullable LogPosition swapPosition) {
  static final String TABLE = new TableName(Target.CONTROL_SCHEMA, "job_control").quoted();

  private static final ControlRow NONE = new ControlRow(0, 0, 0, null, null, null);

  public static ControlRow read(TargetSession session, String mark) {
    return ifTableExists(
            session,
            "SELECT ticket, epoch, intent, checkpoint, swap_position, marker FROM "
                + TABLE
                + " WHERE mark = ?",
            mark)
        .stream()
        .findFirst()
        .map(
            row ->
                new ControlRow(
                    row.number(0),
                    row.number(1),
                    row.number(5),
                    parse(row.textOrNull(2), Fingerprint.class),
                    row.textOrNull(3),
                    parse(row.textOrNull(4), LogPosition.class)))
        .orElse(NONE);
  }

  /** Returns the marks of the jobs that have a row, from after that id on, with each job's id. */
  public static Map<String, Long> marks(TargetSession session, long after, int most) {
    return ifTableExists(
            session,
            "SELECT mark, job_id FROM " + TABLE + " WHERE job_id > ? ORDER BY job_id LIMIT ?",
            after,
            most)
        .stream()
        .collect(toMap(row -> row.text(0), row -> row.number(1)));
  }

  /** Only for finished jobs: no attempt gets past its fence once its job is in history. */
  public static void delete(TargetSession session, Collection<String> marks) {
    if (!marks.isEmpty()) {
      session.execute(
          "DELETE FROM " + TABLE + " WHERE mark IN (" + Quote.placeholders(marks.size()) + ")",
          marks.toArray());
    }
  }

  /** The index by_epoch lets a copy's transactions lock the epoch and leave the rest writable. */
  static void createTable(TargetSession session) {
    session.execute(
        "CREATE DATABASE IF NOT EXISTS "
            + Quote.identifier(Target.CONTROL_SCHEMA)
            + " COLLATE utf8mb4_bin");
    session.execute("USE " + Quote.identifier(Target.CONTROL_SCHEMA));
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + TABLE
            + " (mark VARCHAR(64) NOT NULL PRIMARY KEY, job_id BIGINT NOT NULL,"
            + " ticket BIGINT NOT NULL, epoch BIGINT NOT NULL, marker BIGINT NOT NULL DEFAULT 0,"
            + " intent LONGTEXT, checkpoint LONGTEXT, swap_position LONGTEXT,"
            + " KEY by_epoch (mark, epoch), KEY by_job (job_id))"
            + " ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin");
  }

  private static List<Row> ifTableExists(TargetSession session, String sql, Object... arguments) {
    try {
      return session.query(sql, arguments);
    } catch (MySqlException e) {
      if (e.isMissingTable()) {
        return List.of();
      }
      throw e;
    }
  }

  private static <T> @Nullable T parse(@Nullable String json, Class<T> type) {
    return json == null ? null : Json.read(json, type);
  }
}
