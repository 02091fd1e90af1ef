package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Watch a job until it ends or is ready.",
    footer = {"  alterflow watch 42", "  alterflow watch 42 --script --until-done --timeout 1h"})
final class WatchCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  @Option(names = "--script", description = "Watch all jobs that were submitted with it.")
  boolean script;

  @Mixin WatchFlags watch = new WatchFlags();

  WatchCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    AlterflowClient client = invocation.connect();
    Job job = client.job(id);
    List<Job> jobs = script ? submittedWith(job, client) : List.of(job);
    try (Interruption interruption = new Interruption()) {
      return new Watch(invocation, client, watch, jobs)
          .run(interruption, last -> script ? Map.of("jobs", last) : last.get(0))
          .code();
    }
  }

  private static List<Job> submittedWith(Job job, AlterflowClient client) {
    List<Job> jobs = new ArrayList<>();
    List<Job> page;
    do {
      Long before = jobs.isEmpty() ? null : jobs.get(jobs.size() - 1).id();
      page =
          client.jobs(
              new JobFilter(
                  null, null, null, null, job.submissionId(), before, JobFilter.MAX_LIMIT));
      jobs.addAll(page);
    } while (page.size() == JobFilter.MAX_LIMIT);
    // A failure that a retry has taken over no longer decides how the script ends.
    return jobs.stream().filter(one -> one.retriedBy() == null).toList();
  }
}
