package dev.alterflow.workflows;

import static dev.alterflow.workflows.StepStubs.general;
import static dev.alterflow.workflows.StepStubs.local;
import static dev.alterflow.workflows.StepStubs.reorg;
import static java.util.Objects.requireNonNull;

import dev.alterflow.api.JobState;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Functions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A job's life: {@link #perform} is the table of its steps, and {@link #next} their order. Every
 * wait ends in {@code admit}, the one step that decides whether the job may go on.
 *
 * <p>Jobs in flight replay this code. Guard any change to it with {@code Workflow.getVersion}.
 */
public final class DdlJobWorkflow implements JobWorkflow {
  /** Keeps the history of a month-long job short, and its replay quick. */
  static final int MAX_HISTORY_EVENTS = 500;

  /** A ready job is this far behind its table at most, so that its swap starts at once. */
  private static final Duration FOLLOW_INTERVAL = Duration.ofSeconds(3);

  private long jobId;
  private Step wanted = Step.PLAN;
  private boolean readsRows;
  private boolean applied;
  private boolean cancelled;
  private boolean woken;
  private boolean interrupted;
  private String finalState = "";

  @Override
  public String run(JobRun run) {
    jobId = run.jobId();
    wanted = run.step();
    readsRows = run.readsRows();
    applied = run.applied();
    cancelled = run.cancelled();
    // Cancelling the workflow cancels the job, which still has to clean up and free its claims.
    CancellationScope.current()
        .getCancellationRequest()
        .thenApply(
            reason -> {
              cancelled = true;
              interrupt();
              return reason;
            });
    Workflow.newDetachedCancellationScope(this::live).run();
    if (finalState.equals(JobState.FAILED.wireName())) {
      throw ApplicationFailure.newBuilder()
          .setType("JobFailed")
          .setMessage("Job " + jobId + " failed; `alterflow show " + jobId + "` says why")
          .setCategory(ApplicationErrorCategory.BENIGN)
          .build();
    }
    if (cancelled && finalState.equals(JobState.CANCELLED.wireName())) {
      throw new CanceledFailure("Job " + jobId + " was cancelled");
    }
    return finalState;
  }

  @Override
  public void wake() {
    woken = true;
  }

  @Override
  public void interrupt() {
    woken = true;
    interrupted = true;
  }

  private void live() {
    Step step = Step.ADMIT;
    while (finalState.isEmpty()) {
      if (step == Step.ADMIT) {
        if (Workflow.getInfo().getHistoryLength() > MAX_HISTORY_EVENTS) {
          Workflow.continueAsNew(new JobRun(jobId, wanted, readsRows, applied, cancelled));
        }
        // Admission reads all that the signals so far were sent for.
        woken = false;
        interrupted = false;
      }
      Workflow.setCurrentDetails("Step: " + step.label());
      step = next(step, perform(step, new Turn(jobId, Workflow.currentTimeMillis())));
    }
  }

  private Outcome perform(Step step, Turn turn) {
    return switch (step) {
      case ADMIT -> local("May it go on to " + wanted.label() + "?").admit(turn, wanted, cancelled);
      case PLAN -> local("Choose the method").plan(turn);
      case APPLY ->
          readsRows
              ? interruptibly(reorg("Let MySQL build the table")::rebuild, turn)
              : local("Run the statement").apply(turn);
      case PREPARE -> interruptibly(reorg("Make the shadow table")::prepare, turn);
      case BACKFILL -> interruptibly(reorg("Copy the rows")::backfill, turn);
      case BUILD_INDEXES -> interruptibly(reorg("Build the indexes")::buildIndexes, turn);
      case VERIFY -> interruptibly(reorg("Compare both tables")::verify, turn);
      case FOLLOW -> interruptibly(reorg("Catch up while ready")::follow, turn);
      case CUT_OVER -> interruptibly(reorg("Swap the tables")::cutOver, turn);
      case ROLL_BACK -> general("Remove what the job made").rollBack(turn);
      case PUBLISH -> local("Record the result and wake successors").publish(turn, applied);
    };
  }

  private Step next(Step step, Outcome outcome) {
    return switch (outcome.kind()) {
      case ADMITTED -> wanted;
      case PARKED -> {
        Workflow.setCurrentDetails("Waiting: " + outcome.note());
        Workflow.await(() -> woken);
        yield Step.ADMIT;
      }
      case AGAIN -> {
        Workflow.setCurrentDetails("Waiting: " + outcome.note());
        rest(Duration.ofMillis(outcome.delayMillis()));
        yield admitFor(step == Step.ADMIT || step == Step.FOLLOW ? wanted : step);
      }
      case NATIVE -> {
        readsRows = false;
        yield Step.APPLY;
      }
      case NATIVE_REORG -> {
        readsRows = true;
        yield admitFor(Step.APPLY);
      }
      case COPY -> admitFor(Step.PREPARE);
      case DONE -> afterCopyStep(step);
      case READY -> Step.FOLLOW;
      case PLAN_AGAIN -> {
        rest(Duration.ofMillis(outcome.delayMillis()));
        yield admitFor(Step.PLAN);
      }
      case APPLIED -> {
        applied = true;
        yield Step.PUBLISH;
      }
      case ABANDONED -> Step.ROLL_BACK;
      case UNDONE -> Step.PUBLISH;
      case FINISHED -> {
        finalState = requireNonNull(outcome.note());
        yield Step.PUBLISH;
      }
    };
  }

  private Step afterCopyStep(Step step) {
    return switch (step) {
      case PREPARE -> Step.BACKFILL;
      case BACKFILL -> Step.BUILD_INDEXES;
      case BUILD_INDEXES -> Step.VERIFY;
      case VERIFY -> admitFor(Step.CUT_OVER);
      case FOLLOW -> {
        rest(FOLLOW_INTERVAL);
        yield admitFor(Step.CUT_OVER);
      }
      default -> throw new IllegalStateException(step + " is not followed by a step of the copy");
    };
  }

  private Step admitFor(Step step) {
    wanted = step;
    return Step.ADMIT;
  }

  private void rest(Duration time) {
    if (!time.isZero()) {
      Workflow.await(time, () -> woken);
    }
  }

  private Outcome interruptibly(Functions.Func1<Turn, Outcome> activity, Turn turn) {
    List<Promise<Outcome>> started = new ArrayList<>();
    CancellationScope scope =
        Workflow.newCancellationScope(() -> started.add(Async.function(activity, turn)));
    scope.run();
    Promise<Outcome> outcome = started.get(0);
    Workflow.await(() -> outcome.isCompleted() || interrupted);
    if (!outcome.isCompleted()) {
      scope.cancel();
    }
    try {
      return outcome.get();
    } catch (ActivityFailure | CanceledFailure stopped) {
      // Retries are unlimited, so only the cancellation ends an activity without an outcome.
      return Outcome.again(Duration.ZERO, "interrupted");
    }
  }
}
