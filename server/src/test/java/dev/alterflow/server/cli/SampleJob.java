package dev.alterflow.server.cli;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Builds jobs in states that a real node passes too quickly to be looked at. */
final class SampleJob {
  static final Instant START = Instant.parse("2026-01-02T03:04:05Z");

  private final long id;
  private final JobState state;
  private String sql = "ALTER TABLE orders\n  MODIFY id BIGINT";
  private List<Long> blockedBy = List.of();
  private List<Warning> warnings = List.of();
  private String type = "alter_table";
  private List<NamedObject> objects = List.of();
  private WaitingFor waitingFor;
  private Progress progress;
  private Problem error;
  private JobOptions options = JobOptions.NONE;

  private SampleJob(long id, JobState state) {
    this.id = id;
    this.state = state;
  }

  static SampleJob job(long id, JobState state) {
    return new SampleJob(id, state);
  }

  SampleJob sql(String text) {
    sql = text;
    return this;
  }

  SampleJob drops(String... tables) {
    type = "drop_table";
    objects = Stream.of(tables).map(name -> new NamedObject("shop", name)).toList();
    return this;
  }

  SampleJob notInOrder() {
    options = JobOptions.builder().inOrder(false).build();
    return this;
  }

  SampleJob behind(Long... ids) {
    blockedBy = List.of(ids);
    return this;
  }

  SampleJob waiting(String message) {
    waitingFor = new WaitingFor("lock", message, START);
    return this;
  }

  SampleJob waitingForWindow(String message) {
    waitingFor = new WaitingFor("WINDOW", message, START, START.plusSeconds(3600));
    return this;
  }

  SampleJob copied(long rows) {
    progress = new Progress(rows, 1_000_000, (double) rows / 10_000, 9100.4, 70L);
    return this;
  }

  SampleJob warning(String message) {
    warnings = List.of(new Warning("REPAIRED", message));
    return this;
  }

  SampleJob error(ErrorCode code, String message) {
    error = Problem.of(code, message);
    return this;
  }

  Job build() {
    boolean started = state != JobState.QUEUED;
    return new Job(
        id,
        "script",
        "main",
        "shop",
        sql,
        options,
        "deploy",
        type,
        objects,
        state,
        started ? "backfill" : null,
        "none",
        null,
        started ? "copy" : null,
        blockedBy,
        waitingFor,
        progress,
        warnings,
        error,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        "job-" + id,
        null,
        START,
        started ? START : null,
        state.isFinal() ? START.plusSeconds(75) : null);
  }
}
