package dev.alterflow.activities.jobs.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WireName;
import dev.alterflow.workflows.Route;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished job: its request and its row in ddl_job. Changes, and the events that they make,
 * are stored by {@link JobTable#save}.
 */
public final class OpenJob {
  /** The actor of what no person did. */
  public static final String SYSTEM = "alterflow";

  /** How long a wake-up may go unanswered before the reconciler sends it again. */
  static final Duration WAKE_TIMEOUT = Duration.ofSeconds(4);

  private static final int MAX_WARNINGS = 50;

  /** The schema state of a change that everyone sees. */
  private static final String PUBLIC = "public";

  private final JobRequest request;
  private final DdlJobRecord row;
  private final boolean targetPaused;
  private final List<JobEvent> events = new ArrayList<>();

  OpenJob(JobRequest request, DdlJobRecord row, boolean targetPaused) {
    this.request = request;
    this.row = row;
    this.targetPaused = targetPaused;
  }

  public JobRequest request() {
    return request;
  }

  public long id() {
    return request.id();
  }

  public JobState state() {
    return WireName.parse(JobState.class, row.getState());
  }

  public void moveTo(JobState state) {
    if (state != state()) {
      checkState(
          Transitions.allows(state(), state),
          "Job %s cannot go from %s to %s",
          id(),
          state(),
          state);
      row.setState(state.wireName());
      note(SYSTEM, state.wireName(), "");
    }
  }

  /** Whether it has become, or ceased to be, ready or paused since it was read or saved. */
  public boolean settledStateChanged() {
    JobState before = WireName.parse(JobState.class, row.original().getState());
    return before != state() && (before.isSettled() || state().isSettled());
  }

  public boolean isAt(Step step) {
    return step.label().equals(row.getStep());
  }

  /** The steps that its plan needs; null without a plan. */
  public @Nullable Route route() {
    Method method = method();
    if (method == null) {
      return null;
    }
    return method == Method.COPY
        ? Route.COPY
        : method.readsRows() ? Route.REBUILD : Route.STATEMENT;
  }

  /** The step of the change that is to run next, or is running. */
  public Step dueStep() {
    Route route = route();
    if (route == null) {
      return Step.PLAN;
    }
    if (route == Route.COPY && isAt(Step.CUT_OVER)) {
      // A cut-over may have put triggers on the table. A job that waits must not have them.
      return gate().isDue() && !mustStop() ? Step.CUT_OVER : Step.REMOVE_BRIDGE;
    }
    if (route == Route.COPY && isAt(Step.FOLLOW) && gate().isDue()) {
      return Step.CUT_OVER;
    }
    return route.steps().stream().filter(this::isAt).findFirst().orElse(route.steps().get(0));
  }

  public void enter(Step step) {
    if (!isAt(step)) {
      row.setStep(step.label());
      row.setLockWantedAt(null);
      // The event of the job's final state follows at once, and says more.
      if (step != Step.PUBLISH) {
        note(SYSTEM, "step", step.label());
      }
      row.setSchemaState(
          switch (step) {
            case PLAN, APPLY, REBUILD, ROLL_BACK, PUBLISH -> "none";
            case PREPARE -> "write_only";
            case BACKFILL, BUILD_INDEXES, VERIFY, REMOVE_BRIDGE, FOLLOW, CUT_OVER ->
                "write_reorganization";
          });
    }
  }

  /** Records that a job on rows has taken effect. Other jobs show that by their schema version. */
  public void markRowsCommitted() {
    row.setSchemaState(PUBLIC);
  }

  public boolean rowsCommitted() {
    return row.getSchemaState().equals(PUBLIC);
  }

  public void note(String actor, String type, String message) {
    events.add(new JobEvent(Instant.now(), actor, type, message));
  }

  /** The options in force: the job's own, then its target's defaults. */
  public JobOptions options() {
    return Json.read(row.getOptionsJson(), JobOptions.class).orElse(request.context().defaults());
  }

  public void changeOptions(JobPatch changes) {
    row.setOptionsJson(
        Json.write(changes.applyTo(Json.read(row.getOptionsJson(), JobOptions.class))));
  }

  public JobQueue lane() {
    return WireName.parse(JobQueue.class, row.getLane());
  }

  public @Nullable Method method() {
    return row.getMethod() == null ? null : WireName.parse(Method.class, row.getMethod());
  }

  public @Nullable Plan plan() {
    return Columns.parse(row.getPlanJson(), Plan.class);
  }

  public void setPlan(Plan plan, JobQueue queue) {
    row.setPlanJson(Json.write(plan));
    row.setMethod(plan.method().wireName());
    row.setQueue(queue.wireName());
    note(SYSTEM, "planned", plan.method().wireName() + ": " + plan.summary().reason());
  }

  public Set<Method> ruledOut() {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToStream(row.getRuledOut())
        .map(name -> WireName.parse(Method.class, name))
        .collect(toSet());
  }

  /** Drops the plan, so that the job is planned again without these methods. */
  public void forgetPlan(Set<Method> ruledOut) {
    row.setPlanJson(null);
    row.setMethod(null);
    row.setRuledOut(ruledOut.stream().sorted().map(Method::wireName).collect(joining(",")));
  }

  public Slot slot() {
    return WireName.parse(Slot.class, row.getSlot());
  }

  public void setSlot(Slot slot) {
    row.setSlot(slot.wireName());
  }

  /** When it was granted its claims, which it then keeps to its end. */
  public @Nullable Instant startedAt() {
    return Columns.instantOrNull(row.getStartedAt());
  }

  public void start() {
    row.setStartedAt(Columns.now());
  }

  public boolean targetPaused() {
    return targetPaused;
  }

  public boolean pauseRequested() {
    return row.getPauseRequested();
  }

  public void requestPause(boolean requested) {
    row.setPauseRequested(requested);
  }

  /** Stops the job until an operator has dealt with the problem. */
  public void pauseFor(Problem problem) {
    if (state() != JobState.ROLLING_BACK) {
      setError(problem);
      requestPause(true);
      note(SYSTEM, JobAction.PAUSE.path(), problem.message());
    }
  }

  public boolean cancelRequested() {
    return row.getCancelRequested();
  }

  /** Sends the job towards {@code cancelled}, unless it is already being rolled back. */
  public void cancel(String actor, String why) {
    note(actor, JobAction.CANCEL.path(), why);
    if (state() != JobState.ROLLING_BACK) {
      row.setCancelRequested(true);
      moveTo(JobState.ROLLING_BACK);
      waiting().stop();
    }
  }

  /** Sends the job towards {@code failed}, unless it is already being rolled back. */
  public void fail(Problem error) {
    if (state() != JobState.ROLLING_BACK) {
      setError(error);
      moveTo(JobState.ROLLING_BACK);
      waiting().stop();
    }
  }

  public CutOverGate gate() {
    return new CutOverGate(this);
  }

  public JobWait waiting() {
    return new JobWait(this);
  }

  /** Whether its work must stop: it is being paused or rolled back, or the brake is on. */
  public boolean mustStop() {
    return pauseRequested() || targetPaused || state() == JobState.ROLLING_BACK;
  }

  /** Whether no step of it is running, and none will until it is woken. */
  public boolean parked() {
    return row.getParked();
  }

  public boolean workflowStarted() {
    return row.getWorkflowStarted();
  }

  /** Records that the workflow has asked for admission, and so has seen every wake-up so far. */
  public void answer(boolean parks) {
    row.setWorkflowStarted(true);
    // The reconciler wakes the job when its window opens, so no workflow needs a timer for that.
    WaitingFor waiting = waiting().reason();
    Instant opening =
        parks && waiting != null && waiting.is(WaitCode.WINDOW) ? waiting.until() : null;
    row.setWakeAt(opening == null ? null : Columns.time(opening));
    row.setParked(parks);
    if (parks) {
      waiting().stopWantingLock();
    }
  }

  /** Returns false if a later attempt has changed the job, and else bars the earlier ones. */
  public boolean takeTicket(long ticket) {
    if (ticket < row.getTicket()) {
      return false;
    }
    row.setTicket(ticket);
    return true;
  }

  /** Makes the reconciler repeat a wake-up that gets lost. */
  public void expectAnswer() {
    row.setWakeAt(Columns.time(Instant.now().plus(WAKE_TIMEOUT)));
  }

  public @Nullable Problem error() {
    return Columns.parse(row.getErrorJson(), Problem.class);
  }

  public void setError(@Nullable Problem error) {
    row.setErrorJson(Columns.json(error));
  }

  public void warn(Warning warning) {
    List<Warning> warnings = new ArrayList<>(Json.readList(row.getWarningsJson(), Warning.class));
    if (!warnings.contains(warning) && warnings.size() < MAX_WARNINGS) {
      warnings.add(warning);
      row.setWarningsJson(Json.write(warnings));
      note(SYSTEM, "warning", warning.message());
    }
  }

  DdlJobRecord row() {
    return row;
  }

  List<JobEvent> unsavedEvents() {
    return events;
  }
}
