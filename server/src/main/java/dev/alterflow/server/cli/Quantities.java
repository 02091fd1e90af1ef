package dev.alterflow.server.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes counts, sizes and times as people do, the same in every locale. */
final class Quantities {
  private static final Pattern DURATION =
      Pattern.compile("(?:(\\d{1,4})d)?(?:(\\d{1,6})h)?(?:(\\d{1,7})m)?(?:(\\d{1,9})s?)?");
  private static final List<ChronoUnit> DURATION_UNITS =
      List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
  private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Quantities() {}

  /** Reads "90s", "10m", "1h30m" or "2d"; a bare number is seconds. */
  static Optional<Duration> parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    // "1h30" reads as minutes to a person, so it must not pass as seconds.
    if (text.isEmpty() || !parts.matches() || text.matches(".*\\D\\d+")) {
      return Optional.empty();
    }
    Duration total = Duration.ZERO;
    for (int i = 0; i < DURATION_UNITS.size(); i++) {
      if (parts.group(i + 1) != null) {
        total = total.plus(Long.parseLong(parts.group(i + 1)), DURATION_UNITS.get(i));
      }
    }
    return Optional.of(total);
  }

  static String duration(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d" + time.toHoursPart() + "h";
    }
    if (time.toHours() > 0) {
      return String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
    }
    if (time.toMinutes() > 0) {
      return String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart());
    }
    long tenths = Math.max(0, time.toMillis() / 100);
    return tenths < 100 && time.toMillisPart() != 0
        ? tenths / 10 + "." + tenths % 10 + "s"
        : tenths / 10 + "s";
  }

  static String count(long count) {
    return Long.toString(count).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
  }

  static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String bytes(long bytes) {
    double amount = (double) bytes;
    int unit = 0;
    while (amount >= 1024 && unit < SIZE_UNITS.size() - 1) {
      amount /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f " : "%.1f ", amount) + SIZE_UNITS.get(unit);
  }

  static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
