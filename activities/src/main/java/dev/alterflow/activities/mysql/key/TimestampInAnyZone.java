package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares a TIMESTAMP column with an instant in a session whose zone is not UTC. There MySQL
 * compares local times, and the hour that the clocks repeat holds each of them twice. So the
 * comparison is made on seconds since 1970, and local times on either side let it use the index.
 */
final class TimestampInAnyZone {
  private TimestampInAnyZone() {}

  /** The literal is the instant in UTC, as {@link Literals#date} spells it. */
  static String compare(String name, String operator, String literal) {
    List<String> terms = new ArrayList<>();
    terms.add(
        "UNIX_TIMESTAMP(%s) %s TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', %s) * 0.000001"
            .formatted(name, operator, literal));
    if (!operator.startsWith("<")) {
      terms.add(name + " >= LEAST(" + localTimes(literal) + ")");
    }
    if (!operator.startsWith(">")) {
      terms.add(name + " <= GREATEST(" + localTimes(literal) + ")");
    }
    return "(" + String.join(" AND ", terms) + ")";
  }

  /** The instant under the offsets of a day before and after. They differ only near a change. */
  private static String localTimes(String literal) {
    return IntStream.of(-1, 0, 1)
        .mapToObj(
            days ->
                "CONVERT_TZ(%s + INTERVAL %d HOUR, '+00:00', @@time_zone) - INTERVAL %2$d HOUR"
                    .formatted(literal, 24 * days))
        .collect(joining(", "));
  }
}
