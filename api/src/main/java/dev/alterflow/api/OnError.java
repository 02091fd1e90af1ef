package dev.alterflow.api;

/** What a copy does on meeting rows that do not fit. */
public enum OnError implements WireName {
  FAIL,
  PAUSE
}
