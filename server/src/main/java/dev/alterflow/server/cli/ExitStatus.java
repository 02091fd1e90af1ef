package dev.alterflow.server.cli;

/** The exit status of a command. */
enum ExitStatus {
  DONE(0),
  FAILED(1),
  REFUSED(2),
  UNREACHABLE(3),
  STILL_GOING(4);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  int code() {
    return code;
  }
}
