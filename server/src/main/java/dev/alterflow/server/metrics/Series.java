package dev.alterflow.server.metrics;

import java.util.Map;
import java.util.TreeMap;

/** A metric's name with its labels, which Dropwizard Metrics has no notion of. */
record Series(String name, Map<String, String> labels) {
  static final String TARGET = "target";

  /** The name under which Dropwizard's reporters and admin page show it. */
  String flatName() {
    StringBuilder flat = new StringBuilder(name);
    new TreeMap<>(labels)
        .forEach((label, value) -> flat.append('.').append(label).append('.').append(value));
    return flat.toString();
  }
}
