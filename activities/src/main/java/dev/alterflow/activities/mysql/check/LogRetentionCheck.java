package dev.alterflow.activities.mysql.check;

import com.google.common.math.LongMath;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Optional;

/** A copy whose place in the log is purged starts again, and a revert becomes impossible. */
final class LogRetentionCheck {
  private static final String NAME = "log_retention";

  /** Enough for a copy to outlast a deployment or a short outage. */
  private static final Duration MINIMUM = Duration.ofHours(1);

  /** RDS for MySQL accepts no more. */
  private static final Duration RDS_MAXIMUM = Duration.ofDays(7);

  /** A cautious guess for a copy without a rate limit, on a busy server. */
  private static final long ROWS_PER_SECOND = 10_000;

  private LogRetentionCheck() {}

  static TargetCheck run(ServerState server, Duration revertibleFor) {
    Variables variables = server.variables();
    long needed = Math.max(MINIMUM.toSeconds(), revertibleFor.toSeconds());
    Optional<Duration> kept = retention(server.session(), variables);
    if (kept.isEmpty()) {
      return variables.isRds()
          ? Finding.failed(
              NAME,
              "The account cannot read how long RDS keeps the binary log",
              "GRANT SELECT ON mysql.rds_configuration TO " + server.privileges().account())
          : Finding.passed(NAME, "The server does not purge its binary log by age");
    }
    String message = describe(kept.get());
    if (kept.get().toSeconds() >= needed) {
      return Finding.passed(NAME, message);
    }
    message += ", but resuming or reverting a copy can need " + needed + " s";
    return variables.isRds() && kept.get().equals(RDS_MAXIMUM)
        ? Finding.failed(NAME, message + "; lower the target's retention", null)
        : Finding.failed(NAME, message, fix(variables, needed));
  }

  static Optional<Warning> warning(
      TargetSession session, Variables variables, long rows, long maxRowsPerSecond) {
    long rate =
        maxRowsPerSecond > 0 ? Math.min(maxRowsPerSecond, ROWS_PER_SECOND) : ROWS_PER_SECOND;
    // Building the indexes and verifying take about as long again as an unlimited backfill.
    long seconds = rows / rate + rows / ROWS_PER_SECOND;
    return retention(session, variables)
        .filter(kept -> kept.toSeconds() < seconds)
        .map(
            kept ->
                Warning.of(
                    WarningCode.LOG_RETENTION,
                    ("%s, and this copy may take %d s. If it is held up for longer than the log is kept,"
                            + " it starts again. Run: %s")
                        .formatted(describe(kept), seconds, fix(variables, 2 * seconds))));
  }

  /** Returns nothing if the log is kept for ever, or on RDS if the account cannot tell. */
  private static Optional<Duration> retention(TargetSession session, Variables variables) {
    if (variables.isRds()) {
      // RDS purges the log itself, whatever MySQL's variables say. NULL means as soon as it can.
      return session
          .queryIfPermitted(
              "SELECT MAX(value) FROM mysql.rds_configuration WHERE name = 'binlog retention hours'")
          .map(rows -> Duration.ofHours(rows.get(0).number(0)));
    }
    long seconds = variables.number("binlog_expire_logs_seconds");
    Duration kept =
        seconds > 0
            ? Duration.ofSeconds(seconds)
            : Duration.ofDays(variables.number("expire_logs_days"));
    return kept.isZero() || variables.text("binlog_expire_logs_auto_purge").equals("OFF")
        ? Optional.empty()
        : Optional.of(kept);
  }

  private static String describe(Duration kept) {
    return kept.isZero()
        ? "RDS purges the binary log as soon as it can"
        : "The binary log is kept for " + kept.toSeconds() + " s";
  }

  private static String fix(Variables variables, long seconds) {
    if (variables.isRds()) {
      long hours = LongMath.divide(seconds, 3600, RoundingMode.CEILING);
      return "CALL mysql.rds_set_configuration('binlog retention hours', %d)"
          .formatted(Math.min(hours, RDS_MAXIMUM.toHours()));
    }
    // MySQL 8.0 refuses the new variable while the old one is set.
    return (variables.number("expire_logs_days") > 0 ? "SET PERSIST expire_logs_days = 0; " : "")
        + "SET PERSIST binlog_expire_logs_seconds = "
        + seconds;
  }
}
