package dev.alterflow.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "List jobs, newest first.",
    footer = {
      "  alterflow jobs --state running",
      "  alterflow jobs --table shop.orders --since 2026-01-01 --limit 100"
    })
final class JobsCommand implements Callable<Integer> {
  private static final int COLUMNS_IN_A_PIPE = 200;

  private final Invocation invocation;

  @Option(
      names = {"-t", "--target"},
      paramLabel = "TARGET",
      description = "Only those on this MySQL server.")
  @Nullable String target;

  @Option(
      names = {"-d", "--database"},
      paramLabel = "DATABASE",
      description = "Only those in this schema.")
  @Nullable String database;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Only those that name this table, such as orders or shop.orders.")
  @Nullable String table;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      completionCandidates = Choices.States.class,
      description = "Only those in this state: ${COMPLETION-CANDIDATES}.")
  @Nullable JobState state;

  @Option(names = "--submission", paramLabel = "ID", description = "Only those of one script.")
  @Nullable String submission;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Only those submitted from this day (2026-01-31, in UTC) or ISO time on.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description = "Only those submitted up to the end of this day, or before this time.")
  @Nullable String until;

  @Option(names = "--before", paramLabel = "ID", description = "Only those older than this job.")
  @Nullable Long before;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many, up to " + JobFilter.MAX_LIMIT + "; by default ${DEFAULT-VALUE}.")
  int limit = 20;

  JobsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    JobFilter filter =
        new JobFilter(
            target,
            database,
            table,
            state,
            submission,
            before,
            limit,
            since == null ? null : JobFilter.parseSince(since),
            until == null ? null : JobFilter.parseUntil(until));
    List<Job> jobs = invocation.connect().jobs(filter);
    return invocation.done(Map.of("jobs", jobs), out -> print(out, jobs));
  }

  private void print(Output out, List<Job> jobs) {
    if (jobs.isEmpty()) {
      out.line("No jobs.");
      return;
    }
    Instant now = Instant.now();
    Table rows = new Table().row("ID", "STATE", "METHOD", "TARGET", "DATABASE", "AGE", "STATEMENT");
    for (Job job : jobs) {
      rows.row(
          Long.toString(job.id()),
          job.state().wireName() + remark(job),
          requireNonNullElse(job.method(), "-"),
          job.target(),
          requireNonNullElse(job.database(), "-"),
          Quantities.duration(
              Duration.between(job.createdAt(), now).truncatedTo(ChronoUnit.SECONDS)),
          JobText.statement(job.sql()));
    }
    rows.print(
        out, invocation.shell().screen().get().map(Screen::columns).orElse(COLUMNS_IN_A_PIPE));
    if (jobs.size() == limit) {
      invocation.err().line("For older jobs, add --before " + jobs.get(jobs.size() - 1).id());
    }
  }

  private static String remark(Job job) {
    if (job.state().isFinal()) {
      return job.revertedBy() == null ? "" : " (reverted by " + job.revertedBy() + ")";
    }
    if (!job.blockedBy().isEmpty()) {
      return " behind " + job.blockedBy().get(0) + JobText.queueModeRemark(job);
    }
    return (job.progress() == null ? "" : " " + JobText.percent(job.progress()))
        + (job.waitingFor() == null ? "" : " (" + job.waitingFor().code() + ")");
  }
}
