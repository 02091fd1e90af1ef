package dev.alterflow.server.config;

import com.fasterxml.jackson.annotation.JsonCreator;

/** A password, token or key. It does not show itself in a log. */
record Secret(String text) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Secret {}

  @Override
  public String toString() {
    return "(hidden)";
  }
}
