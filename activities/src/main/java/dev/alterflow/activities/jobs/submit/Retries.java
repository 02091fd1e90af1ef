package dev.alterflow.activities.jobs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.data.DataChange;
import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.ledger.TargetLedger;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobView;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Goes on with a script that has stopped. The new jobs join its submission, so that its idempotency
 * key answers with them.
 */
final class Retries {
  private final MetadataStore store;
  private final TargetSet targets;
  private final TargetGuard guard;
  private final Intake intake;

  Retries(MetadataStore store, TargetSet targets, TargetGuard guard, Intake intake) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    this.intake = intake;
  }

  /** Returns the ids of the new jobs, in the script's order. */
  List<Long> retry(long id, Retry changes, String actor) {
    boolean replaced = changes.sql() != null;
    ScriptRemainder remainder =
        store.read("get", session -> ScriptRemainder.of(session, id, replaced));
    JobView first = remainder.jobs().get(0);
    Target target = targets.get(first.request().target());
    Optional<Recognised> server = guard.checkForSubmission(target);
    ServerFacts facts = targets.ask(target.name(), ServerFacts::read);

    List<NewJob> jobs = new ArrayList<>();
    List<Statement> statements = new ArrayList<>();
    for (JobView old : remainder.jobs()) {
      if (!replaced || old.request().id() != id) {
        requireNoRowsCommitted(id, old.request());
      }
      ScriptRequest part =
          again(target, facts, old, old.request().id() == id ? changes : Retry.UNCHANGED);
      for (Statement statement : part.statements()) {
        statements.add(statement);
        jobs.add(NewJobs.retryOf(part, statement, old.request(), actor));
      }
    }
    intake.requireNoForeseenRefusal(target, facts, statements, jobs);

    // The target remembers a retry, as metadata that is restored to before it would allow another.
    String digest =
        Hashing.sha256().hashString("retry " + first.request().mark(), UTF_8).toString();
    Optional<Long> remembered = targets.ask(target.name(), on -> TargetLedger.jobOfKey(on, digest));
    JobOptions submitted =
        ScriptRemainder.shown(first).options().orElse(first.request().context().defaults());
    List<Long> ids =
        store.transact(
            "add",
            session -> {
              Intake.lock(session, target, server, jobs.size());
              if (!ScriptRemainder.of(session, id, replaced).ids().equals(remainder.ids())) {
                throw ScriptRemainder.refusal(
                    id, "another job of its script has just stopped. Try again");
              }
              if (remembered.isPresent()) {
                throw ScriptRemainder.refusal(
                    id,
                    "it was retried as job %d, which the metadata has lost in a restore. Check what has run, and submit the rest"
                        .formatted(remembered.get()));
              }
              List<Long> added =
                  intake.add(
                      session,
                      jobs,
                      intake.claims(session, target, facts, statements),
                      requireNonNullElse(submitted.inOrder(), true));
              EventTable.add(session, id, actor, "retry", "From job " + added.get(0) + " on");
              return added;
            });
    if (server.isPresent()) {
      IdempotencyKeys.recordOnTarget(target, digest, ids.get(0));
    }
    return ids;
  }

  /** Metadata that was restored may hold a job as never started, although it has written rows. */
  private void requireNoRowsCommitted(long id, JobRequest job) {
    if (job.statement().type().isOnRows()
        && DataChange.hasCommitted(
            targets.ask(job.target(), on -> ControlRow.read(on, job.mark())))) {
      throw ScriptRemainder.refusal(
          id,
          ("the target shows that job %d has committed rows, which would get the statement twice."
                  + " Check the table, and submit the SQL that is still needed")
              .formatted(job.id()));
    }
  }

  /** Returns what runs in a job's place, with the settings that its script had reached. */
  private ScriptRequest again(Target target, ServerFacts facts, JobView old, Retry changes) {
    JobRequest request = old.request();
    JobOptions given = requireNonNullElse(changes.options(), JobOptions.NONE);
    if (given.inOrder() != null || given.sqlMode() != null || given.timeZone() != null) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "A retry keeps the script's inOrder, sqlMode and timeZone."
              + " To change a setting, give the statement again with a SET before it");
    }
    Submission submission =
        new Submission(
            target.name(),
            request.database(),
            requireNonNullElse(changes.sql(), request.sql()),
            given.orElse(ScriptRemainder.shown(old).options()));
    if (changes.sql() == null) {
      return new ScriptRequest(target, submission, facts, List.of(request.statement()));
    }
    ScriptRequest replacement =
        ScriptRequest.read(targets, submission, request.context().session(), store.schema());
    if (replacement.statements().isEmpty()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "The SQL that should replace job "
              + request.id()
              + " has no statement. To skip the job, give DO 0");
    }
    return replacement;
  }
}
