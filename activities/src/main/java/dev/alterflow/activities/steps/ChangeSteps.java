package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.copy.CopyTables;
import dev.alterflow.activities.change.copy.ShadowCopy;
import dev.alterflow.activities.change.data.DataChange;
import dev.alterflow.activities.change.statement.NativeChange;
import dev.alterflow.activities.change.statement.NativeRun;
import dev.alterflow.activities.change.statement.OneStep;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.workflows.Route;
import dev.alterflow.workflows.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The steps that make the change: {@code apply}, and those of a copy. */
final class ChangeSteps {
  private final PublishStep publishing;

  ChangeSteps(PublishStep publishing) {
    this.publishing = publishing;
  }

  void apply(StepRun run) {
    Plan plan = planFor(run);
    ChangeContext context = run.context();
    Effect effect = Effects.of(plan, context);
    publishing.record(
        run,
        effect instanceof DataChange rows
            ? rows.apply(Set.of(run.metadataSchema()))
            : effect instanceof OneStep change
                ? change.apply()
                : NativeRun.apply(context, plan.method(), (NativeChange) effect));
  }

  void copy(StepRun run, Function<ShadowCopy, Optional<Applied>> step) {
    CopyTables tables = (CopyTables) Effects.of(planFor(run), run.context());
    Optional<Applied> applied = step.apply(new ShadowCopy(tables));
    if (applied.isPresent()) {
      publishing.record(run, applied.get());
    } else if (run.step() != Step.FOLLOW) {
      run.update(job -> job.enter(after(run.step(), job)));
    }
  }

  /** Temporal runs a step again if its result was lost, and by then the plan may be another. */
  private static Plan planFor(StepRun run) {
    Route route = run.job().route();
    if (route == null || !route.steps().contains(run.step())) {
      throw new Stopped("a new plan");
    }
    return requireNonNull(run.job().plan());
  }

  private static Step after(Step step, OpenJob job) {
    if (step == Step.VERIFY) {
      return job.gate().isDue() ? Step.CUT_OVER : Step.FOLLOW;
    }
    List<Step> steps = Route.COPY.steps();
    return steps.get(steps.indexOf(step) + 1);
  }
}
