package dev.alterflow.activities.jobs.store;

import dev.alterflow.api.WireName;

/** A job's standing with its target's reorg slots. */
public enum Slot implements WireName {
  NONE,
  WANTED,
  HELD
}
