package dev.alterflow.activities.jobs.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MemberTable.Member;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.workflows.RolloutRef;
import dev.alterflow.workflows.RolloutSteps.Next;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps one rollout going for some seconds, and starts a member as soon as another has ended. */
final class RolloutDriver {
  /** After this, the worker goes to the next rollout that wants one. */
  private static final Duration SLICE = Duration.ofSeconds(10);

  /** Members that take longer than this are cheaper to wait for in the workflow. */
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(2);

  private record Tick(OpenRollout rollout, int entries, List<Member> reserved) {}

  private final MetadataStore store;
  private final Coordinator coordinator;
  private final MemberStarter starter;
  private final TargetProbes probes;
  private final Notifier notifier;

  RolloutDriver(
      MetadataStore store,
      Coordinator coordinator,
      MemberStarter starter,
      TargetProbes probes,
      Notifier notifier) {
    this.store = store;
    this.coordinator = coordinator;
    this.starter = starter;
    this.probes = probes;
    this.notifier = notifier;
  }

  /** Calls {@code heartbeat} several times a second, which may throw to end the work. */
  Next advance(RolloutRef ref, Runnable heartbeat) {
    Supplier<RolloutRequest> request =
        Suppliers.memoize(
            () -> store.read("get", session -> RolloutTable.request(session, ref.id())));
    Stopwatch idle = Stopwatch.createStarted();
    return notifier.await(
        ref,
        SLICE,
        () -> {
          heartbeat.run();
          Tick tick =
              store
                  .transact(
                      "update",
                      session ->
                          RolloutTable.lock(session, ref).map(rollout -> tick(session, rollout)))
                  .orElse(null);
          if (tick == null) {
            return Next.END;
          }
          tick.reserved().forEach(member -> starter.start(tick.rollout(), member, request.get()));
          if (tick.entries() == Coordinator.MOST_ENTRIES) {
            notifier.signal(ref);
          }
          if (tick.entries() > 0 || !tick.reserved().isEmpty()) {
            idle.reset().start();
          }
          return next(tick, idle.elapsed());
        },
        next -> next != Next.GO_ON);
  }

  private Tick tick(MetadataSession session, OpenRollout rollout) {
    rollout.setHeldTargets(heldTargets(session, rollout));
    int entries = coordinator.step(session, rollout);
    return new Tick(rollout, entries, MemberTable.reserved(session, rollout.id()));
  }

  private static Next next(Tick tick, Duration idle) {
    RolloutState state = tick.rollout().state();
    if (state.isFinal()) {
      return Next.END;
    }
    if (idle.compareTo(IDLE_LIMIT) < 0) {
      return Next.GO_ON;
    }
    return state == RolloutState.RUNNING ? Next.LOOK_LATER : Next.WAIT;
  }

  /** A reason that still holds keeps its text and its time. */
  private Map<String, WaitingFor> heldTargets(MetadataSession session, OpenRollout rollout) {
    Map<String, WaitingFor> held = new HashMap<>();
    Map<String, WaitingFor> before = rollout.heldTargets();
    Map<String, Switches> switches = TargetTable.all(session);
    for (String target : rollout.targets()) {
      Optional<WaitingFor> obstacle =
          requireNonNull(switches.get(target)).paused()
              ? TargetProbes.waiting(WaitCode.TARGET_PAUSED, "Target " + target + " is paused")
              : probes.obstacle(target);
      WaitingFor known = before.get(target);
      obstacle.ifPresent(
          now -> held.put(target, known != null && known.code().equals(now.code()) ? known : now));
    }
    return held;
  }
}
