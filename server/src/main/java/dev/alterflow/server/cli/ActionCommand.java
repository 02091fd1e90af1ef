package dev.alterflow.server.cli;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Asks an unfinished job to do something, and returns without waiting until it has. */
abstract class ActionCommand implements Callable<Integer> {
  private final Invocation invocation;
  private final JobAction action;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  private ActionCommand(Invocation invocation, JobAction action) {
    this.invocation = invocation;
    this.action = action;
  }

  @Override
  public Integer call() {
    Job job = invocation.connect().act(id, action);
    String verb = action.path().replace('-', ' ');
    return invocation.done(
        job,
        out ->
            out.line("Asked job " + id + " to " + verb + "; it is " + JobText.status(job) + "."));
  }

  @Command(description = "Stop a job's work until it is resumed.", footer = "  alterflow pause 42")
  static final class Pause extends ActionCommand {
    Pause(Invocation invocation) {
      super(invocation, JobAction.PAUSE);
    }
  }

  @Command(description = "Let a paused job go on.", footer = "  alterflow resume 42")
  static final class Resume extends ActionCommand {
    Resume(Invocation invocation) {
      super(invocation, JobAction.RESUME);
    }
  }

  @Command(
      description = {
        "Stop a job and remove what it made.",
        "If its change has already taken effect, it ends as done."
      },
      footer = "  alterflow cancel 42")
  static final class Cancel extends ActionCommand {
    Cancel(Invocation invocation) {
      super(invocation, JobAction.CANCEL);
    }
  }

  @Command(
      description = "Let a ready job take effect now, even outside its window.",
      footer = "  alterflow cut-over 42 && alterflow watch 42 --until-done")
  static final class CutOver extends ActionCommand {
    CutOver(Invocation invocation) {
      super(invocation, JobAction.CUT_OVER);
    }
  }
}
