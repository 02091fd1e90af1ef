package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** A refusal or a failure with a stable code. */
public class AlterflowException extends RuntimeException {
  private final Problem problem;

  public AlterflowException(Problem problem, @Nullable Throwable cause) {
    super(problem.message(), cause);
    this.problem = problem;
  }

  public AlterflowException(ErrorCode code, String message) {
    this(Problem.of(code, message), null);
  }

  public AlterflowException(ErrorCode code, String message, Throwable cause) {
    this(Problem.of(code, message), cause);
  }

  public Problem problem() {
    return problem;
  }

  public boolean is(ErrorCode code) {
    return problem.is(code);
  }
}
