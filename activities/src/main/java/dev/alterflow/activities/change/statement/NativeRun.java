package dev.alterflow.activities.change.statement;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.rows.RowErrors;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.MetadataLocks;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.lock.Watchdog.Limits;
import dev.alterflow.activities.mysql.lock.Watchdog.Reason;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Strategy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a native change once, and never lets it queue behind a lock. */
public final class NativeRun {
  public static final String OUTCOME_UNKNOWN =
      "The connection was lost while the statement ran, and this server cannot tell whether it took effect.";

  /** A build that loses its lock later than this has done work that it would lose each time. */
  private static final Duration FIRST_LOCK = Duration.ofSeconds(2);

  /** The real table refuses the algorithm, is out of row versions, or overflowed the online log. */
  private static final Set<Integer> METHOD_FAILED = Set.of(1799, 1845, 1846, 4080, 4092);

  private final ChangeContext context;
  private final Supervisor supervisor;
  private final Method method;
  private final NativeChange change;
  private final Fence fence;

  private NativeRun(ChangeContext context, Method method, NativeChange change, Fence fence) {
    this.context = context;
    this.method = method;
    this.change = change;
    this.fence = fence;
    supervisor = context.supervisor();
  }

  /** Makes the change, unless an earlier attempt has. Throws {@link Stopped} if it cannot now. */
  public static Applied apply(ChangeContext context, Method method, NativeChange change) {
    Target target = context.target();
    // A pooled session cannot leave the database of an earlier job, which replicas filter by.
    boolean fresh = method.readsRows() || context.statement().database() == null;
    try (Fence fence = Fence.take(context, fresh ? target.connect() : target.borrow())) {
      NativeRun run = new NativeRun(context, method, change, fence);
      switch (change.verdict(fence)) {
        case NOT_APPLIED -> run.runInAGap();
        case UNKNOWN -> throw run.askOperator();
        case APPLIED -> {}
      }
      change.detach(fence.session());
      change.tidy(fence.session(), true);
      return change.describe(fence.session());
    }
  }

  private void runInAGap() {
    TargetSession session = fence.session();
    supervisor.checkWindow();
    if (!change.prepare(fence)) {
      change.tidy(session, false);
      throw new Stopped.PlanOutdated();
    }
    List<ObjectName> locks = MetadataLocks.affected(session, context.statement());
    fence.recordIntent(Fingerprint.take(session, context.statement()));
    Optional<String> holder = LockWaits.awaitGap(supervisor, session, locks);
    if (holder.isPresent() || supervisor.shouldStop() || supervisor.outsideWindow()) {
      fence.recordIntent(null);
      supervisor.checkStop();
      supervisor.checkWindow();
      throw LockWaits.tryLater(supervisor, holder.orElseThrow(() -> new Stopped("stopped")));
    }
    run(session, locks);
  }

  private void run(TargetSession session, List<ObjectName> locks) {
    Stopwatch running = Stopwatch.createStarted();
    Duration maxWait = LockWaits.maxWait(supervisor.options());
    Limits limits = new Limits(maxWait, change.bounded() ? Limits.deadlineFor(maxWait) : null);
    supervisor.reach("before-statement");
    if (method == Method.INPLACE) {
      supervisor.stopWaitingAfter(FIRST_LOCK.plus(maxWait));
    }
    Watchdog watchdog = Watchdog.watch(context.target(), session, limits, supervisor::mustCancel);
    try (watchdog) {
      change.run(session);
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      // DDL is atomic, and a cancellation that comes too late is ignored, so an error is a verdict.
      fence.recordIntent(null);
      Reason cancelled = watchdog.cancelled().orElse(null);
      if (cancelled == Reason.STOPPED && !supervisor.toldToStop() && supervisor.outsideWindow()) {
        throw outlastedWindow();
      }
      if (cancelled == Reason.STOPPED) {
        // The job may have been resumed since, but this is still no fault of the method.
        throw new Stopped("stopped");
      }
      supervisor.checkStop();
      throw e.isContention()
          ? lostLock(cancelled, running.elapsed().minus(maxWait), locks)
          : refused(e);
    }
    supervisor.reach("after-statement");
  }

  private RuntimeException lostLock(
      @Nullable Reason cancelled, Duration took, List<ObjectName> locks) {
    String table = context.statement().changes().get(0).toString();
    if (cancelled == Reason.DEADLINE) {
      return tooSlow("MySQL's own copy of " + table + " would block writes for too long");
    }
    if (took.compareTo(FIRST_LOCK) > 0) {
      if (method == Method.INPLACE && !isLastResort()) {
        return tooSlow("The build of " + table + " could not get its lock at the end");
      }
      // Each try starts the build, and the wait for its lock, over.
      if (LockWaits.isTimeUp(context)) {
        return LockWaits.timedOut(
            supervisor, "The statement on " + table + " lost its lock at the end");
      }
    }
    return LockWaits.tryLater(
        supervisor,
        LockWaits.awaitGap(supervisor, fence.session(), locks)
            .orElse("Other sessions keep " + table + " busy"));
  }

  private RuntimeException refused(MySqlException error) {
    if (method != Method.DIRECT && !isLastResort() && METHOD_FAILED.contains(error.errno())) {
      return new Stopped.MethodFailed(error.toProblem(ErrorCode.MYSQL_ERROR), Set.of(method));
    }
    boolean duplicate = RowErrors.isDuplicate(error);
    if (!method.readsRows() || !(duplicate || RowErrors.isInvalidValue(error))) {
      return error;
    }
    Optional<String> explanation = change.explain(fence.session(), error);
    Problem problem =
        new Problem(
            (duplicate ? ErrorCode.DUPLICATE_ROWS : ErrorCode.DATA_DOES_NOT_FIT).name(),
            explanation.orElse(error.getMessage()),
            error.errno(),
            explanation.isPresent() ? error.getMessage() : null);
    // A copy names the row, can pause for it, and is not misled by a passing duplicate.
    return isLastResort()
        ? new AlterflowException(problem, error)
        : new Stopped.MethodFailed(problem, Set.of(Method.INPLACE, Method.BLOCKING));
  }

  /**
   * The build might outlast every window. A copy can do the same work before the next one opens.
   */
  private Stopped outlastedWindow() {
    return method == Method.INPLACE && !isLastResort()
        ? new Stopped.MethodFailed(
            Problem.of(
                ErrorCode.WINDOW_CLOSED, "The window closed during the build, which was cancelled"),
            Set.of(Method.INPLACE, Method.BLOCKING))
        : new Stopped.WindowClosed();
  }

  private Stopped tooSlow(String message) {
    return new Stopped.MethodFailed(Problem.of(ErrorCode.LOCK_TIMEOUT, message), Set.of(method));
  }

  /**
   * Whether no other method is left to try. A blocking statement without a time limit is the
   * planner's last resort: it would choose the same again, and the job would never end.
   */
  private boolean isLastResort() {
    return supervisor.options().strategy() == Strategy.NATIVE
        || (method == Method.BLOCKING && !change.bounded());
  }

  /** The intent is dropped only after the pause, so that a crash between the two asks again. */
  private Stopped askOperator() {
    supervisor.pause(
        Problem.of(
            ErrorCode.OUTCOME_UNKNOWN,
            OUTCOME_UNKNOWN
                + " Check the table: if it did not, resume the job; if it did, cancel it"));
    fence.recordIntent(null);
    return new Stopped("an operator", Duration.ZERO);
  }
}
