package dev.alterflow.server.jobs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** Databases that each have the table login, and what the tests of rollouts ask about them. */
record Tenants(String prefix) {
  /** Its rows count how often it has run. */
  static final String COUNT = "UPDATE login SET seen = seen + 1";

  /** Creates the databases with the numbers from 1 on. */
  Tenants on(MySqlServer server, int count) {
    try (TargetSession root = server.root()) {
      for (int n = 1; n <= count; n++) {
        root.execute("CREATE DATABASE " + name(n));
        root.execute(
            "CREATE TABLE " + name(n) + ".login (id INT PRIMARY KEY, email INT, seen INT)");
        root.execute("INSERT INTO " + name(n) + ".login VALUES (1, 1, 0), (2, 2, 0)");
      }
    }
    return this;
  }

  String name(int number) {
    return "%s_%02d".formatted(prefix, number);
  }

  RolloutRequest request(String sql) {
    return RolloutRequest.of(List.of("*"), List.of(prefix + "_*"), sql);
  }

  /** Returns the query's value in each of the first databases. */
  List<String> values(MySqlServer server, int count, String query) {
    try (TargetSession root = server.root()) {
      return IntStream.rangeClosed(1, count)
          .mapToObj(
              n -> {
                root.execute("USE " + name(n));
                return root.one(query).text(0);
              })
          .toList();
    }
  }

  static Rollout await(Rollouts rollouts, long id, Predicate<Rollout> condition) {
    AtomicReference<@Nullable Rollout> last = new AtomicReference<>();
    try {
      Checks.eventually(
          "the rollout",
          () ->
              condition.test(last.updateAndGet(before -> rollouts.get(id, Rollouts.ALL_MEMBERS))));
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Waited in vain for " + last.get(), e);
    }
    return requireNonNull(last.get());
  }

  /** Returns the rollout once it has stopped running, which it must do in that state. */
  static Rollout reach(Rollouts rollouts, long id, RolloutState state) {
    Rollout rollout = await(rollouts, id, seen -> seen.state() != RolloutState.RUNNING);
    assertThat(rollout.state()).as("the state of %s", rollout).isEqualTo(state);
    return rollout;
  }
}
