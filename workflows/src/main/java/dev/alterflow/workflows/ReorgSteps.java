package dev.alterflow.workflows;

import io.temporal.activity.ActivityInterface;

/** The steps on the reorg queue. Each is safe to run twice, and heartbeats. */
@ActivityInterface
public interface ReorgSteps {
  /** Runs a native statement that reads rows. */
  Outcome rebuild(Turn turn);

  Outcome prepare(Turn turn);

  Outcome backfill(Turn turn);

  Outcome buildIndexes(Turn turn);

  Outcome verify(Turn turn);

  Outcome follow(Turn turn);

  Outcome cutOver(Turn turn);
}
