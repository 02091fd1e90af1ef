package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.copy.ShadowCopy;
import dev.alterflow.activities.jobs.JobSystem;
import dev.alterflow.activities.jobs.schedule.Admission;
import dev.alterflow.api.JobState;
import dev.alterflow.workflows.Decision;
import dev.alterflow.workflows.GeneralSteps;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.ReorgSteps;
import dev.alterflow.workflows.Route;
import dev.alterflow.workflows.Step;

/** The activities of a job. Each hands over to the class that does that step. */
public final class JobActivities implements GeneralSteps, ReorgSteps {
  private final StepRunner runner;
  private final FaultPoints faults;
  private final Admission admission;
  private final PublishStep publishing;
  private final ChangeSteps change;
  private final RollBackStep rollingBack;

  public JobActivities(StepRunner runner, JobSystem system, FaultPoints faults) {
    this.runner = runner;
    this.faults = faults;
    admission = new Admission(system.store(), system.scheduler(), system.timings());
    publishing = new PublishStep(system.store(), system.scheduler(), system.notifier(), faults);
    change = new ChangeSteps(publishing);
    rollingBack = new RollBackStep(publishing);
  }

  @Override
  public Decision admit(JobRef job, Step step, boolean cancel) {
    return runner.onMetadata(
        job,
        "admit",
        () -> {
          faults.reach(job.id(), "admit:before-commit");
          Decision decision = admission.admit(job, step, cancel);
          faults.reach(job.id(), "admit:after-commit");
          return decision;
        });
  }

  @Override
  public Route plan(JobRef job) {
    return runner.call(job, Step.PLAN, PlanStep::plan);
  }

  @Override
  public void apply(JobRef job) {
    runner.run(job, Step.APPLY, change::apply);
  }

  @Override
  public void rebuild(JobRef job) {
    runner.run(job, Step.REBUILD, change::apply);
  }

  @Override
  public void prepare(JobRef job) {
    runner.run(job, Step.PREPARE, run -> change.copy(run, ShadowCopy::prepare));
  }

  @Override
  public void backfill(JobRef job) {
    runner.run(job, Step.BACKFILL, run -> change.copy(run, ShadowCopy::backfill));
  }

  @Override
  public void buildIndexes(JobRef job) {
    runner.run(job, Step.BUILD_INDEXES, run -> change.copy(run, ShadowCopy::buildIndexes));
  }

  @Override
  public void verify(JobRef job) {
    runner.run(job, Step.VERIFY, run -> change.copy(run, ShadowCopy::verify));
  }

  @Override
  public void removeBridge(JobRef job) {
    runner.run(job, Step.REMOVE_BRIDGE, run -> change.copy(run, ShadowCopy::removeBridge));
  }

  @Override
  public void follow(JobRef job) {
    runner.run(job, Step.FOLLOW, run -> change.copy(run, ShadowCopy::follow));
  }

  @Override
  public void cutOver(JobRef job) {
    runner.run(job, Step.CUT_OVER, run -> change.copy(run, ShadowCopy::cutOver));
  }

  @Override
  public void rollBack(JobRef job) {
    runner.run(job, Step.ROLL_BACK, rollingBack::rollBack);
  }

  @Override
  public JobState publish(JobRef job) {
    return runner.onMetadata(job, Step.PUBLISH.label(), () -> publishing.publish(job));
  }
}
