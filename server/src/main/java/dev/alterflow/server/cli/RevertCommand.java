package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Undo a finished job, keeping the writes made since.",
      "The undoing is a job of its own, which is watched as by submit."
    },
    footer = {"  alterflow revert 42", "  alterflow revert 42 --cut-over manual --detach"})
final class RevertCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job to undo.")
  long id;

  @Mixin WatchFlags.Detachable watch = new WatchFlags.Detachable();
  @Mixin RunFlags run = new RunFlags();

  RevertCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    AlterflowClient client = invocation.connect();
    Job job = client.revert(id, run.options().build());
    try (Interruption interruption = new Interruption()) {
      invocation.words().line("Job " + job.id() + " reverts job " + id + ".");
      if (watch.detach) {
        return invocation.done(job, out -> {});
      }
      return new Watch(invocation, client, watch, List.of(job))
          .run(interruption, last -> last.get(0))
          .code();
    }
  }
}
