package dev.alterflow.activities.change;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.time.Duration;
import java.util.Set;

/** Ends an attempt that cannot go on now. Its message must hold no user's data. */
public sealed class Stopped extends RuntimeException {
  /** Keeps a step that stops again and again from spinning. */
  private static final Duration USUAL_DELAY = Duration.ofMillis(250);

  private final Duration delay;

  public Stopped(String why) {
    this(why, USUAL_DELAY);
  }

  public Stopped(String why, Duration delay) {
    super(why, null, false, false);
    this.delay = delay;
  }

  /** How long to wait before the next attempt. */
  public Duration delay() {
    return delay;
  }

  /**
   * The table has changed since the plan was made, and nothing of the plan is left on the target.
   */
  public static final class PlanOutdated extends Stopped {
    public PlanOutdated() {
      super("a new plan, as the table has changed");
    }
  }

  /** The planned method failed without effect, and another one may do. */
  public static final class MethodFailed extends Stopped {
    private final Problem problem;
    private final Set<Method> ruledOut;

    public MethodFailed(Problem problem, Set<Method> ruledOut) {
      super(
          "a new plan after " + problem.code(),
          Duration.ofSeconds(problem.is(ErrorCode.LOCK_TIMEOUT) ? 1 : 0));
      this.problem = problem;
      this.ruledOut = ruledOut;
    }

    public Problem problem() {
      return problem;
    }

    public Set<Method> ruledOut() {
      return ruledOut;
    }
  }

  /** The job's window is closed, and the change has not taken effect, or not all of it. */
  public static final class WindowClosed extends Stopped {
    public WindowClosed() {
      super("its window", Duration.ZERO);
    }
  }

  /** The checkpoint on the target is at an earlier step than the job, or gone. */
  public static final class CopyBehind extends Stopped {
    public CopyBehind() {
      super("an earlier step of the copy");
    }
  }

  /** A copy found no moment to swap within its time. An operator has to ask again. */
  public static final class CutOverMissed extends Stopped {
    private final String explanation;

    public CutOverMissed(String explanation) {
      super("a manual cut-over", Duration.ZERO);
      this.explanation = explanation;
    }

    public String explanation() {
      return explanation;
    }
  }
}
