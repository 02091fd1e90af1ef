package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statement of one job. Every name is qualified, and spelled as the statement spells it.
 *
 * @param sql the text to send, without its delimiter
 * @param line where it starts in the script, from 1
 * @param database the default database that it must run in; null if it relies on none
 * @param changes the schemas, tables, views and programs that it creates, alters or drops, the main
 *     one first; both sides of a rename; and a new trigger's table. Only DROP TABLE can repeat a
 *     name
 * @param reads what else it names: a LIKE source, a view's tables and functions
 * @param parents the tables that its foreign keys refer to
 * @param constraints the foreign keys and CHECK constraints that it creates under a given name
 * @param renames of tables, in order
 * @param ifExists whether it says IF EXISTS or IF NOT EXISTS
 * @param alteration set for ALTER TABLE, CREATE INDEX and DROP INDEX
 * @param run set if it stands for a run of statements on rows. Its {@code changes} are then the
 *     tables that they write, which may be none
 */
public record Statement(
    String sql,
    int line,
    @Nullable String database,
    SessionSettings session,
    Dialect dialect,
    StatementType type,
    List<ObjectName> changes,
    List<ObjectName> reads,
    List<TableName> parents,
    List<ObjectName> constraints,
    List<Rename> renames,
    boolean ifExists,
    @Nullable Alteration alteration,
    @Nullable Run run) {
  /** Consecutive statements on rows. It has segments only if they differ in their settings. */
  public record Run(List<Statement> parts, List<RowRun.Segment> segments) {}

  /** Returns the statements to send to MySQL, one by one. */
  public List<Statement> parts() {
    return run == null ? List.of(this) : run.parts();
  }

  public boolean sharesSessionWith(Statement other) {
    return Objects.equals(database, other.database) && session.equals(other.session);
  }

  /** Returns a cursor at the start of the text. */
  public Cursor cursor() {
    return new Cursor(sql, dialect);
  }

  /** A table that gets another name. */
  public record Rename(TableName from, TableName to) {}

  /** Returns what it changes, what it reads, and the parents that its foreign keys refer to. */
  public List<ObjectName> named() {
    return Stream.of(changes.stream(), reads.stream(), parents.stream().map(ObjectName::of))
        .flatMap(names -> names)
        .toList();
  }
}
