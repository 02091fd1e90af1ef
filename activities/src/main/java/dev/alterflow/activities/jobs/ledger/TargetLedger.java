package dev.alterflow.activities.jobs.ledger;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.workflows.JobRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a target remembers of Alterflow's work, in its schema {@code _alterflow}. These tables
 * replicate and are backed up with the data, so they tell whether an address leads to the right
 * data, and which of the metadata and the target has gone back in time.
 */
public final class TargetLedger {
  private static final String MARKS = table("target_mark");
  private static final String OUTCOMES = table("job_outcome");
  private static final String KEYS = table("request_key");

  /** Keeps a row far below any max_allowed_packet. A restored job then lacks its definitions. */
  private static final int MAX_OUTCOME_LENGTH = 1 << 20;

  private TargetLedger() {}

  /**
   * What a server says under one mark.
   *
   * @param otherMarks those of other targets, or of other installations, on the same server
   * @param hasOutcome whether the job that was asked about has ended
   */
  record Reading(
      String serverUuid,
      long version,
      long highestJobId,
      boolean hasOutcome,
      List<String> otherMarks) {}

  /** Returns nothing if the server lacks the mark. This is one query, as each step runs it. */
  static Optional<Reading> read(TargetSession session, String mark, @Nullable JobRef job) {
    List<Row> rows =
        ifTablesExist(
            session,
            """
            SELECT mark, highest_job_id,
              (SELECT MAX(job_id) FROM %2$s WHERE mark = ?),
              (SELECT MAX(schema_version) FROM %2$s WHERE mark = ?),
              EXISTS (SELECT 1 FROM %2$s WHERE job_id = ? AND token = ?),
              @@server_uuid
            FROM %1$s
            """
                .formatted(MARKS, OUTCOMES),
            mark,
            mark,
            job == null ? 0 : job.id(),
            job == null ? "" : job.token());
    List<String> others =
        rows.stream().map(row -> row.text(0)).filter(other -> !other.equals(mark)).toList();
    return rows.stream()
        .filter(row -> row.text(0).equals(mark))
        .findFirst()
        .map(
            row ->
                new Reading(
                    row.text(5),
                    row.number(3),
                    Math.max(row.number(1), row.number(2)),
                    row.number(4) != 0,
                    others));
  }

  /** Returns every mark that was ever written to this server for a target of that name. */
  static List<String> marksOf(TargetSession session, String target) {
    return session.query("SELECT mark FROM " + MARKS + " WHERE target = ?", target).stream()
        .map(row -> row.text(0))
        .toList();
  }

  /** Creates the tables that are missing, and writes the mark. */
  static void mark(TargetSession session, String target, String mark) {
    String schema = Quote.identifier(Target.CONTROL_SCHEMA);
    session.execute("CREATE DATABASE IF NOT EXISTS " + schema);
    // Replication filters go by the default database.
    session.execute("USE " + schema);
    create(
        session,
        OUTCOMES,
        "job_id BIGINT NOT NULL, token CHAR(8) NOT NULL, mark CHAR(36) NOT NULL,"
            + " schema_version BIGINT, outcome LONGTEXT NOT NULL, PRIMARY KEY (job_id, token),"
            + " KEY by_job (mark, job_id), KEY by_version (mark, schema_version)");
    create(session, KEYS, "key_digest CHAR(64) NOT NULL PRIMARY KEY, job_id BIGINT NOT NULL");
    create(
        session,
        MARKS,
        "mark CHAR(36) NOT NULL PRIMARY KEY, target VARCHAR(64) NOT NULL, highest_job_id BIGINT NOT NULL");
    session.execute("INSERT IGNORE INTO " + MARKS + " VALUES (?, ?, 0)", mark, target);
  }

  static void raiseHighestJobId(TargetSession session, String mark, long jobId) {
    session.execute(
        "UPDATE " + MARKS + " SET highest_job_id = ? WHERE mark = ? AND highest_job_id < ?",
        jobId,
        mark,
        jobId);
  }

  /** The first outcome that is written for a job stands. */
  static void record(TargetSession session, String mark, JobRef job, JobOutcome outcome) {
    String json = Json.write(outcome);
    session.execute(
        "INSERT IGNORE INTO " + OUTCOMES + " VALUES (?, ?, ?, ?, ?)",
        job.id(),
        job.token(),
        mark,
        outcome.change() == null ? null : outcome.change().version(),
        json.length() <= MAX_OUTCOME_LENGTH ? json : Json.write(outcome.withoutDefinitions()));
  }

  /** Returns those of the jobs that have ended. */
  static Set<JobRef> ended(TargetSession session, List<JobRef> jobs) {
    return Sets.intersection(
        select(session, "job_id, token", jobs).stream().map(TargetLedger::job).collect(toSet()),
        Set.copyOf(jobs));
  }

  /** Returns how those of the jobs that have ended did so. */
  static Map<JobRef, JobOutcome> outcomes(TargetSession session, List<JobRef> jobs) {
    Set<JobRef> wanted = Set.copyOf(jobs);
    return select(session, "job_id, token, outcome", jobs).stream()
        .filter(row -> wanted.contains(job(row)))
        .collect(toMap(TargetLedger::job, row -> Json.read(row.text(2), JobOutcome.class)));
  }

  /** Whether the server remembers each of the jobs as done. */
  public static boolean allDone(TargetSession session, List<JobRef> jobs) {
    return outcomes(session, jobs).values().stream()
            .filter(outcome -> outcome.state() == JobState.DONE)
            .count()
        == jobs.size();
  }

  /** Lets the server remember an idempotency key, in case the metadata forgets it. */
  public static void recordKey(TargetSession session, String keyDigest, long firstJobId) {
    session.execute("REPLACE INTO " + KEYS + " VALUES (?, ?)", keyDigest, firstJobId);
  }

  /** Returns the first job that was submitted under the key. */
  public static Optional<Long> jobOfKey(TargetSession session, String keyDigest) {
    return ifTablesExist(session, "SELECT job_id FROM " + KEYS + " WHERE key_digest = ?", keyDigest)
        .stream()
        .findFirst()
        .map(row -> row.number(0));
  }

  private static List<Row> select(TargetSession session, String columns, List<JobRef> jobs) {
    List<Row> rows = new ArrayList<>();
    for (List<JobRef> some : Lists.partition(jobs, 1000)) {
      String ids = some.stream().map(job -> Long.toString(job.id())).collect(joining(","));
      rows.addAll(
          session.query(
              "SELECT " + columns + " FROM " + OUTCOMES + " WHERE job_id IN (" + ids + ")"));
    }
    return rows;
  }

  private static JobRef job(Row row) {
    return new JobRef(row.number(0), row.text(1));
  }

  private static List<Row> ifTablesExist(TargetSession session, String sql, Object... arguments) {
    try {
      return session.query(sql, arguments);
    } catch (MySqlException e) {
      // On another server, the account may well have no right to the schema.
      if (e.isMissingTable() || e.isAccessDenied()) {
        return List.of();
      }
      throw e;
    }
  }

  private static void create(TargetSession session, String table, String columns) {
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + table
            + " ("
            + columns
            + ") ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin");
  }

  private static String table(String name) {
    return new TableName(Target.CONTROL_SCHEMA, name).quoted();
  }
}
