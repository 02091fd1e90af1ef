package dev.alterflow.api;

/** Something that did not stop a job, but that its owner should know. See {@link WarningCode}. */
public record Warning(String code, String message) {
  public static Warning of(WarningCode code, String message) {
    return new Warning(code.name(), message);
  }

  public boolean is(WarningCode other) {
    return code.equals(other.name());
  }
}
