package dev.alterflow.activities.change;

import dev.alterflow.api.WireName;

/** The ways to run a statement. */
public enum Method implements WireName {
  DIRECT,
  INSTANT,
  METADATA,
  INPLACE,
  COPY,
  BLOCKING,
  BATCHED;

  /** Whether its time grows with the table, so that it belongs on the reorg queue. */
  public boolean readsRows() {
    return this == INPLACE || this == COPY || this == BLOCKING || this == BATCHED;
  }
}
