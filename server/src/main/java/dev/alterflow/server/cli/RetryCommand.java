package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Strategy;
import java.nio.file.Path;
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
      "What has run does not run again. SQL and options apply to that job alone."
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

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SQL",
      description = "Statements to run in its place, or - to read them from standard input.")
  @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      order = 1,
      description = "Read those statements from a file.")
  @Nullable Path file;

  @Option(names = "--detach", order = 11, description = "Return once the jobs are accepted.")
  boolean detach;

  @Option(
      names = "--strategy",
      paramLabel = "HOW",
      order = 20,
      completionCandidates = Choices.Strategies.class,
      description = "auto, copy or native, as for submit.")
  @Nullable Strategy strategy;

  @Mixin WatchFlags watch = new WatchFlags();
  @Mixin RunFlags run = new RunFlags();

  RetryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String replacement =
        sql == null && file == null ? null : ScriptFlags.script(sql, file, invocation.shell());
    AlterflowClient client = invocation.connect();
    List<Job> jobs =
        client.retry(id, new Retry(replacement, run.options().strategy(strategy).build()));
    try (Interruption interruption = new Interruption()) {
      invocation
          .words()
          .line("The script goes on as " + JobText.ids(jobs.stream().map(Job::id).toList()) + ".");
      if (detach) {
        invocation.answer(Map.of("jobs", jobs), out -> {});
        return ExitStatus.DONE.code();
      }
      return new Watch(invocation, client, watch, jobs)
          .run(interruption, last -> Map.of("jobs", last))
          .code();
    }
  }
}
