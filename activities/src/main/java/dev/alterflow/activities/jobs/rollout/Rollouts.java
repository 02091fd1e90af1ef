package dev.alterflow.activities.jobs.rollout;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.ReadyMembers;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.activities.jobs.store.RolloutTable.NewRollout;
import dev.alterflow.activities.jobs.submit.Digests;
import dev.alterflow.activities.jobs.submit.MemberSubmissions;
import dev.alterflow.activities.jobs.submit.Submissions;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.workflows.RolloutRef;
import dev.alterflow.workflows.RolloutSteps;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a node can do with rollouts. The caller has checked the actor's rights, and every refusal is
 * an {@link AlterflowException}.
 */
public final class Rollouts implements AutoCloseable {
  public static final Set<MemberState> ALL_MEMBERS = Set.of(MemberState.values());

  /** A page of rollouts ends early once it lists this many members and patterns. */
  private static final int MOST_LISTED_NAMES = 20_000;

  private static final int ABRIDGED_CHARACTERS = 1000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final MetadataStore store;
  private final TargetSet targets;
  private final TargetGuard guard;
  private final Notifier notifier;
  private final Workflows workflows;
  private final MemberSubmissions members;
  private final MemberStarter starter;
  private final TargetProbes probes;
  private final RolloutControls controls;
  private final RolloutDriver driver;
  private final RolloutPlanner planner;

  public Rollouts(
      MetadataStore store,
      TargetSet targets,
      TargetGuard guard,
      Submissions submissions,
      Controls jobControls,
      Notifier notifier,
      Workflows workflows) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    this.notifier = notifier;
    this.workflows = workflows;
    Coordinator coordinator = new Coordinator(jobControls, notifier);
    members = new MemberSubmissions(store, targets, guard, workflows);
    starter = new MemberStarter(store, targets, members, workflows);
    probes = new TargetProbes(guard);
    controls = new RolloutControls(store, coordinator, workflows);
    driver = new RolloutDriver(store, coordinator, starter, probes, notifier);
    planner = new RolloutPlanner(store, guard, submissions, members);
  }

  /** Starts a rollout on these targets, or returns the one that the key stands for. */
  public Rollout start(
      RolloutRequest request, Set<String> on, @Nullable String idempotencyKey, String actor) {
    String key =
        idempotencyKey == null
            ? null
            : Digests.of(targetsOfKey(request, on), request.databases(), idempotencyKey);
    // Git may check one file out with either line end.
    String body =
        Digests.of(
            request.sql().replace("\r\n", "\n"),
            requireNonNullElse(request.options(), JobOptions.NONE));
    Optional<OpenRollout> earlier = store.read("get", session -> earlier(session, key, body));
    if (earlier.isPresent()) {
      return get(earlier.get().id(), ALL_MEMBERS);
    }
    Fleet fleet = resolve(request, on);
    fleet.requireAllKnown(request.databases());
    NewRollout rollout =
        new NewRollout(
            request,
            fleet.members(),
            HexFormat.of().toHexDigits(RANDOM.nextInt()),
            key,
            body,
            Digests.of(requireNonNullElse(idempotencyKey, UUID.randomUUID().toString())),
            isManual(requireNonNullElse(request.options(), JobOptions.NONE), on),
            actor);
    // It is read in the transaction: a failure after the commit would pass for a refusal.
    return store.transact(
        "add",
        session -> {
          session.allowLongPauses();
          OpenRollout added =
              RolloutTable.add(session, rollout)
                  .or(() -> earlier(session, key, body))
                  .orElseThrow();
          InboxTable.expectWakeUp(session, added.id());
          session.afterCommit(() -> workflows.wake(added.ref()));
          return show(session, added, request, ALL_MEMBERS);
        });
  }

  /** Returns the groups, the largest first. It leaves their drift to the caller. */
  public List<RolloutGroup> plan(RolloutRequest request, Set<String> on) {
    return planner.plan(resolve(request, on), request);
  }

  /** Returns the rollout, and those of its members that are in these states. */
  public Rollout get(long id, Set<MemberState> listed) {
    return store.transact(
        "get",
        session -> {
          session.readSnapshot();
          return show(
              session, RolloutTable.get(session, id), RolloutTable.request(session, id), listed);
        });
  }

  public List<String> targetsOf(long id) {
    return store.read("get", session -> RolloutTable.get(session, id)).targets();
  }

  /** Blocks until the rollout is not running or the time is up, and returns its state. */
  public RolloutState await(long id, Duration limit) {
    return notifier.await(
        new Coordinator.Watched(id),
        limit,
        () -> store.read("get", session -> RolloutTable.get(session, id)).state(),
        state -> state != RolloutState.RUNNING);
  }

  /** Lists rollouts with short scripts, newest first. With a scope, only those within it. */
  public List<Rollout> list(
      @Nullable Set<String> scope,
      @Nullable RolloutState state,
      long before,
      int limit,
      Set<MemberState> listed) {
    return store.transact(
        "list",
        session -> {
          session.readSnapshot();
          List<Rollout> page = new ArrayList<>();
          int names = 0;
          for (OpenRollout rollout : RolloutTable.search(session, scope, state, before, limit)) {
            RolloutRequest request = RolloutTable.request(session, rollout.id());
            String sql = Ascii.truncate(request.sql(), ABRIDGED_CHARACTERS, " …");
            page.add(
                show(
                    session,
                    rollout,
                    new RolloutRequest(
                        null, request.databases(), sql, request.options(), null, null, null),
                    listed));
            names += request.databases().size() + page.get(page.size() - 1).members().size();
            if (names >= MOST_LISTED_NAMES) {
              break;
            }
          }
          return page;
        });
  }

  public Rollout act(long id, RolloutAction action, String actor) {
    controls.act(id, action, actor);
    return get(id, ALL_MEMBERS);
  }

  public Rollout revert(long id, JobOptions options, String actor) {
    controls.revert(id, options, isManual(options, targetsOf(id)), actor);
    return get(id, ALL_MEMBERS);
  }

  /** Counts the members of unfinished rollouts, by their target and state. */
  public Map<String, Map<MemberState, Integer>> load() {
    return store.read("list", MemberTable::countUnfinished);
  }

  /** Does the work of the rollout's activity. */
  public RolloutSteps.Next advance(RolloutRef rollout, Runnable heartbeat) {
    return driver.advance(rollout, heartbeat);
  }

  /** Pages through the unfinished rollouts, each of which should have a workflow. */
  public List<RolloutRef> unfinished(long after, int most) {
    return store.read("list", session -> RolloutTable.unfinished(session, after, most)).stream()
        .map(OpenRollout::ref)
        .toList();
  }

  public boolean isUnfinished(RolloutRef ref) {
    return store
        .read("get", session -> RolloutTable.find(session, ref))
        .filter(rollout -> !rollout.state().isFinal())
        .isPresent();
  }

  /** Returns the oldest entry of each inbox. One that stays the same means a lost wake-up. */
  public Map<RolloutRef, Long> oldestInboxEntries() {
    return store.read("list", InboxTable::oldest);
  }

  @Override
  public void close() {
    starter.close();
    probes.close();
  }

  /**
   * A wildcard stands for fewer targets if the caller's token is limited. That is another request:
   * with the limited token's rollout as its answer, an admin would take the whole fleet for done.
   */
  private @Nullable List<String> targetsOfKey(RolloutRequest request, Set<String> on) {
    NamePatterns patterns = new NamePatterns(requireNonNullElse(request.targets(), List.of()));
    boolean narrowed =
        targets.all().stream()
            .anyMatch(target -> patterns.matches(target.name()) && !on.contains(target.name()));
    return narrowed ? on.stream().sorted().toList() : request.targets();
  }

  /** Reads the script in two databases, as one that names a member would pass in that member. */
  private Fleet resolve(RolloutRequest request, Set<String> on) {
    Fleet fleet = Fleet.resolve(targets, guard, on, request.databases(), store.schema());
    Set<String> databases = new HashSet<>();
    fleet.reachable().stream()
        .filter(member -> databases.add(member.database()))
        .limit(2)
        .forEach(member -> members.read(member.target(), member.database(), request));
    return fleet;
  }

  private boolean isManual(JobOptions options, Collection<String> on) {
    return on.stream()
        .anyMatch(
            target ->
                options.orElse(targets.get(target).settings().defaults()).cutOver()
                    == CutOverMode.MANUAL);
  }

  private Rollout show(
      MetadataSession session,
      OpenRollout rollout,
      RolloutRequest request,
      Set<MemberState> listed) {
    return rollout.show(
        request,
        rollout.state() == RolloutState.READY
            && !ReadyMembers.heldForOperator(session, rollout.id()).isEmpty(),
        rollout.state() == RolloutState.READY
            ? ReadyMembers.window(session, rollout.id()).orElse(null)
            : null,
        MemberTable.list(session, rollout.id(), listed),
        workflows.url(rollout.ref().workflowId()));
  }

  private static Optional<OpenRollout> earlier(
      MetadataSession session, @Nullable String key, String body) {
    Optional<OpenRollout> earlier =
        key == null ? Optional.empty() : RolloutTable.withKey(session, key);
    if (earlier.isPresent() && !earlier.get().bodyDigest().equals(body)) {
      throw new AlterflowException(
          ErrorCode.KEY_REUSED,
          "This Idempotency-Key was used for another script or other options, in rollout "
              + earlier.get().id()
              + ". Use a new key");
    }
    return earlier;
  }
}
