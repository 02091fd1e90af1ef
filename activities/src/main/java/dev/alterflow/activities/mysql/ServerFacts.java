package dev.alterflow.activities.mysql;

import static com.google.common.base.Preconditions.checkState;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server says of itself.
 *
 * @param version as in version comments: 80402 for 8.4.2
 * @param foldsNames whether names of schemas and tables compare without regard to case
 */
public record ServerFacts(
    String uuid, int version, boolean foldsNames, String sqlMode, String timeZone) {
  private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

  public static ServerFacts read(TargetSession session) {
    Row row =
        session.one(
            "SELECT @@server_uuid, @@version, @@lower_case_table_names, @@global.sql_mode, @@global.time_zone");
    return new ServerFacts(
        row.text(0), versionOf(row.text(1)), row.number(2) != 0, row.text(3), row.text(4));
  }

  /** Returns 80402 for "8.4.2-log". */
  public static int versionOf(String text) {
    Matcher parts = VERSION.matcher(text);
    checkState(parts.lookingAt(), "Cannot read MySQL version %s", text);
    int version = 0;
    for (int part = 1; part <= 3; part++) {
      version = version * 100 + Integer.parseInt(parts.group(part));
    }
    return version;
  }
}
