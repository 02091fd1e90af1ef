package dev.alterflow.api;

/** How an ALTER TABLE may be run. */
public enum Strategy implements WireName {
  AUTO,
  COPY,
  NATIVE
}
