package dev.alterflow.api;

import java.util.List;

/**
 * The answer to a submission.
 *
 * @param jobs one for each statement, in script order
 * @param repeated true if the idempotency key was known, so that these are the jobs of the earlier
 *     submission and nothing new was started
 */
public record Receipt(List<Job> jobs, boolean repeated) {}
