package dev.alterflow.server.cli;

import com.google.common.base.CaseFormat;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Change the speed, the cut-over, the window or the lock wait of an unfinished job.",
    footer = {
      "  alterflow tune 42 --threads 2 --max-rows-per-second 5000",
      "  alterflow tune 42 --cut-over manual",
      "  alterflow tune 42 --reset threads,max-rows-per-second"
    })
final class TuneCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  @Mixin TuningFlags tuning = new TuningFlags();

  @Option(
      names = "--reset",
      paramLabel = "OPTION",
      split = ",",
      order = 36,
      description = "Give these options their defaults again, as in --reset threads,batch-size.")
  List<String> reset = new ArrayList<>();

  TuneCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    JobPatch patch = tuning.patch(reset.stream().map(TuneCommand::optionName).toList());
    if (patch.toOptions().equals(JobOptions.NONE) && reset.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "Say what to change: --threads, --batch-size, --max-rows-per-second, --cut-over,"
              + " --max-lock-wait-millis, --window or --reset");
    }
    Job job = invocation.connect().tune(id, patch);
    return invocation.done(
        job, out -> out.line("Job " + id + " now has the options " + Json.write(job.options())));
  }

  /** Turns a flag's name, such as batch-size, into the API's, and leaves the API's as it is. */
  private static String optionName(String name) {
    return name.contains("-") ? CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, name) : name;
  }
}
