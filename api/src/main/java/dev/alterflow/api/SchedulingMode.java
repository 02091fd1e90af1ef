package dev.alterflow.api;

/** How a target orders its jobs. */
public enum SchedulingMode implements WireName {
  CONCURRENT,
  QUEUE
}
