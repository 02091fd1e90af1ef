package dev.alterflow.activities.jobs.store;

import dev.alterflow.api.WireName;

/** The two queues: for work whose time grows with a table, and for the rest. */
public enum JobQueue implements WireName {
  GENERAL,
  REORG
}
