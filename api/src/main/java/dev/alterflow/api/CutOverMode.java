package dev.alterflow.api;

/** Whether a change takes effect as soon as it can, or waits in state ready for a request. */
public enum CutOverMode implements WireName {
  AUTO,
  MANUAL
}
