package dev.alterflow.activities.jobs.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.hash.Hashing;
import dev.alterflow.activities.change.plan.Preview;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.jobs.claims.ClaimRules;
import dev.alterflow.activities.jobs.claims.Claimed;
import dev.alterflow.activities.jobs.claims.Dependency;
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
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.Plan;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Submission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns requests into jobs. Ids and claims are taken under the target's lock, so that they become
 * visible in order; the workflows start only after the commit.
 */
public final class Submissions {
  /** The reconciler starts the rest of a longer script, at a pace that Temporal keeps up with. */
  private static final int MOST_STARTED_AT_ONCE = 1000;

  private static final int SHORT_SCRIPT = 100;

  private final MetadataStore store;
  private final TargetSet targets;
  private final Workflows workflows;

  public Submissions(MetadataStore store, TargetSet targets, Workflows workflows) {
    this.store = store;
    this.targets = targets;
    this.workflows = workflows;
  }

  /** Returns the ids of the jobs, in script order. */
  public List<Long> submit(Submission submission, @Nullable String key, String actor) {
    String keyDigest =
        key == null ? null : digest(Arrays.asList(submission.target(), submission.database(), key));
    String bodyDigest =
        key == null
            ? ""
            : digest(
                List.of(
                    submission.sql(), requireNonNullElse(submission.options(), JobOptions.NONE)));
    if (keyDigest != null) {
      // A repeated request gets its jobs even while the target is away.
      Optional<List<Long>> earlier =
          store.read("get", session -> earlier(session, keyDigest, bodyDigest));
      if (earlier.isPresent()) {
        return earlier.get();
      }
    }
    ScriptRequest script = ScriptRequest.read(targets, submission, store.schema());
    String submissionId = UUID.randomUUID().toString();
    List<NewJob> jobs =
        script.statements().stream()
            .map(statement -> NewJobs.of(script, statement, submissionId, actor))
            .toList();
    return store.transact(
        "add",
        session -> {
          if (jobs.size() > SHORT_SCRIPT) {
            session.allowLongPauses();
          }
          Switches switches = TargetTable.lock(session, script.target().name());
          if (keyDigest != null) {
            Optional<List<Long>> earlier = earlier(session, keyDigest, bodyDigest);
            if (earlier.isPresent()) {
              return earlier.get();
            }
            SubmissionTable.remember(session, keyDigest, new Earlier(bodyDigest, submissionId));
          }
          boolean inOrder =
              jobs.size() > 1 && requireNonNullElse(script.effectiveOptions().inOrder(), true);
          return add(session, switches, jobs, claims(session, script), inOrder);
        });
  }

  /** Says what each statement would do, and which unfinished jobs it would wait for. */
  public List<Plan> plan(Submission submission) {
    ScriptRequest script = ScriptRequest.read(targets, submission, store.schema());
    String target = script.target().name();
    List<Plan> plans;
    try {
      plans = Preview.plan(script.target(), script.statements(), script.effectiveOptions());
    } catch (MySqlException e) {
      throw TargetSet.refusal(target, e);
    }
    return store.read(
        "list",
        session -> {
          List<Claimed> claimed = claims(session, script);
          // Ids that no job has, and that come after every job's.
          Map<Long, List<Held>> claims = new HashMap<>();
          for (int i = 0; i < plans.size(); i++) {
            claims.put(Long.MAX_VALUE - i, held(target, claimed.get(i)));
          }
          Map<Long, List<Long>> blockers = Conflicts.blockers(session, claims);
          return IntStream.range(0, plans.size())
              .mapToObj(
                  i -> blocked(plans.get(i), blockers.getOrDefault(Long.MAX_VALUE - i, List.of())))
              .toList();
        });
  }

  /** Returns the id of a new job that undoes this one. */
  public long revert(long id, JobOptions options, String actor) {
    // This asks the target, and may take longer than a transaction should.
    Attempt.Original checked =
        store.read(
            "get", session -> Revertible.require(session, JobTable.request(session, id).id()));
    Target target = targets.get(checked.request().target());
    targets.ask(target.name(), on -> RevertPlan.of(target, on, checked));
    return store.transact(
        "add",
        session -> {
          Switches switches = TargetTable.lock(session, target.name());
          Attempt.Original original = Revertible.require(session, id);
          List<Dependency> pending = ClaimTable.pendingTies(session, target.name());
          Claimed claimed =
              targets.ask(
                  target.name(),
                  on ->
                      ClaimRules.claimTables(
                          Revertible.tables(original),
                          original.plan().before(),
                          pending,
                          on,
                          ServerFacts.read(on).foldsNames()));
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

  /** Under the target's lock, a tie is either pending or in the catalog: no job can end between. */
  private List<Claimed> claims(MetadataSession session, ScriptRequest script) {
    String target = script.target().name();
    List<Dependency> pending = ClaimTable.pendingTies(session, target);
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
    Map<Long, List<Dependency>> ties = new LinkedHashMap<>();
    for (int i = 0; i < requests.size(); i++) {
      List<Held> held = new ArrayList<>(held(first.target(), claimed.get(i)));
      if (inOrder) {
        held.add(Conflicts.turnIn(first.submissionId()));
      }
      claims.put(requests.get(i).id(), held);
      if (!claimed.get(i).ties().isEmpty()) {
        ties.put(requests.get(i).id(), claimed.get(i).ties());
      }
    }
    ClaimTable.add(session, claims);
    ClaimTable.addTies(session, first.target(), ties);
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

  private static Optional<List<Long>> earlier(
      MetadataSession session, String keyDigest, String bodyDigest) {
    return SubmissionTable.earlier(session, keyDigest)
        .map(
            earlier -> {
              if (!earlier.bodyDigest().equals(bodyDigest)) {
                throw new AlterflowException(
                    ErrorCode.KEY_REUSED,
                    "This Idempotency-Key was used for another script or other options, in submission "
                        + earlier.submissionId()
                        + ". Use a new key");
              }
              return SubmissionTable.ids(session, earlier.submissionId());
            });
  }

  private static List<Held> held(String target, Claimed claimed) {
    return claimed.claims().stream().map(claim -> Conflicts.held(target, claim)).toList();
  }

  private static Plan blocked(Plan plan, List<Long> blockers) {
    return new Plan(
        plan.sql(),
        plan.method(),
        plan.reason(),
        plan.rowsEstimated(),
        plan.extraBytes(),
        plan.before(),
        plan.after(),
        plan.revertible(),
        blockers,
        plan.warnings(),
        plan.error());
  }

  private static String digest(List<?> parts) {
    return Hashing.sha256().hashString(Json.write(parts), UTF_8).toString();
  }
}
