package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** Why a request was refused or a job ended badly. The code is one of {@link ErrorCode}. */
public record Problem(String code, String message, @Nullable Integer mysqlErrno) {
  public static Problem of(ErrorCode code, String message) {
    return new Problem(code.name(), message, null);
  }

  public boolean is(ErrorCode other) {
    return code.equals(other.name());
  }
}
