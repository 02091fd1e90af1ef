package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.jobs.KeptTables;
import dev.alterflow.activities.jobs.schedule.Admission;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobState;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The step {@code publish}: records the change, moves the job to history, wakes successors. */
final class Publication {
  private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

  private final Services services;

  Publication(Services services) {
    this.services = services;
  }

  /** What a change left on its target. */
  private record Result(@Nullable String before, @Nullable String after, @Nullable Kept kept) {}

  Outcome publish(Attempt attempt, boolean applied) {
    JobRequest request = attempt.job().request();
    Result result = applied ? result(attempt) : null;
    Long version = result == null ? null : raiseVersion(attempt, result);
    attempt.reach("before-history");
    Outcome outcome =
        services
            .store()
            .transact(
                "finish",
                session -> {
                  Switches switches = TargetTable.lock(session, request.target());
                  Optional<OpenJob> job = JobTable.lock(session, request.id());
                  if (job.isEmpty()) {
                    return Admission.finished(session, request.id());
                  }
                  JobState state =
                      applied
                          ? JobState.DONE
                          : job.get().cancelRequested() ? JobState.CANCELLED : JobState.FAILED;
                  recordKept(session, attempt, result);
                  services.scheduler().finish(session, switches, job.get(), state, version);
                  return Outcome.of(Kind.FINISHED, state.wireName());
                });
    attempt.reach("after-history");
    LOG.info("Job {} is {}", request.id(), outcome.note());
    return outcome;
  }

  private long raiseVersion(Attempt attempt, Result result) {
    JobRequest request = attempt.job().request();
    attempt.reach("before-version");
    long version =
        services
            .store()
            .transact(
                "finish",
                session ->
                    TargetTable.raiseVersion(session, request, result.before(), result.after()));
    attempt.reach("after-version");
    services.bell().ring(request.target());
    return version;
  }

  private static Result result(Attempt attempt) {
    JobPlan plan = attempt.plan();
    try (TargetSession session = attempt.target().borrow()) {
      ControlRow control = ControlRow.read(session, attempt.mark());
      Kept kept = KeptTables.describe(attempt, session, control.swapPosition());
      if (plan.before() != null && plan.after() != null) {
        return new Result(plan.before().text(), plan.after().text(), kept);
      }
      Fingerprint before = control.intent();
      return new Result(
          before == null ? null : before.definitions(),
          Fingerprint.take(session, attempt.statement()).definitions(),
          kept);
    }
  }

  private static void recordKept(
      MetadataSession session, Attempt attempt, @Nullable Result result) {
    JobRequest request = attempt.job().request();
    Long original = request.revertOf();
    if (original != null && result != null) {
      KeptTable.remove(session, original);
    } else if (original != null) {
      KeptTable.setUser(session, original, null);
    }
    if (result != null && result.kept() != null) {
      Duration retention = attempt.target().settings().retention();
      boolean revertible = attempt.plan().revertible() && !retention.isZero();
      KeptTable.add(
          session,
          new KeptTable.Entry(
              request.id(),
              request.target(),
              result.kept(),
              revertible,
              Instant.now().plus(retention),
              null));
    }
  }
}
