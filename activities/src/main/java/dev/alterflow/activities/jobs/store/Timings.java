package dev.alterflow.activities.jobs.store;

import java.time.Duration;
import java.util.List;

/** Where the time of jobs is reported, for metrics. */
public interface Timings {
  Timings NONE = (kind, label, time) -> {};

  /** What is timed. */
  enum Kind {
    /** An operation on the job tables; the label is one of {@link #OPERATIONS}. */
    JOB_TABLE,
    /** From submission to start; the label is the target. */
    QUEUED,
    /** One run of a step; the label is the step's name in the API. */
    STEP,
    /** The label is the target. */
    THROTTLED,
    /** A table held for a swap; the label is the target. */
    TABLE_LOCK
  }

  List<String> OPERATIONS = List.of("add", "admit", "update", "finish", "get", "list");

  void record(Kind kind, String label, Duration time);
}
