package dev.alterflow.server.cli;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how long a command watches its jobs. */
class WatchFlags {
  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      order = 12,
      description = "Stop watching after 90s, 10m or 1h30m, with status 4. The jobs go on.")
  @Nullable Duration timeout;

  @Option(
      names = "--until-done",
      order = 13,
      description = "Keep watching while a job is ready, so that status 0 means done.")
  boolean untilDone;

  /** The flags of a command that starts work, and so need not watch it at all. */
  static final class Detachable extends WatchFlags {
    @Option(names = "--detach", order = 11, description = "Return once the work is accepted.")
    boolean detach;
  }
}
