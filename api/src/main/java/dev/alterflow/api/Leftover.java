package dev.alterflow.api;

/**
 * A working table or schema on a target that no job owns.
 *
 * @param object the table, or with a null name the schema
 * @param jobId the job that made it, which the metadata may have forgotten
 * @param holdsOldRows whether it is a table that the job replaced or dropped, and so may be the
 *     only copy of those rows
 */
public record Leftover(NamedObject object, long jobId, long bytes, boolean holdsOldRows) {}
