package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.Job;
import dev.alterflow.api.NodeUnreachableException;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Submission;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = "alterflow submit [OPTIONS] (SQL | -f FILE | -)",
    description = {
      "Run statements, and watch them until they end or one is ready.",
      "Ctrl-C stops the watching, not the jobs."
    },
    footer = {
      "  alterflow submit -d shop 'ALTER TABLE orders ADD INDEX (created_at)'",
      "  alterflow submit -d shop -f migration.sql --key release-42 --timeout 30m",
      "  alterflow submit -d shop --cut-over manual --detach - < migration.sql"
    })
final class SubmitCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin ScriptFlags script = new ScriptFlags();
  @Mixin WatchFlags.Detachable watch = new WatchFlags.Detachable();

  @Option(
      names = "--key",
      paramLabel = "KEY",
      order = 10,
      description = "Run again with the same key, the command picks up the same jobs.")
  @Nullable String key;

  @Option(
      names = "--skip-plan",
      order = 12,
      description =
          "Don't plan the script first to show its warnings. That saves time on a large dump.")
  boolean skipPlan;

  SubmitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Submission submission = script.submission(invocation.shell());
    AlterflowClient client = invocation.connect();
    if (key != null) {
      AlterflowClient.checkKey(key);
    }
    List<Plan> plans = List.of();
    Problem planFailure = null;
    try {
      plans = skipPlan ? plans : client.plan(submission);
    } catch (AlterflowException e) {
      // A plan needs the target, but a submission can wait for it. If the script itself is at
      // fault, the submission is refused with the same message.
      planFailure = e.problem();
    }
    try (Interruption interruption = new Interruption()) {
      Receipt receipt;
      try {
        receipt = client.submitForReceipt(submission, key);
      } catch (NodeUnreachableException e) {
        String advice =
            key == null
                ? "Look at 'alterflow jobs' before you submit it again."
                : "It is safe to run this command again.";
        return invocation
            .reportUnknownOutcome(e, "The script may have been accepted all the same. " + advice)
            .code();
      }
      List<Job> jobs = receipt.jobs();
      invocation.words().line(accepted(receipt));
      if (planFailure != null && !receipt.repeated()) {
        invocation
            .words()
            .line(
                "Its warnings are unknown, as it could not be planned: "
                    + JobText.problem(planFailure));
      }
      if (jobs.isEmpty()) {
        return invocation.done(receipt, out -> {});
      }
      Watch watcher = new Watch(invocation, client, watch, jobs);
      // A repeated key runs nothing, so what the plan says about running the script does not apply.
      for (int i = 0; !receipt.repeated() && i < Math.min(jobs.size(), plans.size()); i++) {
        watcher.warn(jobs.get(i).id(), plans.get(i).warnings());
      }
      if (watch.detach) {
        return invocation.done(receipt, out -> {});
      }
      return watcher.run(interruption, last -> new Receipt(last, receipt.repeated())).code();
    }
  }

  private static String accepted(Receipt receipt) {
    List<Job> jobs = receipt.jobs();
    if (jobs.isEmpty()) {
      return "The script has no statement to run.";
    }
    Job first = jobs.get(0);
    String ids =
        jobs.size() == 1
            ? "job " + first.id()
            : "jobs " + first.id() + " to " + jobs.get(jobs.size() - 1).id();
    return receipt.repeated()
        ? "Nothing new was run: this key was used at %s, for %s."
            .formatted(Quantities.time(first.createdAt()), ids)
        : "Accepted as " + ids + ".";
  }
}
