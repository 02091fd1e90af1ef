package dev.alterflow.server.cli;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The picture of unfinished jobs on a terminal. */
final class Board {
  private static final String MARGIN = "    ";

  private Board() {}

  /** Returns printable lines that fit the screen, the jobs at work before those that wait. */
  static List<String> lines(List<Job> jobs, Screen screen) {
    List<Job> unfinished =
        jobs.stream()
            .filter(job -> !job.state().isFinal())
            .sorted(Comparator.comparing(job -> job.state() == JobState.QUEUED))
            .toList();
    if (unfinished.isEmpty()) {
      return List.of();
    }
    // The cursor cannot go back to a line that has scrolled off, and needs a row of its own.
    int room = Math.max(1, screen.rows() - 1) - (jobs.size() > 1 ? 1 : 0);
    List<String> lines = new ArrayList<>();
    for (Job job : unfinished) {
      if (lines.size() >= room) {
        break;
      }
      lines(job, screen).stream().limit(room - lines.size()).forEachOrdered(lines::add);
    }
    if (jobs.size() > 1) {
      lines.add(
          bar((jobs.size() - unfinished.size()) * 100.0 / jobs.size(), screen)
              + JobText.tally(jobs));
    }
    return lines.stream().map(line -> Text.shorten(line, screen.columns() - 1)).toList();
  }

  private static List<String> lines(Job job, Screen screen) {
    String head = "Job " + job.id() + " " + JobText.status(job);
    String statement = ": " + JobText.statement(job.sql());
    if (job.state() == JobState.QUEUED && !job.blockedBy().isEmpty()) {
      return List.of(
          head
              + " behind "
              + JobText.ids(job.blockedBy())
              + JobText.queueModeRemark(job)
              + statement);
    }
    List<String> lines = new ArrayList<>(List.of(head + statement));
    Progress progress = job.progress();
    if (progress != null) {
      lines.add(MARGIN + bar(progress.percent(), screen) + JobText.progress(job, progress));
    }
    JobText.obstacle(job).ifPresent(obstacle -> lines.addAll(wrap(obstacle, screen.columns() - 1)));
    return lines;
  }

  /** Two lines, as a lock's holder is named at the end of its message. */
  private static List<String> wrap(String text, int columns) {
    int room = columns - MARGIN.length();
    int space = text.lastIndexOf(' ', room);
    return text.length() <= room || space <= 0
        ? List.of(MARGIN + text)
        : List.of(MARGIN + text.substring(0, space), MARGIN + text.substring(space + 1));
  }

  static String bar(double percent, Screen screen) {
    int width = Math.max(5, Math.min(40, screen.columns() - 68));
    int filled = (int) (width * Math.max(0, Math.min(100, percent)) / 100);
    return "[" + "#".repeat(filled) + "-".repeat(width - filled) + "] ";
  }
}
