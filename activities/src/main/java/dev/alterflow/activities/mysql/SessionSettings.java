package dev.alterflow.activities.mysql;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The session in which a user's statement has its meaning.
 *
 * @param characterSet what a script set as character_set_client; null for utf8mb4
 * @param collation what a script set as collation_connection; null for the character set's own
 * @param variables the other session variables that a script set, as SQL literals, in that order
 */
public record SessionSettings(
    String sqlMode,
    String timeZone,
    boolean foreignKeyChecks,
    @Nullable String characterSet,
    @Nullable String collation,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> variables) {
  public static final String UTC = "+00:00";

  /** The variables are absent from the JSON of a job that sets none. */
  public SessionSettings {
    variables = variables == null ? Map.of() : ImmutableMap.copyOf(variables);
  }

  public SessionSettings(
      String sqlMode,
      String timeZone,
      boolean foreignKeyChecks,
      @Nullable String characterSet,
      @Nullable String collation) {
    this(sqlMode, timeZone, foreignKeyChecks, characterSet, collation, Map.of());
  }

  public SessionSettings withTimeZone(String zone) {
    return new SessionSettings(sqlMode, zone, foreignKeyChecks, characterSet, collation, variables);
  }

  public SessionSettings withVariables(Map<String, String> others) {
    return new SessionSettings(
        sqlMode, timeZone, foreignKeyChecks, characterSet, collation, others);
  }

  public SessionSettings withoutForeignKeyChecks() {
    return new SessionSettings(sqlMode, timeZone, false, characterSet, collation);
  }
}
