package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import dev.alterflow.server.testing.TemporalServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Plays rounds from consecutive seeds: a fixed few in the test suite, and with {@code ./dev soak}
 * for as long as asked, with nodes in processes of their own.
 */
class RandomChangesTest {
  private static final int LANES = 3;
  private static final int ROUNDS = 18;

  private final long seed = number("ALTERFLOW_TEST_SEED", 1);
  private final Duration soak = Duration.ofSeconds(number("ALTERFLOW_SOAK_SECONDS", 0));
  private final AtomicLong nextRound = new AtomicLong();
  private final Map<Round.Outcome, Integer> outcomes = new ConcurrentHashMap<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();

  private static long number(String variable, long otherwise) {
    String value = System.getenv(variable);
    return value == null ? otherwise : Long.parseLong(value);
  }

  @Test
  void everyChangeEndsAsMySqlsOwnAlterDoes() {
    System.out.println("Random changes from seed " + seed);
    Stack.Builder builder = Stack.builder().maxReorgJobs(LANES);
    if (soak.isZero()) {
      try (Stack stack = builder.build()) {
        play(stack, List.of(), round -> round < ROUNDS);
      }
    } else {
      try (TemporalServer temporal = TemporalServer.start();
          Stack stack = builder.temporal(temporal).build()) {
        List<NodeProcess> processes = List.of(stack.startProcess(), stack.startProcess());
        Instant end = Instant.now().plus(soak);
        play(stack, processes, round -> round == 0 || Instant.now().isBefore(end));
      }
    }
    System.out.println("Rounds: " + outcomes + ", failed: " + failures.size());
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      Throwables.throwIfUnchecked(failures.get(0));
    }
    assertThat(outcomes).isNotEmpty();
  }

  private void play(Stack stack, List<NodeProcess> processes, LongPredicate due) {
    Faults faults = new Faults(stack, processes);
    List<CompletableFuture<Void>> lanes =
        IntStream.range(0, LANES)
            .mapToObj(lane -> Background.run("lane-" + lane, () -> playLane(stack, faults, due)))
            .toList();
    lanes.forEach(lane -> Background.join(lane, soak.plus(Stack.TIMEOUT.multipliedBy(4))));
  }

  private void playLane(Stack stack, Faults faults, LongPredicate due) {
    while (failures.isEmpty()) {
      long number = nextRound.getAndIncrement();
      if (!due.test(number)) {
        return;
      }
      Round round = new Round(stack, faults, seed + number);
      try {
        Round.Outcome outcome = round.play();
        outcomes.merge(outcome, 1, Integer::sum);
        System.out.println("Round " + (seed + number) + ": " + outcome);
      } catch (AssertionError | RuntimeException e) {
        failures.add(new AssertionError(round + "\n" + e.getMessage(), e));
      }
    }
  }
}
