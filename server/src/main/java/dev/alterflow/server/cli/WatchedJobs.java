package dev.alterflow.server.cli;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last known state of one submission's jobs. However many they are, a refresh makes only a few
 * requests.
 */
final class WatchedJobs {
  /** About 300 kB of JSON, which a node can serve every second without noticing. */
  static final int PAGE = 500;

  private final Function<JobFilter, List<Job>> list;
  private final LongFunction<Job> get;
  private final String submissionId;
  private final NavigableMap<Long, Job> jobs = new TreeMap<>();
  private final NavigableSet<Long> unfinished = new TreeSet<>();
  private long sweptUpTo;

  WatchedJobs(List<Job> first, Function<JobFilter, List<Job>> list, LongFunction<Job> get) {
    this.list = list;
    this.get = get;
    this.submissionId = first.get(0).submissionId();
    for (Job job : first) {
      unfinished.add(job.id());
      update(job);
    }
  }

  /** Returns the jobs in the script's order. */
  List<Job> all() {
    return List.copyOf(jobs.values());
  }

  int unfinished() {
    return unfinished.size();
  }

  void refresh() {
    if (unfinished.size() == 1) {
      update(get.apply(unfinished.first()));
      return;
    }
    // Jobs start oldest first, so the first page holds nearly all that happens.
    long covered = readPage(unfinished.first());
    if (unfinished.higher(covered) == null) {
      return;
    }
    Set<Long> running = read(JobState.RUNNING, null, PAGE);
    read(JobState.READY, null, PAGE);
    Long justStopped =
        jobs.tailMap(covered, false).values().stream()
            .filter(job -> job.state() == JobState.RUNNING && !running.contains(job.id()))
            .map(Job::id)
            .findFirst()
            .orElse(null);
    // Later jobs can start and end while an early one is slow, so read one more page each time.
    Stream.of(
            justStopped,
            unfinished.higher(Math.max(covered, sweptUpTo)),
            unfinished.higher(covered))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(first -> sweptUpTo = readPage(first));
  }

  /** Reads a page of jobs from that one upwards, and returns the last one's id. */
  private long readPage(long first) {
    List<Long> ids = jobs.tailMap(first).keySet().stream().limit(PAGE).toList();
    long last = ids.get(ids.size() - 1);
    if (!read(null, last + 1, ids.size()).contains(first)) {
      // Jobs that a retry has replaced are not watched, but take up room in the page.
      update(get.apply(first));
    }
    return last;
  }

  private Set<Long> read(@Nullable JobState state, @Nullable Long before, int limit) {
    List<Job> page =
        list.apply(new JobFilter(null, null, null, state, submissionId, before, limit));
    page.forEach(this::update);
    return page.stream().map(Job::id).collect(toSet());
  }

  private void update(Job job) {
    if (unfinished.contains(job.id())) {
      jobs.put(job.id(), job);
      if (job.state().isFinal()) {
        unfinished.remove(job.id());
      }
    }
  }
}
