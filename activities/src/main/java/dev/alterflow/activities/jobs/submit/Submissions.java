package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.jobs.claims.ClaimRules;
import dev.alterflow.activities.jobs.claims.Claimed;
import dev.alterflow.activities.jobs.claims.Dependency;
import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Revertible;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.SubmissionTable;
import dev.alterflow.activities.jobs.store.SubmissionTable.Earlier;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns requests into jobs. */
public final class Submissions {
  private final MetadataStore store;
  private final TargetSet targets;
  private final Intake intake;
  private final Retries retries;

  private final TargetGuard guard;
  private final IdempotencyKeys keys;

  public Submissions(
      MetadataStore store, TargetSet targets, TargetGuard guard, Workflows workflows) {
    this(
        store,
        targets,
        guard,
        new Intake(store, targets, workflows, (session, submissionId) -> {}));
  }

  Submissions(MetadataStore store, TargetSet targets, TargetGuard guard, Intake intake) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    this.intake = intake;
    retries = new Retries(store, targets, guard, intake);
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
    target.capacity().giveWay();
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
    intake.requireRunnable(script, jobs);
    keys.inspectBefore(target.name(), requests);
    boolean inOrder =
        jobs.size() > 1 && requireNonNullElse(script.effectiveOptions().inOrder(), true);
    Accepted accepted =
        store.transact(
            "add",
            session -> {
              Intake.lock(session, target, server, jobs.size());
              if (key != null) {
                Optional<Earlier> concurrent = SubmissionTable.earlier(session, key.digest());
                if (concurrent.isPresent() && !concurrent.equals(earlier)) {
                  return new Accepted(IdempotencyKeys.jobsOf(session, key, concurrent.get()), true);
                }
                IdempotencyKeys.remember(session, key, requests);
              }
              List<Claimed> claimed =
                  intake.claims(session, target, script.server(), script.statements());
              return new Accepted(intake.add(session, jobs, claimed, inOrder), false);
            });
    if (key != null && server.isPresent()) {
      IdempotencyKeys.recordOnTarget(target, key.digest(), accepted.ids().get(0));
    }
    return accepted;
  }

  /**
   * Returns the id of the job for one statement from a client's connection. If the actor already
   * has an unfinished job for it, as after a lost connection, that is the job.
   */
  public long submitOrJoin(Submission submission, SessionSettings settings, String actor) {
    ScriptRequest script = ScriptRequest.ofClient(targets, submission, settings, store.schema());
    Target target = script.target();
    target.capacity().giveWay();
    Optional<Recognised> server = guard.checkForSubmission(target);
    Statement statement = requireNonNull(Iterables.getOnlyElement(script.statements()));
    NewJob job = NewJobs.of(script, statement, UUID.randomUUID().toString(), actor);
    intake.requireRunnable(script, List.of(job));
    keys.inspectBefore(target.name(), List.of(job.request()));
    return store.transact(
        "add",
        session -> {
          Intake.lock(session, target, server, 1);
          Optional<Long> same = SubmissionTable.unfinishedLike(session, job.request());
          if (same.isPresent()) {
            return same.get();
          }
          List<Claimed> claimed =
              intake.claims(session, target, script.server(), script.statements());
          return intake.add(session, List.of(job), claimed, false).get(0);
        });
  }

  /** Says what each statement would do, and which unfinished jobs it would wait for. */
  public List<Plan> plan(Submission submission) {
    ScriptRequest script = ScriptRequest.read(targets, submission, store.schema());
    if (script.statements().isEmpty()) {
      return List.of();
    }
    guard.check(script.target().name());
    return ScriptPlans.of(
        store, script, intake.heldClaims(script.target(), script.server(), script.statements()));
  }

  /** Returns the ids of new jobs for a failed or cancelled one and for the rest of its script. */
  public List<Long> retry(long id, Retry changes, String actor) {
    return retries.retry(id, changes, actor);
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
          Intake.lock(session, target, server, 1);
          List<Dependency> pending = ClaimTable.pendingDependencies(session, target.name());
          Claimed claimed =
              targets.ask(
                  target.name(),
                  on ->
                      ClaimRules.claimTables(
                          checked.tables(),
                          checked.original().plan().replaced(),
                          pending,
                          on,
                          ServerFacts.read(on).foldsNames()));
          TargetTable.lock(session, target.name());
          Revertible original = Revertible.require(session, id);
          long revertId =
              intake
                  .add(
                      session,
                      List.of(NewJobs.revertOf(original, options, actor)),
                      List.of(claimed),
                      false)
                  .get(0);
          KeptTable.setUser(session, id, revertId);
          EventTable.add(session, id, actor, JobRequest.REVERT, "By job " + revertId);
          return revertId;
        });
  }
}
