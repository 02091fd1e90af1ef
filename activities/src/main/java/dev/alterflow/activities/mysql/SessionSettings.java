package dev.alterflow.activities.mysql;

import org.jspecify.annotations.Nullable;

/**
 * The session in which a user's statement has its meaning.
 *
 * @param characterSet what a script set as character_set_client; null for utf8mb4
 * @param collation what a script set as collation_connection; null for the character set's own
 */
public record SessionSettings(
    String sqlMode,
    String timeZone,
    boolean foreignKeyChecks,
    @Nullable String characterSet,
    @Nullable String collation) {
  public static final String UTC = "+00:00";

  public SessionSettings withTimeZone(String zone) {
    return new SessionSettings(sqlMode, zone, foreignKeyChecks, characterSet, collation);
  }
}
