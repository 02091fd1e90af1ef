package dev.alterflow.server.cli;

import static java.util.stream.Collectors.joining;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The phrases in which every command speaks of a job. */
final class JobText {
  private static final int IDS_NAMED = 5;

  /** Enough to fill the widest terminal; a statement may run to megabytes. */
  private static final int STATEMENT_START = 2000;

  private static final Pattern LEADING_COMMENT =
      Pattern.compile("\\G\\s*+(?:(?:--(?=\\s)|#)[^\\r\\n]*+|/\\*(?!!)(?s:.*?)\\*/)");

  private JobText() {}

  /**
   * The start of a statement on one line, less the comments before it. A revert's is only a
   * comment.
   */
  static String statement(String sql) {
    int start = 0;
    for (Matcher comment = LEADING_COMMENT.matcher(sql);
        comment.find() && comment.end() < sql.length(); ) {
      start = comment.end();
    }
    return Text.oneLine(sql.substring(start, Math.min(sql.length(), start + STATEMENT_START)));
  }

  /** Such as "running (copy, backfill)" or "done in 3.2s (instant)". */
  static String status(Job job) {
    String status = job.state().wireName().replace('_', ' ');
    if (job.state() == JobState.DONE && job.startedAt() != null && job.finishedAt() != null) {
      status += " in " + Quantities.duration(Duration.between(job.startedAt(), job.finishedAt()));
    }
    // A batched statement has one step only, which shares its name with a rebuild's.
    boolean showsStep = job.state() == JobState.RUNNING && !"batched".equals(job.method());
    String details =
        Stream.of(job.method(), showsStep ? job.step() : null)
            .filter(Objects::nonNull)
            .collect(joining(", "));
    return details.isEmpty() ? status : status + " (" + details + ")";
  }

  static String percent(Progress progress) {
    return (int) progress.percent() + "%";
  }

  /** Such as "38%, 1m10s left, 9,100 rows/s, 380,000 of ~1,000,000 rows". */
  static String progress(Job job, Progress progress) {
    List<String> parts = new ArrayList<>(List.of(percent(progress)));
    if (progress.percent() >= 100) {
      parts.add(Quantities.count(progress.rowsCopied(), "row"));
      return String.join(", ", parts);
    }
    if (job.state() == JobState.RUNNING) {
      if (progress.etaSeconds() != null) {
        parts.add(Quantities.duration(Duration.ofSeconds(progress.etaSeconds())) + " left");
      }
      parts.add(Quantities.count(Math.round(progress.rowsPerSecond()), "row") + "/s");
    }
    parts.add(
        Quantities.count(progress.rowsCopied())
            + " of ~"
            + Quantities.count(progress.rowsEstimated(), "row"));
    return String.join(", ", parts);
  }

  /** What holds an unfinished job up, if anything does. */
  static Optional<String> obstacle(Job job) {
    if (job.state().isFinal()) {
      return Optional.empty();
    }
    if (job.error() != null) {
      return Optional.of(problem(job.error()));
    }
    if (!job.blockedBy().isEmpty()) {
      return Optional.of("waiting for " + ids(job.blockedBy()) + queueModeRemark(job));
    }
    return Optional.ofNullable(job.waitingFor()).map(wait -> "waiting: " + wait.message());
  }

  /** Tells a job that only waits in line from one that conflicts with the job ahead. */
  static String queueModeRemark(Job job) {
    WaitingFor wait = job.waitingFor();
    return wait != null && wait.is(WaitCode.QUEUE_MODE) ? " (queue mode)" : "";
  }

  /**
   * What the cut-over of a ready job will do, with every object that it removes, and how to ask.
   */
  static String cutOverAdvice(Job job) {
    String names = job.objects().stream().map(NamedObject::toString).collect(joining(", "));
    String effect =
        switch (job.type()) {
          case "drop_table" -> "drop " + names;
          case "drop_database" ->
              "drop the database "
                  + names
                  + " and every table in it, including those kept for reverts";
          case "truncate_table" -> "remove every row of " + names;
          default -> "apply the change";
        };
    return "To "
        + effect
        + (job.awaitsCutOver() ? "" : " now, outside its window")
        + ": alterflow cut-over "
        + job.id();
  }

  static String ids(List<Long> ids) {
    String named = ids.stream().limit(IDS_NAMED).map(String::valueOf).collect(joining(", "));
    return (ids.size() == 1 ? "job " : "jobs ")
        + named
        + (ids.size() > IDS_NAMED ? " and " + (ids.size() - IDS_NAMED) + " more" : "");
  }

  static String problem(Problem problem) {
    Integer errno = problem.mysqlErrno();
    return problem.message() + " [" + problem.code() + (errno == null ? "" : " " + errno) + "]";
  }

  static String warning(Warning warning) {
    return warning.message() + " [" + warning.code() + "]";
  }

  /** Such as "12 jobs: 2 running, 10 done". */
  static String tally(Collection<Job> jobs) {
    Map<JobState, Long> counts = new EnumMap<>(JobState.class);
    jobs.forEach(job -> counts.merge(job.state(), 1L, Long::sum));
    return counts.entrySet().stream()
        .map(count -> Quantities.count(count.getValue()) + " " + count.getKey().wireName())
        .collect(joining(", ", Quantities.count(jobs.size(), "job") + ": ", ""))
        .replace('_', ' ');
  }
}
