package dev.alterflow.workflows;

import io.temporal.activity.ActivityInterface;

/** The activities of the reorg queue. They keep the same rules as {@link GeneralSteps}. */
@ActivityInterface
public interface ReorgSteps {
  /** Runs a statement that reads rows. */
  void rebuild(JobRef job);

  void prepare(JobRef job);

  void backfill(JobRef job);

  void buildIndexes(JobRef job);

  void verify(JobRef job);

  /** Takes the triggers of a stopped cut-over off the table, even while the job is to pause. */
  void removeBridge(JobRef job);

  void follow(JobRef job);

  void cutOver(JobRef job);
}
