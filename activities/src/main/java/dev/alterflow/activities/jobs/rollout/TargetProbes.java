package dev.alterflow.activities.jobs.rollout;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Tells, without ever waiting for a target, whether jobs can make progress on it. */
final class TargetProbes implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** A server that is frozen or cut off sends no error, and a busy one must not pass for away. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(10);

  /** An older answer may be from before a recovery, and would then let too many members start. */
  private static final Duration SHELF_LIFE = Duration.ofSeconds(30);

  /** A question that is under way, and the answer to the one before it. */
  private record Probe(
      CompletableFuture<Optional<WaitingFor>> answer,
      Instant askedAt,
      Optional<WaitingFor> before) {
    boolean olderThan(Duration age) {
      return askedAt.plus(age).isBefore(Instant.now());
    }
  }

  private final TargetGuard guard;
  private final Map<String, Probe> probes = new ConcurrentHashMap<>();

  /** There is at most one thread for each target. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("target-probe-%d").setDaemon(true).build());

  TargetProbes(TargetGuard guard) {
    this.guard = guard;
  }

  /** Returns what holds the target's jobs up, as far as is known. */
  Optional<WaitingFor> obstacle(String target) {
    Probe probe =
        probes.compute(
            target,
            (name, last) -> {
              if (last != null && !(last.answer().isDone() && last.olderThan(INTERVAL))) {
                return last;
              }
              return new Probe(
                  CompletableFuture.supplyAsync(() -> ask(name), threads),
                  Instant.now(),
                  last == null || last.olderThan(SHELF_LIFE)
                      ? Optional.empty()
                      : last.answer().join());
            });
    if (!probe.answer().isDone() && probe.olderThan(ANSWER_TIMEOUT)) {
      return waiting(WaitCode.TARGET_UNAVAILABLE, "Target " + target + " does not answer");
    }
    return probe.answer().getNow(probe.before());
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  static Optional<WaitingFor> waiting(WaitCode code, String message) {
    return Optional.of(
        new WaitingFor(code.name(), message, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
  }

  private Optional<WaitingFor> ask(String target) {
    try {
      return guard.ask(target, on -> on.one("SELECT @@read_only").number(0) != 0)
          ? waiting(WaitCode.TARGET_READ_ONLY, "Target " + target + " is read-only")
          : Optional.empty();
    } catch (RuntimeException e) {
      boolean wrongServer =
          e instanceof AlterflowException refusal && refusal.is(ErrorCode.WRONG_SERVER);
      return waiting(
          wrongServer ? WaitCode.WRONG_SERVER : WaitCode.TARGET_UNAVAILABLE,
          String.valueOf(e.getMessage()));
    }
  }
}
