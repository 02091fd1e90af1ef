package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.sql.ObjectName;

/**
 * A job's hold on a name. Two claims conflict if their names are equal and either is exclusive.
 *
 * @param name folded, so that names which MySQL takes for the same are equal
 */
public record Claim(ObjectName name, boolean exclusive) {}
