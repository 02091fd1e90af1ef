package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.jobs.claims.ClaimRules;
import dev.alterflow.activities.jobs.claims.Claimed;
import dev.alterflow.activities.jobs.claims.Dependency;
import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.schedule.Revertible;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.jobs.store.SubmissionTable;
import dev.alterflow.activities.jobs.store.SubmissionTable.Earlier;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Plan;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Submission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns requests into jobs. Submissions to a target are stored one at a time, so that their ids and
 * claims become visible in order. The workflows start only after the commit.
 */
public final class Submissions {
  /** The reconciler starts the rest of a longer script, at a pace that Temporal keeps up with. */
  private static final int MOST_STARTED_AT_ONCE = 1000;

  private static final int SHORT_SCRIPT = 100;

  private final MetadataStore store;
  private final TargetSet targets;
  private final Workflows workflows;

  private final TargetGuard guard;
  private final IdempotencyKeys keys;

  public Submissions(
      MetadataStore store, TargetSet targets, TargetGuard guard, Workflows workflows) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    this.workflows = workflows;
    keys = new IdempotencyKeys(store, targets, guard);
  }

  /** The ids of a submission's jobs in script order, and whether they existed before. */
  public record Accepted(List<Long> ids, boolean repeated) {}

  /** Makes a job of each statement, unless the idempotency key stands for earlier jobs. */
  public Accepted submit(Submission submission, @Nullable String idempotencyKey, String actor) {
    IdempotencyKeys.Key key =
        idempotencyKey == null ? null : IdempotencyKeys.Key.of(idempotencyKey, submission);
    Optional<Earlier> earlier =
        key == null
            ? Optional.empty()
            : store.read("get", session -> SubmissionTable.earlier(session, key.digest()));
    if (key != null && earlier.isPresent() && !keys.isVoid(earlier.get())) {
      return new Accepted(
          store.read("get", session -> IdempotencyKeys.jobsOf(session, key, earlier.get())), true);
    }
    ScriptRequest script = ScriptRequest.read(targets, submission, store.schema());
    if (script.statements().isEmpty()) {
      return new Accepted(List.of(), false);
    }
    Target target = script.target();
    Optional<Recognised> server = guard.checkForSubmission(target);
    if (key != null && server.isPresent()) {
      keys.requireNotForgotten(target.name(), key);
    }
    String submissionId = UUID.randomUUID().toString();
    List<NewJob> jobs =
        script.statements().stream()
            .map(statement -> NewJobs.of(script, statement, submissionId, actor))
            .toList();
    List<JobRequest> requests = jobs.stream().map(NewJob::request).toList();
    keys.inspectBefore(target.name(), requests);
    boolean inOrder =
        jobs.size() > 1 && requireNonNullElse(script.effectiveOptions().inOrder(), true);
    Accepted accepted =
        store.transact(
            "add",
            session -> {
              if (jobs.size() > SHORT_SCRIPT) {
                session.allowLongPauses();
              }
              lockSubmissions(session, target, server);
              if (key != null) {
                Optional<Earlier> concurrent = SubmissionTable.earlier(session, key.digest());
                if (concurrent.isPresent() && !concurrent.equals(earlier)) {
                  return new Accepted(IdempotencyKeys.jobsOf(session, key, concurrent.get()), true);
                }
                IdempotencyKeys.remember(session, key, requests);
              }
              List<Claimed> claimed = claims(session, script);
              Switches switches = TargetTable.lock(session, target.name());
              return new Accepted(add(session, switches, jobs, claimed, inOrder), false);
            });
    if (key != null && server.isPresent()) {
      keys.recordOnTarget(target, key, accepted.ids().get(0));
    }
    return accepted;
  }

  /** Says what each statement would do, and which unfinished jobs it would wait for. */
  public List<Plan> plan(Submission submission) {
    ScriptRequest script = ScriptRequest.read(targets, submission, store.schema());
    if (script.statements().isEmpty()) {
      return List.of();
    }
    String target = script.target().name();
    guard.check(target);
    List<Claimed> claimed = store.read("list", session -> claims(session, script));
    // Ids that no job has, and that come after every job's.
    Map<Long, List<Held>> claims = new HashMap<>();
    for (int i = 0; i < claimed.size(); i++) {
      claims.put(Long.MAX_VALUE - i, held(target, claimed.get(i)));
    }
    return ScriptPlans.of(store, script, claims);
  }

  /** Returns the id of a new job that undoes this one. */
  public long revert(long id, JobOptions options, String actor) {
    // This asks the target, and may take longer than a transaction should.
    Revertible checked =
        store.read(
            "get", session -> Revertible.require(session, JobTable.request(session, id).id()));
    Target target = targets.get(checked.request().target());
    Optional<Recognised> server = guard.checkForSubmission(target);
    targets.ask(target.name(), on -> RevertPlan.of(target, on, checked.original()));
    return store.transact(
        "add",
        session -> {
          lockSubmissions(session, target, server);
          List<Dependency> pending = ClaimTable.pendingDependencies(session, target.name());
          Claimed claimed =
              targets.ask(
                  target.name(),
                  on ->
                      ClaimRules.claimTables(
                          checked.tables(),
                          checked.original().plan().before(),
                          pending,
                          on,
                          ServerFacts.read(on).foldsNames()));
          Switches switches = TargetTable.lock(session, target.name());
          Revertible original = Revertible.require(session, id);
          long revertId =
              add(
                      session,
                      switches,
                      List.of(NewJobs.revertOf(original, options, actor)),
                      List.of(claimed),
                      false)
                  .get(0);
          KeptTable.setUser(session, id, revertId);
          EventTable.add(
              session,
              id,
              List.of(new JobEvent(Instant.now(), actor, JobRequest.REVERT, "By job " + revertId)));
          return revertId;
        });
  }

  /**
   * The jobs of all names for one server run in id order, so their ids must appear in order too.
   */
  private static void lockSubmissions(
      MetadataSession session, Target target, Optional<Recognised> server) {
    List<String> names = new ArrayList<>(List.of(target.name()));
    server.ifPresent(known -> names.addAll(known.otherNames()));
    TargetTable.lockSubmissions(session, names);
  }

  /**
   * Queries the target, which can take minutes, so it must not run under the scheduling lock. The
   * pending dependencies are read first: those of a job that ends meanwhile are then in the
   * catalog.
   */
  private List<Claimed> claims(MetadataSession session, ScriptRequest script) {
    String target = script.target().name();
    List<Dependency> pending = ClaimTable.pendingDependencies(session, target);
    return targets.ask(
        target,
        on -> ClaimRules.claim(script.statements(), pending, on, script.server().foldsNames()));
  }

  private List<Long> add(
      MetadataSession session,
      Switches switches,
      List<NewJob> jobs,
      List<Claimed> claimed,
      boolean inOrder) {
    List<JobRequest> requests = SubmissionTable.add(session, jobs);
    JobRequest first = requests.get(0);
    Map<Long, List<Held>> claims = new LinkedHashMap<>();
    Map<Long, List<Dependency>> dependencies = new LinkedHashMap<>();
    for (int i = 0; i < requests.size(); i++) {
      List<Held> held = new ArrayList<>(held(first.target(), claimed.get(i)));
      if (inOrder) {
        held.add(Conflicts.inOrder(first.submissionId()));
      }
      claims.put(requests.get(i).id(), held);
      if (!claimed.get(i).dependencies().isEmpty()) {
        dependencies.put(requests.get(i).id(), claimed.get(i).dependencies());
      }
    }
    ClaimTable.add(session, claims);
    ClaimTable.addDependencies(session, first.target(), dependencies);
    List<JobRequest> candidates =
        requests.subList(0, inOrder ? 1 : Math.min(requests.size(), MOST_STARTED_AT_ONCE));
    if (switches.mode() == SchedulingMode.QUEUE) {
      QueueTable.fill(session, first.target(), first.id());
      Set<Long> heads = Scheduler.queueHeads(session, first.target());
      candidates = requests.stream().filter(request -> heads.contains(request.id())).toList();
    }
    startUnblocked(session, candidates, claims);
    return requests.stream().map(JobRequest::id).toList();
  }

  private void startUnblocked(
      MetadataSession session, List<JobRequest> candidates, Map<Long, List<Held>> claims) {
    Map<Long, List<Long>> blockers =
        Conflicts.blockers(
            session,
            candidates.stream()
                .collect(
                    toMap(
                        JobRequest::id, request -> claims.getOrDefault(request.id(), List.of()))));
    List<JobRequest> unblocked =
        candidates.stream()
            .filter(request -> blockers.getOrDefault(request.id(), List.of()).isEmpty())
            .toList();
    session.afterCommit(() -> workflows.start(unblocked));
  }

  private static List<Held> held(String target, Claimed claimed) {
    return claimed.claims().stream().map(claim -> Conflicts.held(target, claim)).toList();
  }
}
