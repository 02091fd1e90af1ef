package dev.alterflow.server.cli;

import static dev.alterflow.server.cli.SampleJob.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class WatchedJobsTest {
  private static final int JOBS = 20_000;

  private final NavigableMap<Long, Job> stored = new TreeMap<>();
  private int requests;
  private WatchedJobs watched;

  @BeforeEach
  void submit() {
    set(1, JOBS, JobState.QUEUED);
    watched = new WatchedJobs(List.copyOf(stored.values()), this::list, this::get);
  }

  @Test
  void oneRefreshSeesTheHeadAndEveryJobAtWork() {
    set(1, 30, JobState.DONE);
    set(9000, 9001, JobState.RUNNING);
    set(JOBS, JOBS, JobState.READY);

    watched.refresh();

    assertThat(JobText.tally(watched.all()))
        .isEqualTo("20,000 jobs: 19,967 queued, 2 running, 1 ready, 30 done");
    assertThat(requests).isLessThanOrEqualTo(4);
  }

  @Test
  void aJobFarBehindTheHeadIsNotShownRunningOnceItHasEnded() {
    set(9000, 9000, JobState.RUNNING);
    watched.refresh();
    set(9000, 9000, JobState.FAILED);

    watched.refresh();

    assertThat(watched.all().get(8999).state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void jobsThatEndUnseenBehindASlowOneAreAllFound() {
    set(1, 1, JobState.RUNNING);
    set(2, JOBS, JobState.DONE);

    for (int round = 0; round < JOBS / WatchedJobs.PAGE; round++) {
      watched.refresh();
    }

    assertThat(watched.unfinished()).isEqualTo(1);
    assertThat(requests).isLessThanOrEqualTo(4 * JOBS / WatchedJobs.PAGE);
  }

  private void set(long first, long last, JobState state) {
    LongStream.rangeClosed(first, last).forEach(id -> stored.put(id, job(id, state).build()));
  }

  private Job get(long id) {
    requests++;
    return stored.get(id);
  }

  private List<Job> list(JobFilter filter) {
    requests++;
    return stored.descendingMap().values().stream()
        .filter(job -> job.submissionId().equals(filter.submissionId()))
        .filter(job -> filter.before() == null || job.id() < filter.before())
        .filter(job -> filter.state() == null || job.state() == filter.state())
        .limit(filter.limit())
        .toList();
  }
}
