package dev.alterflow.server.cli;

import dev.alterflow.api.Job;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Drop the old table that a job keeps.",
      "That frees its disk space, and the job can no longer be reverted."
    },
    footer = "  alterflow purge 42")
final class PurgeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  PurgeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Job job = invocation.connect().purge(id);
    invocation.answer(
        job, out -> out.line("Job " + id + " keeps no table now, and cannot be reverted."));
    return ExitStatus.DONE.code();
  }
}
