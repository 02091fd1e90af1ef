package dev.alterflow.activities.change.data;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Doubles;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor.CopyStatus;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.control.ProgressMeter;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.OnError;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** An UPDATE or a DELETE that walks its table's key. Each chunk commits with its checkpoint. */
public final class BatchedStatement extends DataChange {
  /**
   * Long enough for the commit to cost little, and far enough from the deadline to rarely miss it.
   */
  private static final Duration CHUNK_TIME = Duration.ofMillis(60);

  private static final int FIRST_ROWS = 200;
  private static final int MAX_ROWS = 50_000;

  /** A row is usually locked for a moment, which is not worth showing. */
  private static final Duration SHOW_WAIT_AFTER = Duration.ofSeconds(2);

  private final Plan.Batched plan;
  private volatile DataCheckpoint checkpoint = DataCheckpoint.START;

  public BatchedStatement(ChangeContext context, Plan.Batched plan) {
    super(context);
    this.plan = plan;
  }

  @Override
  public Verdict verdict(Fence fence) {
    checkpoint = DataCheckpoint.of(fence.found()).orElse(DataCheckpoint.START);
    if (fence.found().checkpoint() != null) {
      report(fence.found().epoch());
    }
    return super.verdict(fence);
  }

  @Override
  void run(Fence fence, IndirectUses catalog) {
    TableDefinition table = tableAsPlanned(fence.session());
    RowKey key = BatchRules.key(context.statement(), table);
    BatchRules.requireNothingIndirect(context.statement(), table, key, catalog);
    if (checkpoint.after() == null) {
      checkpoint = start(fence.session(), key);
    }
    // This takes a new epoch, which a chunk that is rolled back must not take back.
    fence.recordCheckpoint(checkpoint);
    report(fence.epoch());
    try (Pace pace = new Pace(context, fence)) {
      walk(new ChunkWriter(context, fence, table), key, pace);
    } catch (AlterflowException e) {
      boolean mendable = e.is(ErrorCode.DUPLICATE_ROWS) || e.is(ErrorCode.DATA_DOES_NOT_FIT);
      throw mendable && supervisor.options().onError() == OnError.PAUSE ? pause(e.problem()) : e;
    }
    report(fence.epoch());
  }

  private void walk(ChunkWriter writer, RowKey key, Pace pace) {
    int size = FIRST_ROWS;
    boolean mayWait = false;
    Stopwatch stuck = Stopwatch.createStarted();
    while (!checkpoint.complete()) {
      supervisor.checkStop();
      supervisor.shareWorker();
      stuck.stop();
      size =
          pace.awaitChunk(
              Math.min(size, requireNonNullElse(supervisor.options().batchSize(), MAX_ROWS)));
      stuck.start();
      supervisor.checkWindow();
      Optional<ChunkWriter.Written> written = writer.write(checkpoint, size, mayWait);
      mayWait = written.isEmpty() && size == 1;
      if (written.isPresent()) {
        pace.committed(written.get().checkpoint().rows() - checkpoint.rows());
        checkpoint = written.get().checkpoint();
        size = nextSize(size, written.get().took());
        stuck.reset().start();
        supervisor.stopWaitingFor(Set.of(WaitCode.LOCK_WAIT));
      } else {
        size = Math.max(1, size / 4);
        showWait(key, stuck.elapsed());
      }
    }
  }

  /**
   * A small chunk may spend most of its time on round trips to a distant server. It must grow all
   * the same, or one locked row would leave the job at a row a chunk.
   */
  private static int nextSize(int size, Duration took) {
    Duration aim = size < FIRST_ROWS ? CHUNK_TIME.multipliedBy(2) : CHUNK_TIME;
    double factor = (double) aim.toNanos() / Math.max(1, took.toNanos());
    return (int) Math.ceil(size * Doubles.constrainToRange(factor, 0.5, 2));
  }

  /** A job that failed here would have changed some rows only, so it pauses and keeps its place. */
  private void showWait(RowKey key, Duration stuck) {
    String obstacle =
        "The next row of "
            + key.table()
            + " is locked by another session, or takes too long to change";
    if (stuck.compareTo(LockWaits.timeout(supervisor.options())) >= 0) {
      throw pause(
          Problem.of(
              ErrorCode.LOCK_TIMEOUT,
              obstacle
                  + ". Resume the job once the row is free, or with a higher maxLockWaitMillis"));
    }
    if (stuck.compareTo(SHOW_WAIT_AFTER) >= 0) {
      supervisor.waitFor(WaitCode.LOCK_WAIT, obstacle);
      supervisor.sleep(LockWaits.backOff(stuck));
    }
  }

  private Stopped pause(Problem problem) {
    supervisor.pause(problem);
    return new Stopped("an operator", Duration.ZERO);
  }

  private DataCheckpoint start(TargetSession session, RowKey key) {
    try (Watchdog watchdog =
        Watchdog.watch(context.target(), session, Watchdog.Limits.NONE, supervisor::shouldStop)) {
      return key.last(session)
          .map(last -> new DataCheckpoint(false, null, last, 0, 0))
          .orElse(DataCheckpoint.COMPLETE);
    } catch (MySqlException e) {
      supervisor.checkStop();
      throw e;
    }
  }

  /** The checkpoint's keys have a meaning only in the order of the key that they were read from. */
  private TableDefinition tableAsPlanned(TargetSession session) {
    TableName name = plan.table().name();
    return Catalog.table(session, name)
        .filter(table -> Fingerprint.sameTable(table.text(), plan.table().text()))
        .orElseThrow(
            () ->
                checkpoint.after() == null
                    ? new Stopped.PlanOutdated()
                    : new AlterflowException(
                        ErrorCode.OUTSIDE_CHANGE,
                        name
                            + " was changed outside Alterflow while the job ran. Submit the statement again for the remaining rows"));
  }

  private void report(long epoch) {
    ProgressMeter meter = new ProgressMeter(plan.summary().rowsEstimated());
    supervisor.report(
        () -> {
          DataCheckpoint now = checkpoint;
          return new CopyStatus(
              epoch,
              now,
              meter
                  .read(Instant.now(), now.rows(), now.complete())
                  .withRowsAffected(now.affected()));
        });
  }

  /** Committed chunks stay, so the job says where they end. */
  @Override
  public void tidy(TargetSession session, boolean applied) {
    Key after = checkpoint.after();
    if (!applied && after != null) {
      RowKey key = RowKey.clustered(plan.table());
      supervisor.warn(
          WarningCode.PARTLY_APPLIED,
          "The statement has taken effect on %s up to and including the row with %s, in the order of index %s. Leave those rows out if you run it again"
              .formatted(key.table(), key.describe(after), key.index()));
    }
  }
}
