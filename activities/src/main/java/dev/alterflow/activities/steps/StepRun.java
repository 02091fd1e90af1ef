package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.jobs.JobSystem;
import dev.alterflow.activities.jobs.ledger.Recognised;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.ReorgTable;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of one step. It supervises the change on behalf of the job: what the change asks is read
 * from the job's row, and what it reports is written there.
 */
final class StepRun implements Supervisor {
  /** Work that cannot see a pause or a cancel for this long stops by itself. */
  private static final Duration BLIND_LIMIT = Duration.ofSeconds(5);

  /**
   * What the worker knows of this run.
   *
   * @param ticket Temporal's time when it scheduled the run; a later run supersedes it
   * @param cancelled whether Temporal or the node has called the run off
   * @param workerWanted whether the run has had its share of a worker that other jobs wait for
   */
  record Assignment(
      Step step, long ticket, BooleanSupplier cancelled, BooleanSupplier workerWanted) {}

  private final MetadataStore store;
  private final TargetGuard guard;
  private final Timings timings;
  private final FaultPoints faults;
  private final Assignment assignment;
  private final Target target;

  // The step's thread and the thread that polls both use these.
  private volatile OpenJob job;
  private volatile long seenAt = System.nanoTime();
  private volatile boolean superseded;
  private volatile @Nullable Recognised server;
  private volatile @Nullable Supplier<CopyStatus> status;
  private volatile Instant waitEndsAt = Instant.MAX;

  StepRun(JobSystem system, FaultPoints faults, Assignment assignment, Target target, OpenJob job) {
    store = system.store();
    guard = system.guard();
    timings = system.timings();
    this.faults = faults;
    this.assignment = assignment;
    this.target = target;
    this.job = job;
  }

  /** The job as it was a fraction of a second ago. Change it only through {@link #update}. */
  OpenJob job() {
    return job;
  }

  Step step() {
    return assignment.step();
  }

  /** Whether the step has to run to its end although the job is being paused or cancelled. */
  boolean cleansUp() {
    return step() == Step.ROLL_BACK || step() == Step.REMOVE_BRIDGE;
  }

  Target target() {
    return target;
  }

  String metadataSchema() {
    return store.schema();
  }

  /** All that the change needs to know of the job. */
  ChangeContext context() {
    JobRequest request = job.request();
    Long revertOf = request.revertOf();
    Original original = null;
    if (revertOf != null) {
      original =
          store.read(
              "get",
              session ->
                  HistoryTable.find(session, revertOf)
                      .orElseThrow()
                      .asOriginal(session, KeptTable.find(session, revertOf).orElseThrow().kept()));
    }
    return new ChangeContext(
        target,
        request.id(),
        request.mark(),
        assignment.ticket(),
        original != null ? original.statement() : request.statement(),
        requireNonNull(job.startedAt()),
        original,
        this);
  }

  void update(Consumer<OpenJob> change) {
    update((session, open) -> change.accept(open));
  }

  /** Changes the job's row under its lock, unless the job has finished meanwhile. */
  synchronized void update(BiConsumer<MetadataSession, OpenJob> change) {
    see(
        store.transact(
            "update",
            session -> {
              Optional<OpenJob> locked = JobTable.reload(session, job.request(), true);
              locked.ifPresent(
                  open -> {
                    if (!open.takeTicket(assignment.ticket())) {
                      superseded = true;
                      throw new Stopped("a later attempt has taken over");
                    }
                    change.accept(session, open);
                    JobTable.save(session, open);
                  });
              return locked;
            }));
  }

  /** Reads the job again, and mirrors the copy's status if there is one. */
  void poll() {
    if (Instant.now().isAfter(waitEndsAt)) {
      waitEndsAt = Instant.MAX;
      update(
          open -> {
            open.waiting().stop();
            open.waiting().stopWantingLock();
          });
    }
    Supplier<CopyStatus> source = status;
    if (source == null) {
      reload();
      return;
    }
    update(
        (session, open) -> {
          CopyStatus now = source.get();
          ReorgTable.mirror(session, open, now.epoch(), now.checkpoint(), now.progress());
        });
  }

  /** Lets the server on which this run worked remember that the job is done. */
  void recordOnTarget(JobOutcome outcome) {
    Recognised checked = server;
    if (checked != null) {
      guard.recordDone(target, checked, job.request().ref(), outcome);
    }
  }

  /** For how long the job has waited for what it shows. */
  Duration waited() {
    WaitingFor shown = job.waiting().reason();
    return shown == null ? Duration.ZERO : Duration.between(shown.since(), Instant.now());
  }

  @Override
  public JobOptions options() {
    return job.options();
  }

  @Override
  public boolean cutOverRequested() {
    return job.gate().isDue();
  }

  @Override
  public boolean outsideWindow() {
    return job.gate().outsideWindow();
  }

  @Override
  public void checkServer(TargetSession session) {
    Optional<Recognised> found = guard.checkForStep(target, session, job.request().ref());
    server = found.orElse(null);
    if (found.isPresent() && !cleansUp()) {
      Optional<String> earlier = guard.earlierJobOnSameServer(found.get(), job.request());
      if (earlier.isPresent()) {
        waitFor(WaitCode.SHARED_SERVER, earlier.get());
        throw new Stopped("an earlier job on its server", Failures.OUTAGE_DELAY);
      }
    }
  }

  @Override
  public void confirm() {
    if (job.isAt(step())) {
      reload();
    } else {
      update(
          open -> {
            if (!open.isAt(Step.PUBLISH)) {
              open.enter(step());
            }
          });
    }
    checkStop();
    stopWaitingFor(
        Set.of(WaitCode.TARGET_UNAVAILABLE, WaitCode.WRONG_SERVER, WaitCode.SHARED_SERVER));
  }

  @Override
  public boolean toldToStop() {
    OpenJob seen = job;
    return superseded
        || assignment.cancelled().getAsBoolean()
        || seen.isAt(Step.PUBLISH)
        || (!cleansUp() && seen.mustStop());
  }

  @Override
  public boolean shouldStop() {
    return toldToStop() || (!cleansUp() && System.nanoTime() - seenAt > BLIND_LIMIT.toNanos());
  }

  @Override
  public void shareWorker() {
    if (assignment.workerWanted().getAsBoolean()) {
      throw new Stopped("a free worker");
    }
  }

  @Override
  public void waitFor(WaitCode code, String message) {
    WaitingFor shown = job.waiting().reason();
    if (shown == null || !shown.is(code) || !shown.message().equals(message)) {
      update(open -> open.waiting().start(code, message));
    }
  }

  @Override
  public Duration waitForLock(String obstacle) {
    update(
        open -> {
          open.waiting().start(WaitCode.METADATA_LOCK, obstacle);
          open.waiting().wantLock();
        });
    return job.waiting().wantLock();
  }

  @Override
  public void stopWaitingFor(Set<WaitCode> codes) {
    WaitingFor shown = job.waiting().reason();
    if (shown != null && codes.stream().anyMatch(shown::is)) {
      update(
          open -> {
            boolean forWindow = open.waiting().isForWindow();
            open.waiting().stop();
            if (forWindow) {
              open.waiting().startForWindow();
            }
          });
    }
  }

  @Override
  public void stopWaitingAfter(Duration time) {
    waitEndsAt = Instant.now().plus(time);
  }

  @Override
  public void warn(WarningCode code, String message) {
    update(open -> open.warn(Warning.of(code, message)));
  }

  @Override
  public void pause(Problem problem) {
    update(open -> open.pauseFor(problem));
  }

  @Override
  public void report(Supplier<CopyStatus> source) {
    status = source;
    poll();
  }

  @Override
  public void time(Timer timer, Duration time) {
    Timings.Kind kind =
        switch (timer) {
          case THROTTLED -> Timings.Kind.THROTTLED;
          case TABLE_LOCK -> Timings.Kind.TABLE_LOCK;
        };
    timings.record(kind, target.name(), time);
  }

  @Override
  public void reach(String point) {
    faults.reach(job.id(), step().label() + ":" + point);
  }

  private synchronized void reload() {
    see(store.read("get", session -> JobTable.reload(session, job.request(), false)));
  }

  private void see(Optional<OpenJob> seen) {
    seen.ifPresentOrElse(open -> job = open, () -> superseded = true);
    seenAt = System.nanoTime();
  }
}
