package dev.alterflow.activities.jobs.submit;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.jobs.schedule.Revertible;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.MemberRef;
import dev.alterflow.activities.jobs.store.SubmissionTable.NewJob;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.NamedObject;
import dev.alterflow.workflows.JobRef;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Describes jobs that are about to be stored. */
final class NewJobs {
  private static final SecureRandom RANDOM = new SecureRandom();

  private NewJobs() {}

  static NewJob of(ScriptRequest script, Statement statement, String submissionId, String actor) {
    return of(script, statement, newRef(), submissionId, null, null, actor);
  }

  /** Makes a job of a rollout's member, with the token by which its target will remember it. */
  static NewJob ofMember(
      ScriptRequest script,
      Statement statement,
      String submissionId,
      MemberRef member,
      String token,
      String actor) {
    return of(script, statement, new JobRef(0, token), submissionId, null, member, actor);
  }

  private static NewJob of(
      ScriptRequest script,
      Statement statement,
      JobRef ref,
      String submissionId,
      @Nullable Long retryOf,
      @Nullable MemberRef member,
      String actor) {
    // A stored program may have a table's name, and is no change to that table. Nor is an
    // ANALYZE, which would otherwise stand in the way of reverting the ALTER before it.
    // Nor are writes to rows: a revert carries them over, like the application's.
    List<NamedObject> changed =
        statement.changes().stream()
            .filter(
                name ->
                    statement.type() != StatementType.ANALYZE_TABLE && !statement.type().isOnRows())
            .filter(
                name ->
                    name.kind() == ObjectName.Kind.TABLE || name.kind() == ObjectName.Kind.SCHEMA)
            .map(NewJobs::named)
            .toList();
    List<NamedObject> objects = statement.named().stream().map(NewJobs::named).distinct().toList();
    JobRequest request =
        new JobRequest(
            ref,
            submissionId,
            script.target().name(),
            statement.database() != null ? statement.database() : script.submission().database(),
            statement.sql(),
            statement.type().wireName(),
            objects,
            new JobRequest.Context(
                statement.database(),
                statement.session(),
                script.server().version(),
                script.target().settings().defaults(),
                statement.run() == null ? List.of() : statement.run().segments(),
                member),
            null,
            retryOf,
            actor,
            Instant.now());
    return new NewJob(
        request,
        Set.copyOf(changed),
        statement.alteration() != null || statement.type() == StatementType.BATCHED_DATA
            ? JobQueue.REORG
            : JobQueue.GENERAL,
        script.options());
  }

  /** Makes a job that takes the place of an earlier one of its script. */
  static NewJob retryOf(
      ScriptRequest script, Statement statement, JobRequest earlier, String actor) {
    return of(
        script,
        statement,
        newRef(),
        earlier.submissionId(),
        earlier.id(),
        earlier.context().member(),
        actor);
  }

  static NewJob revertOf(Revertible job, JobOptions options, String actor) {
    JobRequest undone = job.request();
    List<NamedObject> objects =
        job.tables().stream().map(table -> new NamedObject(table.schema(), table.name())).toList();
    JobRequest request =
        new JobRequest(
            newRef(),
            UUID.randomUUID().toString(),
            undone.target(),
            undone.database(),
            "-- Revert job " + undone.id(),
            JobRequest.REVERT,
            objects,
            undone.context(),
            undone.id(),
            null,
            actor,
            Instant.now());
    JobQueue lane =
        job.original().plan().method() == Method.COPY ? JobQueue.REORG : JobQueue.GENERAL;
    return new NewJob(request, Set.copyOf(objects), lane, options);
  }

  private static NamedObject named(ObjectName name) {
    return new NamedObject(
        name.schema(), name.kind() == ObjectName.Kind.SCHEMA ? null : name.name());
  }

  private static JobRef newRef() {
    return new JobRef(0, HexFormat.of().toHexDigits(RANDOM.nextInt()));
  }
}
