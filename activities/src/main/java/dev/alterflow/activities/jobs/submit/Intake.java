package dev.alterflow.activities.jobs.submit;

import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.jobs.claims.ClaimRules;
import dev.alterflow.activities.jobs.claims.Claimed;
import dev.alterflow.activities.jobs.claims.Dependency;
import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.MemberRef;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.jobs.store.SubmissionTable;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.SchedulingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Stores new jobs with their claims. Those of a target are stored one submission at a time, so that
 * their ids and claims become visible in order. The workflows start only after the commit.
 */
final class Intake {
  /** The reconciler starts the rest of a longer script, at a pace that Temporal keeps up with. */
  private static final int MOST_STARTED_AT_ONCE = 1000;

  private static final int SHORT_SCRIPT = 100;

  private final MetadataStore store;
  private final TargetSet targets;
  private final Workflows workflows;

  /** Runs before jobs are added, in their transaction and with their submission's id. */
  private final BiConsumer<MetadataSession, String> precondition;

  Intake(
      MetadataStore store,
      TargetSet targets,
      Workflows workflows,
      BiConsumer<MetadataSession, String> precondition) {
    this.precondition = precondition;
    this.store = store;
    this.targets = targets;
    this.workflows = workflows;
  }

  /** Refuses a new script that would lose a variable between its jobs, or stop halfway. */
  void requireRunnable(ScriptRequest script, List<NewJob> jobs) {
    if (LostVariables.arePossible(script.statements())) {
      targets.ask(
          script.target().name(),
          session -> {
            LostVariables.requireNone(script.statements(), new IndirectUses(session));
            return true;
          });
    }
    requireNoForeseenRefusal(script.target(), script.server(), script.statements(), jobs);
  }

  /** Refuses a script that would stop halfway at one of Alterflow's own refusals. */
  void requireNoForeseenRefusal(
      Target target, ServerFacts server, List<Statement> statements, List<NewJob> jobs) {
    List<JobOptions> options =
        jobs.stream().map(job -> job.options().orElse(target.settings().defaults())).toList();
    new Foresight(store, target, statements, options)
        .requireNoRefusal(() -> heldClaims(target, server, statements));
  }

  /** Returns the claims that each statement would hold, and stores nothing. */
  List<List<Held>> heldClaims(Target target, ServerFacts server, List<Statement> statements) {
    return store.read("list", session -> claims(session, target, server, statements)).stream()
        .map(claimed -> held(target.name(), claimed))
        .toList();
  }

  /**
   * The jobs of all names for one server run in id order, so their ids must appear in order too.
   */
  static void lock(MetadataSession session, Target target, Optional<Recognised> server, int jobs) {
    if (jobs > SHORT_SCRIPT) {
      session.allowLongPauses();
    }
    List<String> names = new ArrayList<>(List.of(target.name()));
    server.ifPresent(known -> names.addAll(known.otherNames()));
    TargetTable.lockSubmissions(session, names);
  }

  /**
   * Queries the target, which can take minutes, so it must not run under the scheduling lock. The
   * pending dependencies are read first: those of a job that ends meanwhile are then in the
   * catalog.
   */
  List<Claimed> claims(
      MetadataSession session, Target target, ServerFacts server, List<Statement> statements) {
    List<Dependency> pending = ClaimTable.pendingDependencies(session, target.name());
    return targets.ask(
        target.name(), on -> ClaimRules.claim(statements, pending, on, server.foldsNames()));
  }

  /** Takes the scheduling lock, and returns the ids of the jobs. */
  List<Long> add(
      MetadataSession session, List<NewJob> jobs, List<Claimed> claimed, boolean inOrder) {
    precondition.accept(session, jobs.get(0).request().submissionId());
    Switches switches = TargetTable.lock(session, jobs.get(0).request().target());
    List<JobRequest> requests = SubmissionTable.add(session, jobs);
    JobRequest first = requests.get(0);
    MemberRef member = first.context().member();
    if (member != null) {
      InboxTable.jobChanged(session, first);
      session.afterCommit(() -> workflows.wake(member.rollout()));
    }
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
