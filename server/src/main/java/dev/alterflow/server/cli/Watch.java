package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Warning;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Follows jobs until they end, one needs a cut-over, or the user's timeout ends. */
final class Watch {
  /** Small jobs end within this, so the first polls come quickly. */
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

  /** A job's progress is itself up to two seconds old. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final Invocation invocation;
  private final WatchFlags flags;
  private final WatchedJobs jobs;
  private final ProgressView view;
  private final Poller poller;

  Watch(Invocation invocation, AlterflowClient client, WatchFlags flags, List<Job> first) {
    this.invocation = invocation;
    this.flags = flags;
    this.jobs = new WatchedJobs(first, client::jobs, client::job);
    this.view = new ProgressView(invocation);
    this.poller = new Poller(view);
  }

  /** Prints a job's warnings now, and not again if the job comes to carry them itself. */
  void warn(long id, List<Warning> warnings) {
    view.warn(id, warnings);
  }

  /** Watches, sums up, and with {@code --json} prints that document of the jobs. */
  ExitStatus run(Interruption interruption, Function<List<Job>, Object> document) {
    if (flags.timeout != null) {
      interruption.after(flags.timeout);
    }
    try {
      follow();
    } finally {
      view.close();
    }
    List<Job> last = jobs.all();
    summarize(last);
    if (invocation.json) {
      invocation.out().json(document.apply(last));
    }
    return status(last);
  }

  private void follow() {
    view.show(jobs.all());
    Duration pause = FIRST_PAUSE;
    while (!isOver() && poller.pause(pause)) {
      int before = jobs.unfinished();
      poller.poll(jobs::refresh);
      view.show(jobs.all());
      // If a whole page of jobs has ended, more probably have, as after a failure early in a long
      // script. Fetch them without the usual pause.
      pause =
          before - jobs.unfinished() >= WatchedJobs.PAGE
              ? FIRST_PAUSE
              : Collections.min(List.of(pause.plus(pause.dividedBy(4)), LONGEST_PAUSE));
    }
  }

  private boolean isOver() {
    return jobs.unfinished() == 0
        || (!flags.untilDone && jobs.all().stream().anyMatch(Job::awaitsCutOver));
  }

  private ExitStatus status(List<Job> last) {
    if (!isOver()) {
      return poller.unfinishedStatus();
    }
    boolean failed =
        last.stream()
            .anyMatch(job -> job.state() == JobState.FAILED || job.state() == JobState.CANCELLED);
    return failed ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  private void summarize(List<Job> last) {
    Output out = invocation.words();
    Job first = last.get(0);
    if (last.size() > 1) {
      out.line(JobText.tally(last) + ".");
    } else if (first.revertibleUntil() != null) {
      out.line(
          "To undo it until %s: alterflow revert %s"
              .formatted(Quantities.time(first.revertibleUntil()), first.id()));
    }
    List<Long> failed = idsIn(last, JobState.FAILED);
    if (last.size() > 1 && !failed.isEmpty()) {
      out.line("Failed: " + JobText.ids(failed) + ". See: alterflow show " + failed.get(0));
      out.line("Once the cause is mended, go on with: alterflow retry " + failed.get(0));
    }
    for (Job job : last) {
      if (job.awaitsCutOver()) {
        out.line("Job " + job.id() + " has changed nothing yet. " + JobText.cutOverAdvice(job));
      }
    }
    if (!isOver()) {
      poller
          .outage()
          .ifPresent(problem -> invocation.err().line("alterflow: " + JobText.problem(problem)));
      out.line(
          "Stopped watching; %s on. To watch again: alterflow watch %s%s"
              .formatted(
                  jobs.unfinished() == 1 ? "the job goes" : "the jobs go",
                  first.id(),
                  last.size() > 1 ? " --script" : ""));
    }
  }

  private static List<Long> idsIn(List<Job> jobs, JobState state) {
    return jobs.stream().filter(job -> job.state() == state).map(Job::id).toList();
  }
}
