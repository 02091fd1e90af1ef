package dev.alterflow.server.config;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.api.JobOptions;
import io.dropwizard.util.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL primary that Alterflow changes.
 *
 * @param url a JDBC URL
 * @param user the account that runs the statements
 * @param password its password; empty by default
 * @param replicas the replicas whose lag throttles a copy
 * @param maxReorgJobs how many copies and index builds run there at once
 * @param throttle when a copy waits
 * @param retention how long a replaced or dropped table is kept
 * @param hideKeptTables whether such a table moves out of the application's schema; by default, if
 *     there is a gateway
 * @param defaults options for the jobs that do not set them
 * @param gateway a port on which MySQL clients reach this target
 */
record TargetConfiguration(
    @Nullable String url,
    @Nullable String user,
    @Nullable Secret password,
    @Nullable List<Replica> replicas,
    @Nullable Integer maxReorgJobs,
    @Nullable Throttle throttle,
    @Nullable Duration retention,
    @Nullable Boolean hideKeptTables,
    @Nullable JobOptions defaults,
    @Nullable GatewayConfiguration gateway) {
  /** Ten years: a longer time would overflow the dates that it is added to. */
  private static final int MAX_DAYS = 3650;

  /** A replica. Its user and password default to the target's. */
  record Replica(
      @Nullable String name,
      @Nullable String url,
      @Nullable String user,
      @Nullable Secret password) {
    Login login(Key key, Login primary) {
      return new Login(
          key.child("url").jdbcUrl(url),
          requireNonNullElse(user, primary.user()),
          password == null ? primary.password() : password.text());
    }
  }

  /**
   * Above any of these a copy waits. Zero turns a limit off.
   *
   * @param maxReplicaLag how far any replica may be behind
   * @param maxThreadsRunning the limit on MySQL's Threads_running
   * @param maxHistoryLength the limit on InnoDB's history list
   */
  record Throttle(
      @Nullable Duration maxReplicaLag,
      @Nullable Integer maxThreadsRunning,
      @Nullable Long maxHistoryLength) {
    TargetSettings.Limits limits(Key key) {
      TargetSettings.Limits usual = TargetSettings.Limits.DEFAULT;
      if (maxHistoryLength != null && maxHistoryLength < 0) {
        throw key.child("maxHistoryLength").refusal("must not be negative");
      }
      return new TargetSettings.Limits(
          duration(key.child("maxReplicaLag"), maxReplicaLag, usual.maxReplicaLag()),
          key.child("maxThreadsRunning")
              .within(maxThreadsRunning, usual.maxThreadsRunning(), 0, 1_000_000),
          requireNonNullElse(maxHistoryLength, usual.maxHistoryLength()));
    }
  }

  TargetSettings settings(Key key, String name) {
    Login login =
        new Login(
            key.child("url").jdbcUrl(url),
            key.child("user").required(user),
            password == null ? "" : password.text());
    TargetSettings usual = TargetSettings.withDefaults(key.name(name), login);
    return new TargetSettings(
        name,
        login,
        replicaLogins(key.child("replicas"), login),
        key.child("maxReorgJobs").within(maxReorgJobs, usual.maxReorgJobs(), 1, 1000),
        throttle == null ? usual.throttle() : throttle.limits(key.child("throttle")),
        duration(key.child("retention"), retention, usual.retention()),
        requireNonNullElse(hideKeptTables, gateway != null),
        requireNonNullElse(defaults, usual.defaults()));
  }

  private Map<String, Login> replicaLogins(Key key, Login primary) {
    Map<String, Login> logins = new LinkedHashMap<>();
    for (int index = 0; replicas != null && index < replicas.size(); index++) {
      Key item = key.item(index);
      Replica replica = item.required(replicas.get(index));
      String name = item.child("name").name(replica.name());
      if (logins.put(name, replica.login(item, primary)) != null) {
        throw item.child("name").refusal("is that of an earlier replica");
      }
    }
    return Collections.unmodifiableMap(logins);
  }

  private static java.time.Duration duration(
      Key key, @Nullable Duration value, java.time.Duration otherwise) {
    if (value != null && value.toDays() > MAX_DAYS) {
      throw key.refusal("must be at most " + MAX_DAYS + " days");
    }
    return value == null ? otherwise : value.toJavaDuration();
  }
}
