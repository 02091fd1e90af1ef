package dev.alterflow.server.access;

import dev.alterflow.api.WireName;

/** What a token may do. Each role includes the ones before it. */
public enum Role implements WireName {
  /** Reads. */
  VIEWER,
  /** Also plans, submits and controls jobs. */
  OPERATOR,
  /** Also purges kept tables and changes targets. */
  ADMIN;

  boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
