package dev.alterflow.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.server.diff.DefinitionDiff;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show a job: its state, the definition's diff and its events.",
    footer = {"  alterflow show 42", "  alterflow show 42 --json | jq -r .state"})
final class ShowCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "ID", description = "The job.")
  long id;

  ShowCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    AlterflowClient client = invocation.connect();
    Job job = client.job(id);
    return invocation.done(job, out -> print(out, job, client.detail(id), client.events(id)));
  }

  private void print(Output out, Job job, JobDetail detail, List<JobEvent> events) {
    out.line("Job " + job.id() + " " + JobText.status(job));
    facts(job, detail).print(out);
    out.line("");
    out.line("Statement");
    out.block("  ", job.sql());
    List<String> diff = DefinitionDiff.of(job, detail);
    if (!diff.isEmpty()) {
      out.line("");
      out.line("Definition");
      out.diff("  ", diff, invocation.shell().showsColour());
    }
    out.line("");
    out.line("Events");
    Table rows = new Table();
    for (JobEvent event : events) {
      rows.row("  " + Quantities.time(event.at()), event.actor(), event.type(), event.message());
    }
    rows.print(out);
  }

  private static Table facts(Job job, JobDetail detail) {
    Table facts = new Table();
    add(facts, "Error", job.error(), JobText::problem);
    job.warnings().forEach(warning -> facts.row("  Warning", JobText.warning(warning)));
    add(facts, "Progress", job.progress(), progress -> JobText.progress(job, progress));
    add(facts, "Behind", job.blockedBy().isEmpty() ? null : job.blockedBy(), JobText::ids);
    add(
        facts,
        "Waiting",
        job.waitingFor(),
        wait -> wait.message() + " (since " + Quantities.time(wait.since()) + ")");
    if (job.state() == JobState.READY) {
      facts.row("  Next", JobText.cutOverAdvice(job));
    }
    facts.row("  Target", job.target());
    add(facts, "Database", job.database(), String::valueOf);
    add(facts, "Method", detail.reason(), reason -> job.method() + ": " + reason);
    add(
        facts,
        "Options",
        job.options().equals(JobOptions.NONE) ? null : job.options(),
        Json::write);
    facts.row("  Submitted", Quantities.time(job.createdAt()) + " by " + job.submittedBy());
    facts.row("  Submission", job.submissionId());
    add(facts, "Rollout", job.rolloutId(), String::valueOf);
    add(facts, "Reverts", job.revertOf(), other -> "job " + other);
    add(facts, "Reverted by", job.revertedBy(), other -> "job " + other);
    add(facts, "Retry of", job.retryOf(), other -> "job " + other);
    add(facts, "Retried as", job.retriedBy(), other -> "job " + other);
    add(facts, "Finished", job.finishedAt(), Quantities::time);
    add(facts, "Schema version", job.schemaVersion(), String::valueOf);
    add(facts, "Revertible", job.revertibleUntil(), until -> "until " + Quantities.time(until));
    return facts.row("  Workflow", requireNonNullElse(job.workflowUrl(), job.workflowId()));
  }

  private static <T> void add(
      Table facts, String label, @Nullable T value, Function<T, String> words) {
    if (value != null) {
      facts.row("  " + label, words.apply(value));
    }
  }
}
