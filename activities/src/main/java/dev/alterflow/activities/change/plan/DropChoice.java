package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.FloatDefaults;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.List;
import java.util.Optional;

/** Decides whether a DROP TABLE or TRUNCATE keeps its tables, so that it can be reverted. */
final class DropChoice {
  private DropChoice() {}

  static Plan plan(Target target, Sandbox sandbox, Statement statement) {
    List<TableName> named = Sandbox.tables(statement.changes());
    List<TableName> existing = named.stream().filter(sandbox::exists).toList();
    if (existing.isEmpty()) {
      return asWritten(statement, "There is no such table, so it runs as written");
    }
    if (existing.size() < named.size() && !statement.ifExists()) {
      return asWritten(statement, "A table is missing, so it runs as written");
    }
    Optional<String> obstacle =
        statementObstacle(target, sandbox, statement)
            .or(
                () ->
                    existing.stream()
                        .flatMap(table -> tableObstacle(sandbox, statement, table).stream())
                        .findFirst());
    long rows = existing.stream().mapToLong(table -> sandbox.size(table).rows()).sum();
    String names = existing.stream().map(TableName::toString).collect(joining(", "));
    if (obstacle.isEmpty()) {
      String reason =
          "A rename sets " + names + " aside, with all rows, until the target's retention is over";
      return new Plan.SetAside(
          new Plan.Summary(Method.DIRECT, reason, rows, 0, List.of()), existing);
    }
    return Plan.Native.asWritten(
        statement,
        new Plan.Summary(
            Method.DIRECT,
            "It runs as written and keeps nothing for a revert: " + obstacle.get(),
            rows,
            0,
            List.of(Warnings.destroys("the rows of " + names))));
  }

  private static Plan asWritten(Statement statement, String reason) {
    return Plan.Native.asWritten(statement, Plan.Summary.of(Method.DIRECT, reason));
  }

  private static Optional<String> statementObstacle(
      Target target, Sandbox sandbox, Statement statement) {
    if (target.settings().retention().isZero()) {
      return Optional.of("the target's retention is zero");
    }
    List<TableName> named = Sandbox.tables(statement.changes());
    if (named.stream().map(sandbox.schemas()::fold).distinct().count() < named.size()) {
      return Optional.of("it names a table twice");
    }
    return Optional.empty();
  }

  private static Optional<String> tableObstacle(
      Sandbox sandbox, Statement statement, TableName table) {
    Optional<TableDefinition> definition = sandbox.definition(table);
    if (definition.isEmpty()) {
      return Optional.of(table + " is a view");
    }
    // A renamed table takes its foreign keys, triggers and CHECKs along. Their names would stay in
    // use, so that the table could not be created again, and its foreign keys would stay in force.
    if (!sandbox.foreignKeys(table).isEmpty()) {
      return Optional.of(table + " takes part in a foreign key");
    }
    if (!sandbox.triggers(table).isEmpty()) {
      return Optional.of(table + " has triggers");
    }
    if (CreateText.parse(definition.get().text()).hasNamedChecks()) {
      return Optional.of(table + " has named CHECK constraints");
    }
    if (statement.type() == StatementType.TRUNCATE_TABLE
        && !canCreateEmptyTwin(sandbox, definition.get())) {
      return Optional.of("MySQL does not make a second table with the definition of " + table);
    }
    return Optional.empty();
  }

  /** A TRUNCATE needs an empty twin. A FLOAT default can be read exactly only by way of a row. */
  private static boolean canCreateEmptyTwin(Sandbox sandbox, TableDefinition table) {
    boolean unreadableDefault = FloatDefaults.any(table) && sandbox.size(table.name()).rows() == 0;
    return !unreadableDefault && sandbox.likeness(table.name()) instanceof Clones.Likeness.Exact;
  }
}
