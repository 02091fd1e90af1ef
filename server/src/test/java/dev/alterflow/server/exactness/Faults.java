package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/**
 * What can go wrong around a job, and what an operator may do to it. None may change its result.
 */
final class Faults {
  /** Long enough for another node to take over, so that the frozen one wakes as a zombie. */
  private static final Duration FREEZE = Duration.ofSeconds(25);

  /** A way to strike at a job. */
  record Fault(String name, BiConsumer<Job, Dice> strike) {}

  private final Stack stack;
  private final List<NodeProcess> processes;
  private final List<Fault> all = new ArrayList<>();
  private final Map<Long, AtomicInteger> pointsToCrash = new ConcurrentHashMap<>();
  private final Object requests = new Object();
  private final Object restarts = new Object();

  /** With child nodes, these and Temporal are knocked out too, so it must be the stack's own. */
  Faults(Stack stack, List<NodeProcess> processes) {
    this.stack = stack;
    this.processes = processes;
    stack.setFaultPoints(this::reach);
    all.add(new Fault("crash", this::crash));
    all.add(new Fault("crash", this::crash));
    all.add(
        later(
            "cut connections",
            (job, dice) -> {
              // A node that loses the metadata server while it starts gives up, as it should.
              synchronized (restarts) {
                cutConnections();
              }
            }));
    all.add(later("pause", (job, dice) -> pauseAndResume(job)));
    all.add(later("switch mode", (job, dice) -> switchMode(dice)));
    if (!processes.isEmpty()) {
      all.add(onProcess("kill a node", NodeProcess::restart));
      all.add(onProcess("stop a node", Faults::redeploy));
      all.add(onProcess("freeze a node", Faults::freeze));
      all.add(onProcess("kill Temporal", unused -> stack.temporal().restart()));
    }
  }

  Fault draw(Dice dice) {
    return dice.pick(all);
  }

  /**
   * Calls the API, again if it is unavailable. No connection is cut during a call, so one that was
   * refused has had no effect, unless it takes several connections, as a purge does.
   */
  <T> T request(Supplier<T> call) {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .atMost(Stack.TIMEOUT)
        .ignoreExceptionsMatching(Stack::isUnavailable)
        .until(
            () -> {
              synchronized (requests) {
                return call.get();
              }
            },
            Objects::nonNull);
  }

  /** Returns false if the job's state forbids the action. */
  boolean tryTo(JobAction action, Job job) {
    try {
      request(() -> stack.act(job, action));
      return true;
    } catch (AlterflowException e) {
      if (!e.is(ErrorCode.ILLEGAL_STATE)) {
        throw e;
      }
      return false;
    }
  }

  private static Fault later(String name, BiConsumer<Job, Dice> strike) {
    return new Fault(
        name,
        (job, dice) -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(dice.between(0, 1500)));
          strike.accept(job, dice);
        });
  }

  private Fault onProcess(String name, Consumer<NodeProcess> strike) {
    return later(
        name,
        (job, dice) -> {
          synchronized (restarts) {
            strike.accept(dice.pick(processes));
          }
        });
  }

  /** Native jobs pass a few points and copies pass many, so small numbers are the likelier. */
  private void crash(Job job, Dice dice) {
    pointsToCrash.put(job.id(), new AtomicInteger(dice.between(1, dice.pick(List.of(8, 30, 90)))));
  }

  private void reach(long jobId, String point) {
    AtomicInteger left = pointsToCrash.get(jobId);
    if (left != null && left.decrementAndGet() == 0) {
      pointsToCrash.remove(jobId);
      throw new FaultPoints.Crash(point);
    }
  }

  private void cutConnections() {
    String user = stack.mysql().login().user();
    try (TargetSession root = stack.mysql().root()) {
      synchronized (requests) {
        for (Row row :
            root.query("SELECT id FROM information_schema.processlist WHERE user = ?", user)) {
          assertThat(Application.errorOf(root, "KILL " + row.number(0)))
              .isIn(0, MySqlException.NO_SUCH_THREAD);
        }
      }
    }
  }

  private void pauseAndResume(Job job) {
    if (tryTo(JobAction.PAUSE, job) && !stack.await(job, JobState.PAUSED).state().isFinal()) {
      assertThat(tryTo(JobAction.RESUME, job)).as("resuming a paused job").isTrue();
    }
  }

  private void switchMode(Dice dice) {
    request(() -> stack.targets().setMode(Stack.TARGET, SchedulingMode.QUEUE, Stack.ACTOR));
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(dice.between(0, 1000)));
    request(() -> stack.targets().setMode(Stack.TARGET, SchedulingMode.CONCURRENT, Stack.ACTOR));
  }

  private static void redeploy(NodeProcess node) {
    node.terminate();
    node.restart();
  }

  private static void freeze(NodeProcess node) {
    node.freeze();
    Uninterruptibles.sleepUninterruptibly(FREEZE);
    node.thaw();
  }
}
