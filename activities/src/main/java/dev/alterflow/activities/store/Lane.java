package dev.alterflow.activities.store;

import dev.alterflow.api.WireName;

/** The two queues: for work whose time grows with a table, and for the rest. */
public enum Lane implements WireName {
  GENERAL,
  REORG
}
