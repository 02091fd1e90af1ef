package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.ReorgTable;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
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

/** One run of one step: the job as last seen, and the way to report on it. */
public final class Attempt {
  /** The code of waitingFor while another session holds a table. */
  public static final String METADATA_LOCK = "METADATA_LOCK";

  /** The code of waitingFor after a step of a copy has lost a lock other than its swap's. */
  public static final String LOCK_WAIT = "LOCK_WAIT";

  /** The code of waitingFor while the target takes no writes. */
  public static final String TARGET_READ_ONLY = "TARGET_READ_ONLY";

  /** The code of waitingFor while the target does not answer. */
  public static final String TARGET_UNAVAILABLE = "TARGET_UNAVAILABLE";

  /** Work that cannot see a pause or a cancel for this long stops by itself. */
  private static final Duration BLIND_LIMIT = Duration.ofSeconds(5);

  private final Services services;
  private final Step step;
  private final long ticket;
  private final Target target;
  private final BooleanSupplier calledOff;
  private final BooleanSupplier turnIsOver;
  private volatile OpenJob job;
  private volatile long seenAt = System.nanoTime();
  private volatile boolean finished;
  private volatile @Nullable Supplier<Mirror> mirror;
  private volatile Instant waitEndsAt = Instant.MAX;
  private @Nullable Original original;
  private @Nullable Statement statement;

  /** What a copy shows in ddl_reorg. */
  public record Mirror(long epoch, Object checkpoint, Progress progress) {}

  /** The job that a revert undoes. */
  public record Original(JobRequest request, JobPlan plan, Instant startedAt, Kept kept) {
    public static Original of(MetadataSession session, long id, Kept kept) {
      HistoryTable.Finished job = HistoryTable.find(session, id).orElseThrow();
      return new Original(
          job.request(), requireNonNull(job.plan()), requireNonNull(job.startedAt()), kept);
    }
  }

  Attempt(
      Services services,
      OpenJob job,
      Step step,
      long ticket,
      BooleanSupplier calledOff,
      BooleanSupplier turnIsOver) {
    this.services = services;
    this.job = job;
    this.step = step;
    this.ticket = ticket;
    this.calledOff = calledOff;
    this.turnIsOver = turnIsOver;
    this.target = services.targets().get(job.request().target());
  }

  /** The job as it was a fraction of a second ago. Change it only through {@link #update}. */
  public OpenJob job() {
    return job;
  }

  public Step step() {
    return step;
  }

  public long ticket() {
    return ticket;
  }

  public Target target() {
    return target;
  }

  public String mark() {
    return job.request().ref().mark();
  }

  public JobPlan plan() {
    JobPlan plan = job.plan();
    if (plan == null) {
      throw new Stopped("the job is being planned again");
    }
    return plan;
  }

  /** The job's statement, or for a revert the one that it undoes. */
  public Statement statement() {
    if (statement == null) {
      statement = (isRevert() ? original().request() : job.request()).statement();
    }
    return statement;
  }

  public boolean isRevert() {
    return job.request().revertOf() != null;
  }

  public Original original() {
    if (original == null) {
      long id = requireNonNull(job.request().revertOf());
      original =
          services
              .store()
              .read(
                  "get",
                  session ->
                      Original.of(session, id, KeptTable.find(session, id).orElseThrow().kept()));
    }
    return original;
  }

  /** Whether the work should stop now. Answers at once, on any thread. */
  public boolean stopping() {
    return toldToStop() || (!isWindingUp() && System.nanoTime() - seenAt > BLIND_LIMIT.toNanos());
  }

  /** Like {@link #stopping}, for a build: it would lose hours to a short outage of the metadata. */
  public boolean toldToStop() {
    return finished || calledOff.getAsBoolean() || (!isWindingUp() && job.mustStop());
  }

  /** Stops if other jobs need the worker. For places from which the step can go on without loss. */
  public void shareWorker() {
    if (turnIsOver.getAsBoolean()) {
      throw new Stopped("a free worker");
    }
  }

  /** Throws {@link Stopped} if the work should stop now. */
  public void checkStop() {
    if (stopping()) {
      throw new Stopped("stopped");
    }
  }

  /** Sleeps, and then stops if it should. Keep it short. */
  public void rest(Duration time) {
    Uninterruptibles.sleepUninterruptibly(time);
    checkStop();
  }

  /** Reads the job again. */
  public synchronized void refresh() {
    see(services.store().read("get", session -> JobTable.find(session, job.id())));
  }

  public void update(Consumer<OpenJob> change) {
    update((session, open) -> change.accept(open));
  }

  /** Changes the job's row under its lock, unless the job has finished meanwhile. */
  public synchronized void update(BiConsumer<MetadataSession, OpenJob> change) {
    see(
        services
            .store()
            .transact(
                "update",
                session -> {
                  Optional<OpenJob> locked = JobTable.lock(session, job.id());
                  locked.ifPresent(
                      open -> {
                        if (!open.takeTicket(ticket)) {
                          finished = true;
                          throw new Stopped("a later attempt has taken over");
                        }
                        change.accept(session, open);
                        JobTable.save(session, open);
                      });
                  return locked;
                }));
  }

  /** Says what the job waits for, and returns for how long it has. */
  public Duration waitFor(String code, String message) {
    WaitingFor shown = job.waitingFor();
    if (shown == null || !shown.code().equals(code) || !shown.message().equals(message)) {
      update(open -> open.waitFor(code, message));
      shown = job.waitingFor();
    }
    return shown == null ? Duration.ZERO : Duration.between(shown.since(), Instant.now());
  }

  /** Says what stands between the job and its lock, and returns for how long it has tried. */
  public Duration waitForLock(String code, String obstacle) {
    update(
        open -> {
          open.waitFor(code, obstacle);
          open.wantLock();
        });
    return job.wantLock();
  }

  /** Ends the job's wait, if it is for one of these. */
  public void stopWaitingFor(Set<String> codes) {
    WaitingFor shown = job.waitingFor();
    if (shown != null && codes.contains(shown.code())) {
      update(OpenJob::stopWaiting);
    }
  }

  public void warn(String code, String message) {
    update(open -> open.warn(new Warning(code, message)));
  }

  /** Ends the job's wait if the attempt is still at work after that time. */
  public void stopWaitingAfter(Duration time) {
    waitEndsAt = Instant.now().plus(time);
  }

  /** Mirrors the copy now, and from now on twice a second. */
  public void mirrorFrom(Supplier<Mirror> source) {
    mirror = source;
    mirror();
  }

  /** Mirrors the copy if there is one, and reads the job again in any case. */
  public void mirror() {
    if (Instant.now().isAfter(waitEndsAt)) {
      waitEndsAt = Instant.MAX;
      update(
          open -> {
            open.stopWaiting();
            open.stopWantingLock();
          });
    }
    Supplier<Mirror> source = mirror;
    if (source == null) {
      refresh();
      return;
    }
    update(
        (session, open) -> {
          Mirror now = source.get();
          ReorgTable.mirror(session, open, now.epoch(), now.checkpoint(), now.progress());
        });
  }

  /** Runs a commit or a DDL statement between its two fault points. */
  public void between(String point, Runnable action) {
    reach("before-" + point);
    action.run();
    reach("after-" + point);
  }

  public void reach(String point) {
    services.faults().reach(job.id(), step.label() + ":" + point);
  }

  public void time(Timings.Kind kind, Duration time) {
    services.timings().record(kind, target.name(), time);
  }

  private boolean isWindingUp() {
    return step == Step.ROLL_BACK || step == Step.PUBLISH;
  }

  private void see(Optional<OpenJob> seen) {
    seen.ifPresentOrElse(open -> job = open, () -> finished = true);
    seenAt = System.nanoTime();
  }
}
