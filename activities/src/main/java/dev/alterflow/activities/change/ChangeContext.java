package dev.alterflow.activities.change;

import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.sql.Statement;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that one attempt at a change needs besides its plan.
 *
 * @param mark unique to the job, and part of the name of all that it makes on the target
 * @param ticket orders the job's attempts: one with a higher ticket shuts out those before it
 * @param statement the job's statement, or for a revert the one that it undoes
 * @param original the job that a revert undoes; null for other jobs
 */
public record ChangeContext(
    Target target,
    long jobId,
    String mark,
    long ticket,
    Statement statement,
    Instant startedAt,
    @Nullable Original original,
    Supervisor supervisor) {}
