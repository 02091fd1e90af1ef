package dev.alterflow.workflows;

import static dev.alterflow.workflows.StepStubs.general;
import static dev.alterflow.workflows.StepStubs.local;
import static java.util.Objects.requireNonNull;

import dev.alterflow.api.JobState;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Functions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs the steps of one job. Before each try of a step it asks for admission, which is where a job
 * waits for earlier jobs, for a slot or for the end of a pause, and where it learns of a cancel.
 */
final class AdmittedSteps {
  /** Keeps the history of a month-long job short, and its replay quick. */
  static final int MAX_HISTORY_EVENTS = 500;

  /** A bug must not make a job spin, and a node that has the fix should soon get to try. */
  private static final Duration MAX_DELAY_AFTER_BUG = Duration.ofMinutes(10);

  /** No step of the change is left to run. */
  static final class JobStopped extends RuntimeException {}

  private final JobRef job;
  private Duration delayAfterBug = Duration.ofSeconds(1);
  private boolean cancelled;
  private boolean woken;
  private boolean interrupted;
  private boolean applyIsAdmitted;

  AdmittedSteps(JobRef job, boolean cancelled) {
    this.job = job;
    this.cancelled = cancelled;
  }

  /** Cancelling the workflow cancels the job, which still has to clean up and free its claims. */
  JobState despiteCancellation(Supplier<JobState> work) {
    CancellationScope.current()
        .getCancellationRequest()
        .thenApply(
            reason -> {
              cancelled = true;
              interrupt();
              return reason;
            });
    List<JobState> result = new ArrayList<>();
    Workflow.newDetachedCancellationScope(() -> result.add(work.get())).run();
    return result.get(0);
  }

  boolean workflowWasCancelled() {
    return cancelled;
  }

  void wake() {
    woken = true;
  }

  void interrupt() {
    woken = true;
    interrupted = true;
  }

  /** Waits for that time, or until the workflow is woken. */
  void sleep(Duration time) {
    if (!time.isZero()) {
      Workflow.await(time, () -> woken);
    }
  }

  Route plan() {
    GeneralSteps planner = general("Choose the method");
    return untilDone(
        () -> {
          Decision decision = admit(Step.PLAN);
          applyIsAdmitted = decision.kind() == Decision.Kind.SKIP_AND_APPLY;
          return decision.kind() == Decision.Kind.RUN
              ? interruptibly(() -> Async.function(planner::plan, job))
              : requireNonNull(decision.route());
        });
  }

  /** Runs the step to its end. Returns false if the job does not need it. */
  boolean run(Step step, Functions.Proc1<JobRef> activity) {
    return untilDone(
        () -> {
          if (applyIsAdmitted) {
            applyIsAdmitted = false;
          } else if (admit(step).kind() == Decision.Kind.SKIP) {
            return false;
          }
          interruptibly(() -> Async.procedure(activity, job));
          return true;
        });
  }

  void rollBack() {
    run(Step.ROLL_BACK, general("Remove what the job made")::rollBack);
  }

  JobState publish() {
    JobState state = untilDone(() -> local("Move the job to history").publish(job));
    if (!state.isFinal()) {
      startOver(); // The metadata has lost the commit that ended the last step.
    }
    JobAttributes.showState(state);
    return state;
  }

  /** Returns once the step is to be run or skipped. */
  private Decision admit(Step step) {
    while (true) {
      keepHistoryShort();
      // Admission reads all that the signals so far were sent for.
      woken = false;
      interrupted = false;
      Decision decision = local("May it run " + step.label() + "?").admit(job, step, cancelled);
      // Each change costs Temporal a write, so the moment that planning takes is not shown.
      if (step != Step.PLAN || decision.kind() == Decision.Kind.WAIT) {
        JobAttributes.showState(decision.state());
      }
      if (decision.kind() == Decision.Kind.START_OVER) {
        startOver();
      }
      if (decision.kind() == Decision.Kind.STOP) {
        throw new JobStopped();
      }
      if (decision.kind() != Decision.Kind.WAIT) {
        Workflow.setCurrentDetails("Step: " + step.label());
        return decision;
      }
      Workflow.setCurrentDetails("Waiting: " + decision.reason());
      Workflow.await(() -> woken);
    }
  }

  /** A job never gives a step up by itself, as it holds claims and may have tables to remove. */
  private <T> T untilDone(Supplier<T> attempt) {
    while (true) {
      try {
        return attempt.get();
      } catch (CanceledFailure interruption) {
        // Admission says what the interruption was for.
      } catch (ActivityFailure failure) {
        if (failure.getCause() instanceof ApplicationFailure cause) {
          Workflow.setCurrentDetails("Waiting: " + cause.getOriginalMessage());
          Duration delay = Postponement.delay(cause).orElseGet(this::nextDelayAfterBug);
          sleep(delay);
          woken = false;
          keepHistoryShort();
        }
      }
    }
  }

  private void keepHistoryShort() {
    if (Workflow.getInfo().getHistoryLength() > MAX_HISTORY_EVENTS) {
      startOver();
    }
  }

  /** Does not return. The new run skips the steps that the job is past. */
  private void startOver() {
    Workflow.continueAsNew(job, cancelled);
  }

  private Duration nextDelayAfterBug() {
    delayAfterBug = Collections.min(List.of(delayAfterBug.multipliedBy(2), MAX_DELAY_AFTER_BUG));
    return delayAfterBug;
  }

  private <T> T interruptibly(Supplier<Promise<T>> start) {
    List<Promise<T>> started = new ArrayList<>();
    CancellationScope scope = Workflow.newCancellationScope(() -> started.add(start.get()));
    scope.run();
    Promise<T> result = started.get(0);
    Workflow.await(() -> result.isCompleted() || interrupted);
    if (!result.isCompleted()) {
      scope.cancel();
    }
    return result.get();
  }
}
