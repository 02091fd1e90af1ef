package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Strategy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis = "alterflow retry [OPTIONS] ID [SQL | -f FILE | -]",
    description = {
      "Go on with a script from a job that failed or was cancelled.",
      "What has run does not run again. SQL replaces that job, and options apply to it alone."
    },
    footer = {
      "  alterflow retry 42",
      "  alterflow retry 42 'ALTER TABLE tag ADD INDEX (name)'",
      "  alterflow retry 42 --strategy native"
    })
final class RetryCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(index = "0", paramLabel = "ID", description = "The failed or cancelled job.")
  long id;

  @Mixin SqlSource sql = new SqlSource();

  @Option(
      names = "--strategy",
      paramLabel = "HOW",
      order = 20,
      completionCandidates = Choices.Strategies.class,
      description = "auto, copy or native, as for submit.")
  @Nullable Strategy strategy;

  @Mixin WatchFlags.Detachable watch = new WatchFlags.Detachable();
  @Mixin RunFlags run = new RunFlags();

  RetryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String replacement = sql.isGiven() ? sql.read(invocation.shell()) : null;
    AlterflowClient client = invocation.connect();
    List<Job> jobs =
        client.retry(id, new Retry(replacement, run.options().strategy(strategy).build()));
    try (Interruption interruption = new Interruption()) {
      invocation
          .words()
          .line("The script goes on as " + JobText.ids(jobs.stream().map(Job::id).toList()) + ".");
      if (watch.detach) {
        return invocation.done(Map.of("jobs", jobs), out -> {});
      }
      return new Watch(invocation, client, watch, jobs)
          .run(interruption, last -> Map.of("jobs", last))
          .code();
    }
  }
}
