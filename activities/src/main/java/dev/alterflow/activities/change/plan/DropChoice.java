package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.FloatDefaults;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Optional;

/** Decides whether a DROP TABLE or TRUNCATE keeps its tables, so that it can be reverted. */
final class DropChoice {
  /** Each takes two statements, while a TRUNCATE or a revert holds the lock on all of them. */
  private static final int MAX_CHILD_KEYS = 10;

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
    List<Plan.Linked> linked = linked(sandbox, statement, existing);
    Optional<String> obstacle =
        statementObstacle(target, sandbox, statement)
            .or(
                () ->
                    existing.stream()
                        .flatMap(table -> tableObstacle(sandbox, statement, table).stream())
                        .findFirst())
            .or(() -> linkObstacle(target, sandbox, statement, linked));
    long rows = existing.stream().mapToLong(table -> sandbox.size(table).rows()).sum();
    String names = existing.stream().map(TableName::toString).collect(joining(", "));
    if (obstacle.isEmpty()) {
      String reason =
          "A rename sets "
              + names
              + " aside, with all rows, until the target's retention is over"
              + (linked.stream().allMatch(each -> each.table().foreignKeys().isEmpty())
                  ? ""
                  : ". A revert is refused while one of the rows has no parent");
      return new Plan.SetAside(
          new Plan.Summary(Method.DIRECT, reason, rows, 0, List.of()), existing, linked);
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

  /**
   * Returns none if a rename is all that the tables need. Throws MySQL's error if it would refuse.
   */
  private static List<Plan.Linked> linked(
      Sandbox sandbox, Statement statement, List<TableName> tables) {
    List<TableDefinition> definitions =
        tables.stream().flatMap(table -> sandbox.definition(table).stream()).toList();
    if (definitions.stream()
        .allMatch(
            table ->
                sandbox.foreignKeys(table.name()).isEmpty()
                    && sandbox.triggers(table.name()).isEmpty()
                    && !CreateText.parse(table.text()).hasNamedChecks())) {
      return List.of();
    }
    sandbox.prepareFor(statement);
    List<Plan.Linked> linked =
        definitions.stream()
            .map(table -> Plan.Linked.of(table, sandbox.attachments(table.name()), tables))
            .toList();
    if (statement.session().foreignKeyChecks()
        && linked.stream().anyMatch(each -> !each.attachments().children().isEmpty())) {
      // A rename would succeed, and take the children along.
      new Rehearsal(sandbox).apply(statement);
    }
    return linked;
  }

  private static Optional<String> linkObstacle(
      Target target, Sandbox sandbox, Statement statement, List<Plan.Linked> linked) {
    if (linked.stream().map(each -> each.table().name().schema()).distinct().count() > 1) {
      return Optional.of(
          "its tables have foreign keys, triggers or named CHECKs, and are in several schemas");
    }
    if (linked.stream().mapToInt(each -> each.attachments().children().size()).sum()
        > MAX_CHILD_KEYS) {
      return Optional.of(
          "more than " + MAX_CHILD_KEYS + " foreign keys of other tables refer to it");
    }
    for (Plan.Linked each : linked) {
      TableDefinition table = each.table();
      SwapRules rules = new SwapRules(sandbox, table, table);
      boolean truncates = statement.type() == StatementType.TRUNCATE_TABLE;
      Optional<String> cause = rules.obstacleToSettingAside(truncates);
      if (cause.isPresent()) {
        return Optional.of(
            "the foreign keys and triggers of "
                + table.name()
                + " could not be put back, as "
                + cause.get());
      }
      try {
        rules.requireRights(target);
        if (truncates) {
          ServerChecks.requireTriggers(sandbox.session(), "Cannot replace " + table.name());
        }
      } catch (AlterflowException e) {
        return Optional.of(e.problem().message());
      }
    }
    return Optional.empty();
  }
}
