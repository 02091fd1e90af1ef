package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.Warning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells which statements of a script can be reverted once all of it has run. It must be given them
 * from the last to the first.
 */
final class ScriptReverts {
  /** What a plan says once the later statements are taken into account. */
  record Outlook(boolean revertible, Plan.Summary summary) {}

  private final ScratchSchemas names;

  /**
   * The line of the nearest later statement that changes a table. A dropped schema has the empty
   * name.
   */
  private final Map<TableName, Integer> changedAt = new HashMap<>();

  /** The same, for statements that can never be reverted. */
  private final Map<TableName, Integer> finalAt = new HashMap<>();

  /** The same, for statements on rows. */
  private final Map<TableName, Integer> writtenAt = new HashMap<>();

  ScriptReverts(ScratchSchemas names) {
    this.names = names;
  }

  Outlook previous(Statement statement, Plan plan) {
    Outlook outlook = new Outlook(plan.revertible(), plan.summary());
    if (statement.type().isOnRows()) {
      Sandbox.tables(statement.changes())
          .forEach(table -> writtenAt.put(names.fold(table), statement.line()));
    }
    if (statement.type() == StatementType.ANALYZE_TABLE || statement.type().isOnRows()) {
      return outlook;
    }
    boolean isFinal = !plan.revertible();
    if (plan.revertible()) {
      List<TableName> tables =
          plan instanceof Plan.SetAside aside
              ? aside.tables()
              : Sandbox.tables(statement.changes());
      // The revert of a TRUNCATE would discard the rows that were written since.
      boolean empties = statement.type() == StatementType.TRUNCATE_TABLE;
      Optional<Integer> finalLine =
          first(finalAt, tables).or(() -> first(writtenAt, tables).filter(line -> empties));
      Optional<Integer> laterLine = first(changedAt, tables);
      isFinal = finalLine.isPresent();
      if (finalLine.isPresent()) {
        outlook =
            notRevertible(
                plan.summary().with(dataLoss(statement, plan)),
                "The statement at line %d makes it final".formatted(finalLine.get()));
      } else if (laterLine.isPresent()) {
        outlook =
            notRevertible(
                plan.summary(),
                "To revert it, first revert the statement at line %d".formatted(laterLine.get()));
      }
    }
    for (ObjectName name : statement.changes()) {
      if (name.kind() == ObjectName.Kind.TABLE || statement.type() == StatementType.DROP_DATABASE) {
        changedAt.put(names.fold(name.asTable()), statement.line());
        if (isFinal) {
          finalAt.put(names.fold(name.asTable()), statement.line());
        }
      }
    }
    return outlook;
  }

  private Optional<Integer> first(Map<TableName, Integer> lines, List<TableName> tables) {
    return tables.stream()
        .flatMap(table -> Stream.of(table, new TableName(table.schema(), "")))
        .map(table -> lines.get(names.fold(table)))
        .filter(Objects::nonNull)
        .min(Integer::compare);
  }

  private static Outlook notRevertible(Plan.Summary summary, String why) {
    return new Outlook(
        false,
        new Plan.Summary(
            summary.method(),
            summary.reason() + ". " + why,
            summary.rowsEstimated(),
            summary.extraBytes(),
            summary.warnings()));
  }

  private static List<Warning> dataLoss(Statement statement, Plan plan) {
    if (plan instanceof Plan.Copy copy) {
      return RowMapping.droppedColumns(
              copy.before(), copy.after(), requireNonNull(statement.alteration()))
          .stream()
          .map(column -> Warnings.destroys("the values of " + copy.before().name() + "." + column))
          .toList();
    }
    return ((Plan.SetAside) plan)
        .tables().stream().map(table -> Warnings.destroys("the rows of " + table)).toList();
  }
}
