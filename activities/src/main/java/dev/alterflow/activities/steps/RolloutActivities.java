package dev.alterflow.activities.steps;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.workflows.RolloutRef;
import dev.alterflow.workflows.RolloutSteps;
import io.temporal.activity.Activity;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;

/** The activity of a rollout. */
public final class RolloutActivities implements RolloutSteps {
  /** Ends the activity before its time is up. */
  private static final class CalledOff extends RuntimeException {}

  private final Rollouts rollouts;
  private volatile boolean stopping;

  public RolloutActivities(Rollouts rollouts) {
    this.rollouts = rollouts;
  }

  @Override
  public Next advance(RolloutRef rollout) {
    Heartbeat heartbeat = new Heartbeat(Activity.getExecutionContext());
    try {
      return rollouts.advance(
          rollout,
          () -> {
            heartbeat.run();
            if (stopping || heartbeat.calledOff()) {
              throw new CalledOff();
            }
          });
    } catch (CalledOff e) {
      return Next.GO_ON;
    } catch (AlterflowException e) {
      // The message may quote a value, which must not reach the workflow's history.
      throw ApplicationFailure.newBuilder()
          .setType(e.problem().code())
          .setMessage("Cannot read or change the rollout's rows for now")
          .setCategory(ApplicationErrorCategory.BENIGN)
          .build();
    }
  }

  /** Makes the running activities return, so that another node can go on with them. */
  public void handOver() {
    stopping = true;
  }
}
