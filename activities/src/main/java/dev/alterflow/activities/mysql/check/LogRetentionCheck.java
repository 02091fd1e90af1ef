package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import java.time.Duration;
import java.util.Optional;

/** A copy whose place in the log is purged starts again, and a revert becomes impossible. */
final class LogRetentionCheck {
  private static final String NAME = "log_retention";

  /** Enough for a copy to outlast a deployment or a short outage. */
  private static final Duration LEAST = Duration.ofHours(1);

  /** A cautious guess for a copy without a rate limit, on a busy server. */
  private static final long ROWS_PER_SECOND = 10_000;

  private LogRetentionCheck() {}

  static TargetCheck run(ServerState server, Duration revertibleFor) {
    Optional<Duration> kept = retention(server.variables());
    if (kept.isEmpty()) {
      return Finding.passed(NAME, "The server does not purge its binary log by age");
    }
    long needed = Math.max(LEAST.toSeconds(), revertibleFor.toSeconds());
    String message = "The binary log is kept for " + kept.get().toSeconds() + " s";
    return kept.get().toSeconds() >= needed
        ? Finding.passed(NAME, message)
        : Finding.failed(
            NAME,
            message + ", but resuming or reverting a copy can need " + needed + " s",
            fix(server.variables(), needed));
  }

  static Optional<Warning> warning(Variables variables, long rows, long maxRowsPerSecond) {
    long rate =
        maxRowsPerSecond > 0 ? Math.min(maxRowsPerSecond, ROWS_PER_SECOND) : ROWS_PER_SECOND;
    // Building the indexes and verifying take about as long again as an unlimited backfill.
    long seconds = rows / rate + rows / ROWS_PER_SECOND;
    return retention(variables)
        .filter(kept -> kept.toSeconds() < seconds)
        .map(
            kept ->
                new Warning(
                    "LOG_RETENTION",
                    ("The binary log is kept for %d s, and this copy may take %d s. If it is held up"
                            + " for longer than the log is kept, it starts again. Run: %s")
                        .formatted(kept.toSeconds(), seconds, fix(variables, 2 * seconds))));
  }

  private static Optional<Duration> retention(Variables variables) {
    long seconds = variables.number("binlog_expire_logs_seconds");
    Duration kept =
        seconds > 0
            ? Duration.ofSeconds(seconds)
            : Duration.ofDays(variables.number("expire_logs_days"));
    return kept.isZero() || variables.text("binlog_expire_logs_auto_purge").equals("OFF")
        ? Optional.empty()
        : Optional.of(kept);
  }

  /** MySQL 8.0 refuses the new variable while the old one is set. */
  private static String fix(Variables variables, long seconds) {
    return (variables.number("expire_logs_days") > 0 ? "SET PERSIST expire_logs_days = 0; " : "")
        + "SET PERSIST binlog_expire_logs_seconds = "
        + seconds;
  }
}
