package dev.alterflow.api;

/** Whether a finished copy is swapped in at once or on request. */
public enum CutOverMode implements WireName {
  AUTO,
  MANUAL
}
