package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Optional;

/** A job's time zone, as the target understands it. */
record Zone(String name, boolean fixed, boolean utc) {
  private static final String UTC = "'" + SessionSettings.UTC + "'";

  /** Samples the offset all through the range of TIMESTAMP, as only the server knows SYSTEM. */
  private static final String OFFSETS =
      "WITH RECURSIVE days (day) AS (SELECT TIMESTAMP'1970-01-03 12:00:00' UNION ALL"
          + " SELECT day + INTERVAL 26 DAY FROM days WHERE day < TIMESTAMP'2037-12-01 00:00:00')"
          + " SELECT /*+ SET_VAR(cte_max_recursion_depth = 1000) */ DISTINCT"
          + " TIMESTAMPDIFF(SECOND, day, CONVERT_TZ(day, '+00:00', %s)) FROM days";

  static Zone read(TargetSession session, String name) {
    if (name.equals(SessionSettings.UTC)) {
      return new Zone(name, true, true);
    }
    List<Row> offsets = session.query(OFFSETS.formatted(Quote.text(name)));
    if (offsets.get(0).textOrNull(0) == null) {
      // CONVERT_TZ would turn every value into NULL, with no error.
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot use time zone %s: the server does not know it. Load its time zone tables, or give timeZone as an offset"
              .formatted(name));
    }
    boolean fixed = offsets.size() == 1;
    return new Zone(name, fixed, fixed && offsets.get(0).number(0) == 0);
  }

  /** Returns the local time of a UTC time. */
  String local(String value) {
    return "CONVERT_TZ(%s, %s, %s)".formatted(value, UTC, Quote.text(name));
  }

  /** Returns what makes a session in UTC convert a value as one in this zone would, if anything. */
  Optional<String> conversion(ColumnPair pair, String value, SqlMode mode) {
    if (pair.is(TypeFamily.DATE, TypeFamily.TIMESTAMP)) {
      return Optional.of(toInstant(value, pair.to().fractionalDigits(), mode));
    }
    return switch (TypeFamily.of(pair.to())) {
      case DATE, STRING, BLOB ->
          // CONVERT_TZ makes NULL of a zero date.
          Optional.of(
              "IF(%1$s + 0 = 0, CONCAT(%1$s), CONCAT(%2$s))".formatted(value, local(value)));
      default -> Optional.empty();
    };
  }

  /**
   * CONVERT_TZ silently moves a time of the skipped hour, and leaves one outside its range as it
   * is. Neither survives the way back, and then text that no TIMESTAMP takes raises ALTER's error.
   */
  private String toInstant(String value, int digits, SqlMode mode) {
    // ALTER rounds first, which can carry a time over a change of the clocks.
    String rounded = "CAST(%s AS DATETIME(%d))".formatted(value, digits);
    String instant = "CONVERT_TZ(%s, %s, %s)".formatted(rounded, Quote.text(name), UTC);
    String otherwise =
        mode.strict()
            ? "CONCAT(%s, %s)".formatted(value, Quote.text(" does not exist in zone " + name))
            : "IF(YEAR(%s) BETWEEN 1970 AND 2037 AND %s >= TIMESTAMP'1970-01-02 00:00:00', CONCAT(%s), '0000-00-00')"
                .formatted(value, value, instant);
    // CONVERT_TZ would make NULL of a zero date, and carry the 31st of February over into March.
    String noDate = "COALESCE(%1$s + 0, 0) = 0 OR DAY(%1$s) > DAY(LAST_DAY(%1$s))".formatted(value);
    return "CASE WHEN %s THEN CONCAT(%s) WHEN %s = %s THEN CONCAT(%s) ELSE %s END"
        .formatted(noDate, value, local(instant), rounded, instant, otherwise);
  }
}
