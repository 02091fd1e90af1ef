package dev.alterflow.activities.change.data;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.catalog.NamedObjects;
import dev.alterflow.activities.mysql.catalog.StoredSql;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.RowChange;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.UserVariables;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Refuses a batched statement that its table would give another meaning in chunks. */
public final class BatchRules {
  private BatchRules() {}

  /** Returns the key to walk, if the statement leaves each row where it is in that key. */
  public static RowKey key(Statement statement, TableDefinition table) {
    RowKey key;
    try {
      key = RowKey.clustered(table);
    } catch (AlterflowException e) {
      throw refusal(
          table.name(), e.problem().message().replace("Cannot copy " + table.name() + ": ", ""));
    }
    RowChange change = RowChange.of(statement.cursor()).orElseThrow();
    List<String> assigned =
        change.deletes()
            ? List.of()
            : change.targets().stream().map(target -> Iterables.getLast(target, "")).toList();
    for (String name : assigned) {
      if (table.column(name).isEmpty()) {
        throw refusal(
            table.name(), "it has no column " + name + ", and only the first table may be changed");
      }
    }
    for (Column column : key.columns()) {
      if (!assigned.isEmpty() && mayChange(table, column, assigned)) {
        throw refusal(table.name(), movesRows("the statement", column));
      }
      if (column.dataType().equals("char")
          && Ascii.toUpperCase(statement.session().sqlMode()).contains("PAD_CHAR_TO_FULL_LENGTH")) {
        throw refusal(table.name(), "PAD_CHAR_TO_FULL_LENGTH changes the order of its key");
      }
    }
    return key;
  }

  /**
   * Refuses if a view or a function reads the table, if stored code hands a variable on from row to
   * row, or if a trigger of an UPDATE sets the key.
   */
  static void requireNothingIndirect(
      Statement statement, TableDefinition definition, RowKey key, IndirectUses catalog) {
    TableName table = key.table();
    for (Use use :
        catalog
            .all(statement.reads().stream().map(name -> new Use(name, false)).toList())
            .keySet()) {
      if (use.name().kind() == ObjectName.Kind.TABLE
          && use.name().asTable().quoted().equalsIgnoreCase(table.quoted())) {
        throw refusal(
            table,
            "the statement reads it again, perhaps through a view or a function, so a chunk would see what earlier ones wrote");
      }
    }
    List<StoredSql> programs =
        catalog.all(IndirectUses.namedBy(statement)).values().stream()
            .flatMap(behind -> behind.code().stream())
            .toList();
    String verb = statement.cursor().peek().key();
    for (StoredSql program : programs) {
      // The table's triggers for other kinds of write do not run.
      if (!table.equals(program.table()) || program.cursor().skipPast(verb, "ON")) {
        requireNoCarriedVariable(table, program);
      }
    }
    if (verb.equals("DELETE")) {
      return;
    }
    for (StoredSql trigger : catalog.behind(new Use(ObjectName.of(table), true)).code()) {
      List<String> assigned = TriggerAssignments.of(trigger, programs);
      for (Column column : key.columns()) {
        if (mayChange(definition, column, assigned)) {
          throw refusal(table, movesRows("trigger " + trigger.name(), column));
        }
      }
    }
  }

  /**
   * Refuses code that would run with Alterflow's rights. Whoever may replace a view or a function
   * could otherwise use a running job to read or write what their own account may not.
   */
  static void requireNoInvokersRights(TargetSession session, NamedObjects named, TableName table) {
    Optional<String> reason = named.withInvokersRights(session);
    if (reason.isPresent()) {
      throw refusal(table, reason.get());
    }
  }

  /** A generated column may be made from others that are, so any column of its text counts. */
  private static boolean mayChange(TableDefinition table, Column column, List<String> assigned) {
    String expression = column.expression().toLowerCase(Locale.ROOT);
    return assigned.stream().anyMatch(column.name()::equalsIgnoreCase)
        || column.extra().contains("on update")
        || table.columns().stream()
            .limit(column.generated() ? table.columns().size() : 0)
            .filter(other -> !other.generated() || other.position() < column.position())
            .filter(
                other ->
                    expression.contains(Quote.identifier(other.name()).toLowerCase(Locale.ROOT)))
            .anyMatch(other -> mayChange(table, other, assigned));
  }

  /**
   * A counter would start again when the job goes on over a new connection, and would skip the
   * values of a chunk that is rolled back.
   */
  private static void requireNoCarriedVariable(TableName table, StoredSql program) {
    Optional<String> variable = UserVariables.carriedOver(program.cursor());
    if (variable.isPresent()) {
      throw refusal(
          table,
          "%s hands %s on from row to row, and a chunk may run on another connection"
              .formatted(program.name(), variable.get()));
    }
  }

  private static String movesRows(String who, Column column) {
    return who
        + " can change its key column "
        + column.name()
        + ", so a later chunk could meet a row again";
  }

  private static AlterflowException refusal(TableName table, String reason) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_TABLE,
        "Cannot change "
            + table
            + " in chunks: "
            + reason
            + ". Without the hint BATCHED it runs as one statement");
  }
}
