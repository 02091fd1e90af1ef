package dev.alterflow.workflows;

/**
 * Where a run of the workflow begins.
 *
 * @param step the step to ask admission for
 * @param readsRows whether the job's native statement belongs on the reorg queue
 * @param applied whether the change has taken effect
 * @param cancelled whether someone cancelled the workflow in Temporal
 */
public record JobRun(long jobId, Step step, boolean readsRows, boolean applied, boolean cancelled) {
  public static JobRun first(long jobId) {
    return new JobRun(jobId, Step.PLAN, false, false, false);
  }
}
