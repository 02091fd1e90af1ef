package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.cascade.Ancestry;
import dev.alterflow.activities.change.cascade.Mirrors;
import dev.alterflow.activities.change.cascade.Shadow;
import dev.alterflow.activities.change.control.PreparedTransactions;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.binlog.Parents;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the source's rows that foreign keys have changed. Before MySQL 9.6 a cascade leaves no
 * event in the binary log, so the parents' events are traced through {@link Mirrors}.
 *
 * <p>A round's changes to the mirrors are committed only after its rows are synced. Until then the
 * parents' changes stay here, and the checkpoint's position stays before them.
 */
final class Cascades {
  /** The mirrors have a session of their own, after those that copy rows. */
  private static final int WORKER = JobOptions.MAX_THREADS;

  private final Copy copy;
  private final Workers workers;
  private final Ancestry ancestry;
  private final Mirrors mirrors;

  /** Taken from the stream, and not in the committed mirrors yet. */
  private final Set<ParentChange> changes = new LinkedHashSet<>();

  /** Whether the mirrors may hold stale rows, as an earlier attempt can have left some. */
  private boolean backlog = true;

  /** The trace whose transaction is open. */
  private Mirrors.@Nullable Traced uncommitted;

  private boolean sessionSetUp;

  Cascades(Copy copy, RowMapping mapping, Workers workers) {
    this.copy = copy;
    this.workers = workers;
    CopyTables tables = copy.tables();
    try {
      ancestry = ancestry(copy.fence().session(), tables, mapping);
    } catch (AlterflowException e) {
      throw e.is(ErrorCode.UNSUPPORTED_TABLE) ? ancestryChanged() : e;
    }
    if (!ancestry.fingerprint().equals(state().ancestry())) {
      throw ancestryChanged();
    }
    mirrors = mirrors(ancestry, tables, mapping);
  }

  /**
   * Makes the empty mirrors, if the source needs any.
   *
   * @param now where the log stood before this. Any later DDL on a parent will be read.
   */
  static @Nullable MirrorState prepare(TargetSession session, CopyTables tables, LogPosition now) {
    if (!Ancestry.receivesCascades(tables.source())) {
      return null;
    }
    RowMapping mapping = tables.mapping(session);
    Ancestry ancestry = ancestry(session, tables, mapping);
    Supervisor supervisor = tables.context().supervisor();
    supervisor.between("mirrors", () -> mirrors(ancestry, tables, mapping).create(session));
    PreparedTransactions.await(session, supervisor);
    return new MirrorState(now, ancestry.fingerprint(), 0, null, false);
  }

  Parents parents() {
    return new Parents(ancestry.parents(), mirrors.names(), state().from());
  }

  boolean areFull() {
    return state().filled() >= mirrors.toFill();
  }

  /** Whether the mirrors still lack rows, so that a cascade through a middle table goes unseen. */
  boolean isFirstFill() {
    return !areFull() && !state().again();
  }

  /** Fills the mirrors for one round, on the connections that copy rows. */
  void fillNext(Chunks chunks) {
    MirrorState state = state();
    copy.supervisor().reach("before-mirror-chunk");
    ChunkCursor cursor = new ChunkCursor(mirrors.key(state.filled()), state.frontier());
    chunks.inRound(
        workers,
        (worker, round) -> {
          TargetSession session = worker.session();
          session.execute("SET @sql_mode = @@sql_mode, @time_zone = @@time_zone");
          Mirrors.setUp(session);
          chunks.walk(
              round,
              cursor,
              session,
              range -> {
                mirrors.fill(session, state.filled(), range, state.again());
                commit(session);
                return true;
              });
          session.execute("SET sql_mode = @sql_mode, time_zone = @time_zone");
        });
    if (cursor.frontier() == null) {
      chunks.reset();
    }
    copy.mirrored(state.advanced(cursor.frontier()));
  }

  void add(ParentChange change) {
    changes.add(change);
  }

  /** How many of the parents' changes wait to be traced. */
  int waiting() {
    return changes.size();
  }

  boolean hasBacklog() {
    return backlog;
  }

  boolean settled() {
    return changes.isEmpty() && !backlog;
  }

  /**
   * Returns the rows that cascades may have changed. {@link #finish} must follow. The changes must
   * be visible by now.
   *
   * @param changed the rows that are about to be synced anyway
   */
  Set<Key> trace(Set<Key> changed) {
    if (changed.isEmpty() && settled()) {
      return Set.of();
    }
    uncommitted = onWorker(session -> mirrors.advance(session, changed, changes));
    return uncommitted.keys();
  }

  /** Ends the trace. If its rows were not all synced, the next one starts from the same changes. */
  void finish(boolean synced) {
    Mirrors.Traced traced = uncommitted;
    uncommitted = null;
    if (traced != null && synced) {
      copy.supervisor().between("mirror-commit", () -> onWorker(this::commit));
      backlog = !traced.complete();
      changes.clear();
    } else if (traced != null) {
      onWorker(session -> session.execute("ROLLBACK"));
    }
  }

  /**
   * Returns at least the rows that the waiting changes and these further ones have reached, or
   * nothing if they are too many. The mirrors stay as they are.
   *
   * @param seen keys that a comparison has met, which an update may have replaced since
   * @param lockHolder the session that has locked the source, if one has
   */
  Optional<Set<Key>> preview(
      List<ParentChange> further, Set<Key> seen, @Nullable TargetSession lockHolder) {
    boolean inTrace = uncommitted != null;
    List<ParentChange> all = new ArrayList<>(further);
    if (!inTrace) {
      all.addAll(changes);
    }
    if (all.isEmpty() && (uncommitted == null ? !backlog : uncommitted.complete())) {
      return Optional.of(Set.of());
    } else if (all.size() > Applier.MAX_KEYS) {
      return Optional.empty();
    }
    Mirrors.Traced traced =
        onWorker(
            session -> {
              session.execute("SAVEPOINT preview");
              TargetSession reader = requireNonNullElse(lockHolder, session);
              Mirrors.Traced result = mirrors.preview(session, reader, all, seen);
              session.execute(inTrace ? "ROLLBACK TO preview" : "ROLLBACK");
              return result;
            });
    if (lockHolder != null) {
      lockHolder.execute("COMMIT");
    }
    return traced.complete() ? Optional.of(traced.keys()) : Optional.empty();
  }

  private long commit(TargetSession session) {
    copy.fence().guard(session).run();
    return session.execute("COMMIT");
  }

  private <T> T onWorker(Function<TargetSession, T> work) {
    return workers.await(
        workers.start(
            WORKER,
            worker -> {
              if (!sessionSetUp) {
                Mirrors.setUp(worker.session());
                sessionSetUp = true;
              }
              return work.apply(worker.session());
            }));
  }

  private MirrorState state() {
    return requireNonNull(copy.checkpoint().mirrors());
  }

  private AlterflowException ancestryChanged() {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE,
        "Cannot finish the copy of "
            + copy.tables().source().name()
            + ": a table whose changes cascade into it was changed outside Alterflow. Submit the change again");
  }

  private static Mirrors mirrors(Ancestry ancestry, CopyTables tables, RowMapping mapping) {
    return new Mirrors(
        ancestry, tables.working(), new Shadow(tables.result().at(tables.shadow()), mapping));
  }

  private static Ancestry ancestry(TargetSession session, CopyTables tables, RowMapping mapping) {
    return Ancestry.of(
        tables.source(),
        mapping.sourceKey(),
        name -> Catalog.table(session, name),
        ServerFacts.read(session).foldsNames());
  }
}
