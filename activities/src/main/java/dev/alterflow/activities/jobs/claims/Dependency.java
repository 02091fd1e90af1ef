package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.sql.ObjectName;

/** A link between two folded names, by which a statement can depend on a name it does not give. */
public record Dependency(Kind kind, ObjectName from, ObjectName to) {
  /** How {@code from} relates to {@code to}. Stored by name. */
  public enum Kind {
    /** A table has a foreign key to a table, which need not exist. */
    REFERENCES,
    /** A constraint or a trigger has its name from a table. */
    BELONGS_TO,
    /** A view uses a table, a view or a function. */
    USES,
    /** A routine, or a trigger of a table, names a table, a view or a routine. */
    RUNS,
    /** A table or a view may get another name. */
    BECOMES
  }
}
