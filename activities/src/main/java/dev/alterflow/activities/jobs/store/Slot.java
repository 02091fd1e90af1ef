package dev.alterflow.activities.jobs.store;

import dev.alterflow.api.WireName;

/** Whether a job holds one of its target's {@code maxReorgJobs} slots, or waits for one. */
public enum Slot implements WireName {
  NONE,
  WANTED,
  HELD
}
