package dev.alterflow.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A script to run, or to plan, in many databases.
 *
 * @param targets names, in which {@code *} stands for any text; may be null where there is only one
 * @param databases names, in which {@code *} stands for any text
 * @param canaries how many members must succeed before the others start; 1 if null
 * @param concurrency how many members run at once; 4 if null
 * @param maxFailures how many members may fail before the rollout pauses; 0 if null
 */
public record RolloutRequest(
    @Nullable List<String> targets,
    List<String> databases,
    String sql,
    @Nullable JobOptions options,
    @Nullable Integer canaries,
    @Nullable Integer concurrency,
    @Nullable Integer maxFailures) {
  public static final int MAX_MEMBERS = 10_000;
  public static final int MAX_CONCURRENCY = 256;

  /** The metadata keeps the script once for each member. */
  public static final int MAX_SCRIPT_BYTES = 1 << 20;

  private static final int MAX_NAME_LENGTH = 255;

  public RolloutRequest {
    if (sql == null) {
      throw invalid("The request has no 'sql'");
    }
    targets = targets == null ? null : names("targets", targets);
    databases = names("databases", databases);
    requireRange("canaries", canaries, 0, MAX_MEMBERS);
    requireRange("concurrency", concurrency, 1, MAX_CONCURRENCY);
    requireRange("maxFailures", maxFailures, 0, MAX_MEMBERS);
  }

  /** Has the default options and limits. */
  public static RolloutRequest of(List<String> targets, List<String> databases, String sql) {
    return new RolloutRequest(targets, databases, sql, null, null, null, null);
  }

  public RolloutRequest withOptions(JobOptions value) {
    return new RolloutRequest(targets, databases, sql, value, canaries, concurrency, maxFailures);
  }

  public RolloutRequest withLimits(int canaries, int concurrency, int maxFailures) {
    return new RolloutRequest(targets, databases, sql, options, canaries, concurrency, maxFailures);
  }

  private static List<String> names(String field, @Nullable List<String> names) {
    if (names == null || names.isEmpty()) {
      throw invalid("'" + field + "' must list at least one name, or a pattern such as tenant_*");
    }
    if (names.stream()
        .anyMatch(name -> name == null || name.isEmpty() || name.length() > MAX_NAME_LENGTH)) {
      throw invalid(
          "Each name in '" + field + "' must have 1 to " + MAX_NAME_LENGTH + " characters");
    }
    return List.copyOf(names);
  }

  private static void requireRange(String field, @Nullable Integer value, int least, int most) {
    if (value != null && (value < least || value > most)) {
      throw invalid("'" + field + "' must be from " + least + " to " + most + ", not " + value);
    }
  }

  private static AlterflowException invalid(String message) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, message);
  }
}
