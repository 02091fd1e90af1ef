package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Why a request was refused or a job ended badly. The code is one of {@link ErrorCode}.
 *
 * @param mysqlMessage what MySQL's own ALTER says about a row for which {@code message} says more
 */
public record Problem(
    String code,
    String message,
    @Nullable Integer mysqlErrno,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String mysqlMessage) {
  public Problem(String code, String message, @Nullable Integer mysqlErrno) {
    this(code, message, mysqlErrno, null);
  }

  public static Problem of(ErrorCode code, String message) {
    return new Problem(code.name(), message, null);
  }

  public boolean is(ErrorCode other) {
    return code.equals(other.name());
  }
}
