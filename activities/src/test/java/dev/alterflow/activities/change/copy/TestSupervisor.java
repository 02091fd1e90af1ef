package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Supervises a change that has no job: it records what it is told, and runs a test's actions. */
public final class TestSupervisor implements Supervisor {
  final List<WarningCode> warnings = new ArrayList<>();
  final List<String> messages = new ArrayList<>();
  final List<Problem> pauses = new ArrayList<>();

  /** What to do each time that the change reaches a fault point. */
  public final Map<String, Runnable> actions = new HashMap<>();

  JobOptions options = JobOptions.NONE;
  boolean cutOverRequested;
  volatile boolean paused;

  /** The session of the latest attempt. */
  TargetSession fenced;

  /** Ends a change that would otherwise never end. */
  private final Instant deadline = Instant.now().plusSeconds(120);

  @Override
  public JobOptions options() {
    return options;
  }

  @Override
  public boolean cutOverRequested() {
    return cutOverRequested;
  }

  @Override
  public boolean outsideWindow() {
    return false;
  }

  @Override
  public void checkServer(TargetSession session) {
    fenced = session;
  }

  @Override
  public void confirm() {
    checkStop();
  }

  @Override
  public boolean toldToStop() {
    return paused || Instant.now().isAfter(deadline);
  }

  @Override
  public boolean shouldStop() {
    return toldToStop();
  }

  @Override
  public void shareWorker() {}

  @Override
  public void waitFor(WaitCode code, String message) {}

  @Override
  public Duration waitForLock(String obstacle) {
    return Duration.ZERO;
  }

  @Override
  public void stopWaitingFor(Set<WaitCode> codes) {}

  @Override
  public void stopWaitingAfter(Duration time) {}

  @Override
  public void warn(WarningCode code, String message) {
    warnings.add(code);
    messages.add(message);
  }

  @Override
  public void pause(Problem problem) {
    pauses.add(problem);
  }

  @Override
  public void report(Supplier<CopyStatus> status) {}

  @Override
  public void time(Timer timer, Duration time) {}

  @Override
  public void reach(String point) {
    actions.getOrDefault(point, () -> {}).run();
  }
}
