package dev.alterflow.workflows;

/**
 * One go at a step.
 *
 * @param ticket Temporal's time when the workflow asked for it; a later one supersedes it
 */
public record Turn(long jobId, long ticket) {}
