package dev.alterflow.activities.mysql;

import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.Map;

/**
 * A target as configured.
 *
 * @param replicas by name
 * @param hideKeptTables whether kept tables move out of the application's schema
 */
public record TargetSettings(
    String name,
    Login login,
    Map<String, Login> replicas,
    int maxReorgJobs,
    Limits throttle,
    Duration retention,
    boolean hideKeptTables,
    JobOptions defaults) {
  /** Above any of these a copy waits. Zero turns a limit off. */
  public record Limits(Duration maxReplicaLag, int maxThreadsRunning, long maxHistoryLength) {
    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(5), 50, 1_000_000);
  }

  public static TargetSettings withDefaults(String name, Login login) {
    return new TargetSettings(
        name, login, Map.of(), 2, Limits.DEFAULT, Duration.ofHours(24), false, JobOptions.NONE);
  }
}
