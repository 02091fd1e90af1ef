package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Change the speed or the cut-over of an unfinished job.",
    footer = {
      "  alterflow tune 42 --threads 2 --max-rows-per-second 5000",
      "  alterflow tune 42 --cut-over manual"
    })
final class TuneCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  @Mixin TuningFlags tuning = new TuningFlags();

  TuneCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    JobPatch patch = tuning.patch();
    if (patch.toOptions().equals(JobOptions.NONE)) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "Say what to change: --threads, --batch-size, --max-rows-per-second or --cut-over");
    }
    Job job = invocation.connect().tune(id, patch);
    invocation.answer(
        job, out -> out.line("Job " + id + " now has the options " + Json.write(job.options())));
    return ExitStatus.DONE.code();
  }
}
