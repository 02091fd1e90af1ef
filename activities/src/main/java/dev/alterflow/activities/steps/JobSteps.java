package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.copy.CopySteps;
import dev.alterflow.activities.change.statement.NativeStep;
import dev.alterflow.activities.jobs.schedule.Admission;
import dev.alterflow.workflows.GeneralSteps;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.ReorgSteps;
import dev.alterflow.workflows.Step;
import dev.alterflow.workflows.Turn;

/** The activities of a job. Each hands over to the class that does that step. */
public final class JobSteps implements GeneralSteps, ReorgSteps {
  private final StepRunner runner;
  private final FaultPoints faults;
  private final Admission admission;
  private final Publication publication;

  public JobSteps(Services services, StepRunner runner) {
    this.runner = runner;
    faults = services.faults();
    admission = new Admission(services.store(), services.scheduler(), services.timings());
    publication = new Publication(services);
  }

  @Override
  public Outcome admit(Turn turn, Step next, boolean cancel) {
    return runner.runBare(
        turn,
        Step.ADMIT,
        () -> {
          faults.reach(turn.jobId(), "admit:before-commit");
          Outcome outcome = admission.admit(turn.jobId(), next, cancel);
          faults.reach(turn.jobId(), "admit:after-commit");
          return outcome;
        });
  }

  @Override
  public Outcome plan(Turn turn) {
    return runner.run(turn, Step.PLAN, Planning::plan);
  }

  @Override
  public Outcome apply(Turn turn) {
    return runner.run(
        turn,
        Step.APPLY,
        attempt -> {
          Method method = attempt.job().method();
          // After a lost outcome the job may have a new plan, which needs a reorg worker.
          return method != null && method.readsRows()
              ? Outcome.of(Outcome.Kind.PLAN_AGAIN)
              : NativeStep.apply(attempt);
        });
  }

  @Override
  public Outcome rebuild(Turn turn) {
    return runner.run(turn, Step.APPLY, NativeStep::apply);
  }

  @Override
  public Outcome prepare(Turn turn) {
    return runner.run(turn, Step.PREPARE, CopySteps::prepare);
  }

  @Override
  public Outcome backfill(Turn turn) {
    return runner.run(turn, Step.BACKFILL, CopySteps::backfill);
  }

  @Override
  public Outcome buildIndexes(Turn turn) {
    return runner.run(turn, Step.BUILD_INDEXES, CopySteps::buildIndexes);
  }

  @Override
  public Outcome verify(Turn turn) {
    return runner.run(turn, Step.VERIFY, CopySteps::verify);
  }

  @Override
  public Outcome follow(Turn turn) {
    return runner.run(turn, Step.FOLLOW, CopySteps::follow);
  }

  @Override
  public Outcome cutOver(Turn turn) {
    return runner.run(turn, Step.CUT_OVER, CopySteps::cutOver);
  }

  @Override
  public Outcome rollBack(Turn turn) {
    return runner.run(turn, Step.ROLL_BACK, RollBack::rollBack);
  }

  @Override
  public Outcome publish(Turn turn, boolean applied) {
    return runner.run(turn, Step.PUBLISH, attempt -> publication.publish(attempt, applied));
  }
}
