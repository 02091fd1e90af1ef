package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.ledger.TargetLedger;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.MemberRef;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MemberTable.Member;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Retry;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.Submission;
import dev.alterflow.workflows.JobRef;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Makes the jobs of a rollout's members. They commit together with the end of the member's
 * reservation, so two nodes, or one that was frozen, cannot both add them.
 */
public final class MemberSubmissions {
  /** The reservation has ended: the member has its jobs, or the rollout was stopped. */
  public static final class NotReserved extends RuntimeException {}

  private final MetadataStore store;
  private final TargetSet targets;
  private final TargetGuard guard;
  private final Workflows workflows;

  public MemberSubmissions(
      MetadataStore store, TargetSet targets, TargetGuard guard, Workflows workflows) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    this.workflows = workflows;
  }

  /** Returns the script's statements, or refuses a script that this member could not run. */
  public List<Statement> read(String target, String database, RolloutRequest request) {
    return script(target, database, request).statements();
  }

  /**
   * Submits the script. Returns false if the target remembers that all of it has been done already,
   * which the metadata has lost in a restore.
   */
  public boolean submit(OpenRollout rollout, Member member, RolloutRequest request) {
    ScriptRequest script = script(member.target(), member.database(), request);
    Target target = script.target();
    Optional<Recognised> server = guard.checkForSubmission(target);
    // Without the target's name: two targets that were away at the start may lead to one server.
    String key = Digests.of(rollout.seed(), member.database());
    // The token is derived, so that the ledger's entries can be told from those of any other job.
    String token = Digests.of(rollout.ref().token(), key).substring(0, 8);
    if (wasDone(script, key, token)) {
      return false;
    }
    String submissionId = UUID.randomUUID().toString();
    MemberRef ref = new MemberRef(rollout.ref(), member.number());
    List<NewJob> jobs =
        script.statements().stream()
            .map(
                statement ->
                    NewJobs.ofMember(
                        script, statement, submissionId, ref, token, rollout.submittedBy()))
            .toList();
    Intake intake = intake(rollout, member);
    intake.requireRunnable(script, jobs);
    new IdempotencyKeys(store, targets, guard)
        .inspectBefore(target.name(), jobs.stream().map(NewJob::request).toList());
    boolean inOrder =
        jobs.size() > 1 && requireNonNullElse(script.effectiveOptions().inOrder(), true);
    List<Long> ids =
        store.transact(
            "add",
            session -> {
              Intake.lock(session, target, server, jobs.size());
              return intake.add(
                  session,
                  jobs,
                  intake.claims(session, target, script.server(), script.statements()),
                  inOrder);
            });
    if (server.isPresent()) {
      IdempotencyKeys.recordOnTarget(target, key, ids.get(0));
    }
    return true;
  }

  public void retry(OpenRollout rollout, Member member, long jobId) {
    new Submissions(store, targets, guard, intake(rollout, member))
        .retry(jobId, Retry.UNCHANGED, rollout.actedBy());
  }

  public void revert(OpenRollout rollout, Member member, long jobId, JobOptions options) {
    new Submissions(store, targets, guard, intake(rollout, member))
        .revert(jobId, options, rollout.actedBy());
  }

  /** Refuses if the target remembers the member's submission, but not that it succeeded. */
  private boolean wasDone(ScriptRequest script, String key, String token) {
    return targets.ask(
        script.target().name(),
        on -> {
          Long first = TargetLedger.jobOfKey(on, key).orElse(null);
          if (first == null) {
            return false;
          }
          List<JobRef> jobs =
              LongStream.range(first, first + script.statements().size())
                  .mapToObj(id -> new JobRef(id, token))
                  .toList();
          if (TargetLedger.allDone(on, jobs)) {
            return true;
          }
          throw new AlterflowException(
              ErrorCode.OUTCOME_UNKNOWN,
              ("The script was submitted to this database before, from job %d on: by another rollout with the same"
                      + " Idempotency-Key, through another target, or before the metadata was restored. Check what has run, and submit the rest by itself")
                  .formatted(first));
        });
  }

  private ScriptRequest script(String target, String database, RolloutRequest request) {
    ScriptRequest script =
        ScriptRequest.read(
            targets,
            new Submission(target, database, request.sql(), request.options()),
            store.schema());
    if (script.statements().isEmpty()) {
      throw new AlterflowException(ErrorCode.INVALID_REQUEST, "The script has no statement to run");
    }
    for (Statement statement : script.statements()) {
      statement
          .parts()
          .forEach(part -> requireConfined(part, database, script.server().foldsNames()));
    }
    return script;
  }

  /** Otherwise every member would repeat its change on the one database that the script names. */
  private static void requireConfined(Statement statement, String own, boolean foldsNames) {
    Optional<String> other =
        Stream.concat(
                Stream.ofNullable(statement.database()),
                statement.changes().stream().map(ObjectName::schema))
            .filter(schema -> foldsNames ? !schema.equalsIgnoreCase(own) : !schema.equals(own))
            .findFirst();
    if (other.isPresent()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          ("Line %d uses or changes database %s, but a rollout's script may change only the database that it runs in, such as %s."
                  + " Leave out USE and the database's name, or submit that statement by itself")
              .formatted(statement.line(), other.get(), own));
    }
  }

  private Intake intake(OpenRollout rollout, Member member) {
    return new Intake(
        store,
        targets,
        workflows,
        (session, submissionId) -> {
          if (!MemberTable.redeem(session, rollout.id(), member, submissionId)) {
            throw new NotReserved();
          }
        });
  }
}
