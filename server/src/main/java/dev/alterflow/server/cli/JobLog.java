package dev.alterflow.server.cli;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns successive polls of jobs into log lines, one for each change. */
final class JobLog {
  /** Keeps a day's copy to a few thousand lines, and shows a CI system that the step is alive. */
  private static final Duration REPEAT_AFTER = Duration.ofSeconds(15);

  /** A failure early in a long script cancels all the rest, which must not bury the failure. */
  private static final int SKIPPED_JOBS_NAMED = 10;

  private static final int SHORT_SCRIPT = 20;
  private static final int STATEMENT_COLUMNS = 100;

  private final boolean withProgress;
  private final Map<Long, Printed> printed = new HashMap<>();
  private final Map<Long, Set<Warning>> warned = new HashMap<>();
  private final Set<Long> finished = new HashSet<>();
  private int skipped;

  private record Printed(String situation, Instant at) {}

  /** Without progress, only warnings, endings and states that need a person are printed. */
  JobLog(boolean withProgress) {
    this.withProgress = withProgress;
  }

  List<String> newLines(List<Job> jobs, Instant now) {
    List<String> lines = new ArrayList<>();

    for (Job job : jobs) {
      if (finished.contains(job.id())) {
        continue;
      }
      if (job.state().isFinal()) {
        finished.add(job.id());
        addEnding(job, lines);
      } else if (job.state().isSettled() || (withProgress && !waitsForOwnScript(job, jobs))) {
        addSituation(job, now, lines);
      }
      lines.addAll(newWarnings(job.id(), job.warnings()));
    }
    return lines;
  }

  /** Returns a line for each of these warnings that has not been printed for this job. */
  List<String> newWarnings(long id, List<Warning> warnings) {
    List<String> lines = new ArrayList<>();
    for (Warning warning : warnings) {
      if (warned.computeIfAbsent(id, unused -> new HashSet<>()).add(warning)) {
        lines.add("Job " + id + " warning: " + JobText.warning(warning));
      }
    }
    return lines;
  }

  /** Waiting behind the script's own jobs is not worth a line if it runs in order, or is long. */
  private static boolean waitsForOwnScript(Job job, List<Job> script) {
    boolean expected =
        !Objects.equals(job.options().inOrder(), false) || script.size() > SHORT_SCRIPT;
    return job.state() == JobState.QUEUED
        && job.blockedBy().stream().allMatch(id -> expected && id >= script.get(0).id())
        && (job.waitingFor() == null || !job.blockedBy().isEmpty());
  }

  private void addEnding(Job job, List<String> lines) {
    Problem error = job.error();
    if (error != null && error.is(ErrorCode.DEPENDENCY_FAILED) && ++skipped > SKIPPED_JOBS_NAMED) {
      return;
    }
    lines.add(head(job) + ": " + statement(job));
    if (error != null) {
      lines.add("Job " + job.id() + " error: " + JobText.problem(error));
    }
  }

  private void addSituation(Job job, Instant now, List<String> lines) {
    // A wait's message holds figures that change at every poll, so only its code counts.
    WaitingFor wait = job.waitingFor();
    String situation = head(job) + job.blockedBy() + (wait == null ? "" : wait.code());
    Printed last = printed.get(job.id());
    boolean due =
        last == null
            || !last.situation().equals(situation)
            || (withProgress
                && job.state() == JobState.RUNNING
                && !now.isBefore(last.at().plus(REPEAT_AFTER)));
    if (!due) {
      return;
    }
    printed.put(job.id(), new Printed(situation, now));
    List<String> facts = new ArrayList<>();
    if (job.progress() != null) {
      facts.add(JobText.progress(job, job.progress()));
    }
    JobText.obstacle(job).ifPresent(facts::add);
    if (last == null) {
      facts.add(statement(job));
    }
    lines.add(head(job) + (facts.isEmpty() ? "" : ": " + String.join("; ", facts)));
  }

  private static String head(Job job) {
    return "Job " + job.id() + " " + JobText.status(job);
  }

  private static String statement(Job job) {
    return Text.shorten(JobText.statement(job.sql()), STATEMENT_COLUMNS);
  }
}
