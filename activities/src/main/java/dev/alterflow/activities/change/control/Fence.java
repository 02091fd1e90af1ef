package dev.alterflow.activities.change.control;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The right to work on a job. Temporal's timeouts do not stop a thread, so each attempt first ends
 * the sessions of the one before. DDL runs only on {@link #session()}, which holds the job's lock
 * and never reconnects; other sessions check the attempt's epoch in each transaction.
 */
public final class Fence implements AutoCloseable {
  /** A killed session may first have to roll back. If it takes longer, the step is tried again. */
  private static final int TAKE_OVER_SECONDS = 5;

  /** Ends the name of the user lock that is held during {@link #runShielded}. */
  private static final String SHIELD = ":swap";

  /** A swap takes a fraction of this. One that takes longer is stuck, and is killed. */
  private static final int SHIELD_SECONDS = 2;

  private final ChangeContext context;
  private final TargetSession session;
  private final String mark;
  private final ControlRow found;
  private long epoch;

  private Fence(ChangeContext context, TargetSession session, ControlRow found) {
    this.context = context;
    this.session = session;
    this.found = found;
    mark = context.mark();
  }

  /** Takes the job's lock on the session, which the fence then owns. */
  public static Fence take(ChangeContext context, TargetSession session) {
    boolean taken = false;
    try {
      context.supervisor().checkServer(session);
      String mark = context.mark();
      session.markChanged();
      if (!lock(session, mark, 0)) {
        requireNewest(context, ControlRow.read(session, mark));
        // A swap whose node has died runs on in the server, and KILL would stop it halfway.
        if (lock(session, mark + SHIELD, SHIELD_SECONDS)) {
          session.execute("DO RELEASE_LOCK(?)", mark + SHIELD);
        }
        killHolders(session, List.of(mark));
        if (!lock(session, mark, TAKE_OVER_SECONDS)) {
          throw new Stopped("an earlier attempt is still ending");
        }
      }
      ControlRow found = ControlRow.read(session, mark);
      requireNewest(context, found);
      // This node may have been frozen since it read the job, and the job be long over.
      context.supervisor().confirm();
      taken = true;
      return new Fence(context, session, found);
    } finally {
      if (!taken) {
        session.close();
      }
    }
  }

  /** Runs a batch on a fenced session. A later attempt lets it end before it takes over. */
  public static void runShielded(TargetSession session, String mark, StatementBatch batch) {
    lock(session, mark + SHIELD, 0);
    // After an error the lock stays, which costs the next attempt a moment at most.
    batch.run(session);
    session.execute("DO RELEASE_LOCK(?)", mark + SHIELD);
  }

  public TargetSession session() {
    return session;
  }

  /** The control row as earlier attempts left it. */
  public ControlRow found() {
    return found;
  }

  /** 0 until this attempt has written. */
  public synchronized long epoch() {
    return epoch;
  }

  /** Ends the copying sessions of earlier attempts, and bars any that they may still open. */
  public void shutOutWorkers() {
    if (found.checkpoint() != null) {
      killWorkers();
      write("checkpoint", found.checkpoint());
    }
  }

  /**
   * Ends every session that copies for this job, whichever attempt opened it. The one after the
   * last thread's writes the mirrors.
   */
  public synchronized void killWorkers() {
    killHolders(
        session,
        IntStream.rangeClosed(0, JobOptions.MAX_THREADS).mapToObj(this::workerLock).toList());
  }

  /** Makes a copying session known, so that a later attempt can end it. */
  public void enlist(TargetSession worker, int number) {
    if (!lock(worker, workerLock(number), TAKE_OVER_SECONDS)) {
      throw new Stopped("a session of an earlier attempt is still ending");
    }
  }

  /** Returns the check that starts each transaction of a copying session. */
  public Runnable guard(TargetSession worker) {
    String query =
        "SELECT 1 FROM "
            + ControlRow.TABLE
            + " FORCE INDEX (by_epoch) WHERE mark = '"
            + mark
            + "' AND epoch = "
            + epoch()
            + " FOR SHARE";
    return () -> {
      if (worker.first(query).isEmpty()) {
        throw superseded();
      }
    };
  }

  /** Records that a statement is about to run, or with null that it certainly had no effect. */
  public void recordIntent(@Nullable Fingerprint intent) {
    context
        .supervisor()
        .between(
            intent == null ? "forget-intent" : "intent",
            () -> write("intent", intent == null ? null : Json.write(intent)));
  }

  /**
   * Stores the checkpoint, which is also the barrier: commits become visible in log order, so once
   * this returns, every transaction that was in the log before it is visible.
   */
  public void recordCheckpoint(@Nullable Object checkpoint) {
    context
        .supervisor()
        .between(
            "checkpoint",
            () -> write("checkpoint", checkpoint == null ? null : Json.write(checkpoint)));
  }

  /** Runs on another session, as the fenced one holds table locks at that moment. */
  public void recordSwapPosition(TargetSession other, LogPosition position) {
    context
        .supervisor()
        .between("swap-position", () -> update(other, "swap_position", Json.write(position)));
  }

  /** Fails if the server has gone or this attempt's session was ended. */
  public synchronized void ping() {
    session.execute("DO 0");
  }

  @Override
  public void close() {
    session.close();
  }

  private synchronized void write(String column, @Nullable Object value) {
    if (epoch != 0) {
      update(session, column, value);
    } else if (found.epoch() != 0) {
      session.execute(
          "UPDATE "
              + ControlRow.TABLE
              + " SET epoch = ?, ticket = ?, "
              + column
              + " = ? WHERE mark = ?",
          found.epoch() + 1,
          context.ticket(),
          value,
          mark);
      epoch = found.epoch() + 1;
    } else {
      insert(column, value);
      epoch = 1;
    }
  }

  private void insert(String column, @Nullable Object value) {
    String sql =
        "INSERT INTO "
            + ControlRow.TABLE
            + " SET mark = ?, job_id = ?, epoch = 1, ticket = ?, "
            + column
            + " = ?";
    try {
      session.execute(sql, mark, context.jobId(), context.ticket(), value);
    } catch (MySqlException e) {
      if (!e.isMissingTable()) {
        throw e;
      }
      ControlRow.createTable(session);
      session.execute(sql, mark, context.jobId(), context.ticket(), value);
    }
  }

  /** The marker column makes sure that a row changes, or nothing would be logged. */
  private void update(TargetSession on, String column, @Nullable Object value) {
    String sql =
        "UPDATE "
            + ControlRow.TABLE
            + " FORCE INDEX (PRIMARY) SET marker = marker + 1, "
            + column
            + " = ? WHERE mark = ? AND epoch = ?";
    if (on.execute(sql, value, mark, epoch()) == 0) {
      throw superseded();
    }
  }

  private String workerLock(int number) {
    return mark + ":" + number;
  }

  private static boolean lock(TargetSession session, String name, int seconds) {
    return session.one("SELECT GET_LOCK(?, ?)", name, seconds).number(0) == 1;
  }

  private static void killHolders(TargetSession session, List<String> locks) {
    Row holders =
        session.one(
            locks.stream()
                .map(lock -> "IS_USED_LOCK('" + lock + "')")
                .collect(joining(", ", "SELECT ", "")));
    for (int i = 0; i < holders.size(); i++) {
      try {
        if (holders.number(i) != 0) {
          session.execute("KILL " + holders.number(i));
        }
      } catch (MySqlException e) {
        if (e.errno() != MySqlException.NO_SUCH_THREAD) {
          throw e;
        }
      }
    }
  }

  private static void requireNewest(ChangeContext context, ControlRow row) {
    if (row.ticket() > context.ticket()) {
      throw superseded();
    }
  }

  private static Stopped superseded() {
    return new Stopped("a later attempt has taken over");
  }
}
