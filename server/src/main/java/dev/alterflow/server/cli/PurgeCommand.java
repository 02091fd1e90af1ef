package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.TargetStatus;
import dev.alterflow.api.TargetStatus.KeptTable;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Drop all the old tables that a job keeps; 'alterflow target list' names them.",
      "That frees their disk space, and the job can no longer be reverted."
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
    AlterflowClient client = invocation.connect();
    TargetStatus target = client.target(client.job(id).target());
    boolean lost = target.lostJobs().contains(id);
    List<KeptTable> kept =
        target.kept().stream().filter(table -> table.jobId() == id && !lost).toList();
    Job job = client.purge(id);
    return invocation.done(
        job,
        out -> {
          kept.forEach(
              table ->
                  out.line(
                      "Dropped the old version of "
                          + table.table()
                          + ", kept as "
                          + table.keptAs()
                          + "."));
          if (lost) {
            out.line(
                "Dropped the unfinished copy that was left of the lost change, if there was one.");
          }
          out.line("Job " + id + " keeps no table now, and cannot be reverted.");
        });
  }
}
