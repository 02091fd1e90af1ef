package dev.alterflow.api;

/** Every stable error code. Replies carry codes as text, so a client survives new ones. */
public enum ErrorCode {
  INVALID_REQUEST(400),
  SYNTAX_ERROR(400),
  NOT_DDL(400),
  PROTECTED_OBJECT(400),
  TOO_LARGE(413),
  UNKNOWN_TARGET(404),
  JOB_NOT_FOUND(404),
  ROLLOUT_NOT_FOUND(404),
  /** No such route. */
  NOT_FOUND(404),
  ILLEGAL_STATE(409),
  KEY_REUSED(409),
  NOT_REVERTIBLE(409),
  /** The target's address leads to a server that lacks the target's mark. */
  WRONG_SERVER(409),
  UNAUTHENTICATED(401),
  FORBIDDEN(403),
  UNAVAILABLE(503),

  MYSQL_ERROR(400),
  DUPLICATE_ROWS(400),
  DATA_DOES_NOT_FIT(400),
  UNSUPPORTED_TABLE(400),
  UNSUPPORTED_SERVER(400),
  OUTSIDE_CHANGE(400),
  VERIFICATION_FAILED(400),
  LOCK_TIMEOUT(400),
  DEPENDENCY_FAILED(400),
  /** A rollout was paused because more members failed than its maxFailures allows. */
  TOO_MANY_FAILURES(400),
  /** The window closed during a build in place. A job has this only while it is planned again. */
  WINDOW_CLOSED(400),
  /** A paused job's statement may or may not have run, and only the operator can tell. */
  OUTCOME_UNKNOWN(400),
  /** A job was paused because the metadata went back in time, and it may be unwanted by now. */
  METADATA_RESTORED(400),
  INTERNAL(500);

  private final int httpStatus;

  ErrorCode(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  public int httpStatus() {
    return httpStatus;
  }
}
