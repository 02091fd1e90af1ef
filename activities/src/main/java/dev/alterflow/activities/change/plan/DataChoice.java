package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.data.BatchRules;
import dev.alterflow.activities.change.data.DataChange;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.RowChange;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.activities.mysql.sql.Token;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans statements on rows. They are never tried, since they would reach the real tables. */
final class DataChoice {
  /** MySQL changes about this many rows with a few indexes in a quarter of a second. */
  private static final long MANY_ROWS = 10_000;

  /** Each estimate is a query, and a run may have thousands of statements. */
  private static final int MAX_ESTIMATES = 200;

  private static final int MAX_WARNINGS = 20;

  /** EXPLAIN runs constant subqueries and functions, and a plan must neither write nor wait. */
  private static final Set<String> NOT_EXPLAINED =
      Set.of(
          "SELECT",
          "TABLE",
          "SLEEP",
          "BENCHMARK",
          "GET_LOCK",
          "WAIT_FOR_EXECUTED_GTID_SET",
          "SOURCE_POS_WAIT",
          "MASTER_POS_WAIT");

  private static final String FINAL = ". It raises no schema version, and cannot be reverted";

  private final Sandbox sandbox;
  private final Map<TableName, Optional<TableDefinition>> definitions = new HashMap<>();
  private final Map<TableName, TableSize> sizes = new HashMap<>();
  private int estimates;

  private DataChoice(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  static Plan plan(Sandbox sandbox, Statement statement) {
    DataChoice choice = new DataChoice(sandbox);
    for (TableName table : Sandbox.tables(statement.changes())) {
      choice
          .definition(table)
          .ifPresent(
              found -> DataChange.requireTransactional(ObjectName.of(table), found.engine()));
    }
    return statement.type() == StatementType.BATCHED_DATA
        ? choice.batched(statement)
        : choice.transaction(statement);
  }

  private Plan batched(Statement statement) {
    TableName name = statement.changes().get(0).asTable();
    sandbox.requireExists(name);
    TableDefinition table =
        definition(name)
            .orElseThrow(
                () ->
                    new AlterflowException(
                        ErrorCode.UNSUPPORTED_TABLE,
                        "Cannot change "
                            + name
                            + " in chunks: it is a view. Name its table instead"));
    String reason =
        "It runs in chunks along index "
            + BatchRules.key(statement, table).index()
            + ", each in a short transaction"
            + FINAL;
    return new Plan.Batched(
        new Plan.Summary(Method.BATCHED, reason, size(name).rows(), 0, List.of()), table);
  }

  private Plan transaction(Statement statement) {
    List<Warning> warnings = new ArrayList<>();
    long total = 0;
    for (Statement part : statement.parts()) {
      // After WITH, the first name may be that of a common table expression.
      if (part.changes().isEmpty() || part.cursor().at("WITH")) {
        continue;
      }
      TableName table = part.changes().get(0).asTable();
      if (definition(table).isEmpty()) {
        sandbox.requireExists(table);
      }
      long rows =
          RowChange.of(part.cursor()).map(change -> estimate(part, change, table)).orElse(0L);
      total += rows;
      if (rows > MANY_ROWS && warnings.size() < MAX_WARNINGS) {
        warnings.add(locksManyRows(part, table, rows));
      }
    }
    int count = statement.parts().size();
    String reason =
        (count == 1 ? "It runs" : "These " + count + " statements run")
            + " in one transaction"
            + FINAL;
    return new Plan.Data(new Plan.Summary(Method.DIRECT, reason, total, 0, warnings));
  }

  private static Warning locksManyRows(Statement part, TableName table, long rows) {
    String verb = part.cursor().peek().key();
    return Warning.of(
        WarningCode.LOCKS_MANY_ROWS,
        String.format(
            Locale.ROOT,
            "The %s of %s may lock about %,d rows until the job ends, and writes to them would wait. Write %1$s /*+ BATCHED */ to run it in short chunks",
            verb,
            table,
            rows));
  }

  /** Returns 0 for a small table, and the table's size where MySQL cannot be asked. */
  private long estimate(Statement part, RowChange change, TableName table) {
    long all = size(table).rows();
    if (all <= MANY_ROWS || ++estimates > MAX_ESTIMATES) {
      return 0;
    }
    return Math.min(change.limit(), isSafeToExplain(part) ? explain(part, change, all) : all);
  }

  private boolean isSafeToExplain(Statement part) {
    for (Cursor cursor = part.cursor(); !cursor.atEnd(); ) {
      Token token = cursor.next();
      if (NOT_EXPLAINED.contains(token.key())
          || (token.kind() == Token.Kind.QUOTED_NAME && cursor.at("("))) {
        return false;
      }
    }
    // A view may call a function too.
    return part.reads().isEmpty()
        && Sandbox.tables(part.changes()).stream()
            .allMatch(
                table ->
                    Catalog.engine(sandbox.session(), table)
                        .filter(engine -> !engine.isEmpty())
                        .isPresent());
  }

  private long explain(Statement part, RowChange change, long all) {
    try {
      double rows = 1;
      for (Row step :
          sandbox
              .session()
              .queryAs(
                  part.session(),
                  part.database(),
                  "EXPLAIN FORMAT = TRADITIONAL " + change.asQuery())) {
        rows *=
            step.number("rows")
                * Double.parseDouble(requireNonNullElse(step.textOrNull("filtered"), "100"))
                / 100;
      }
      return Math.min(all, Math.round(rows));
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      // The statement may name a column that its script has yet to add.
      return all;
    }
  }

  private Optional<TableDefinition> definition(TableName table) {
    return definitions.computeIfAbsent(table, sandbox::definition);
  }

  private TableSize size(TableName table) {
    return definition(table).isEmpty()
        ? TableSize.EMPTY
        : sizes.computeIfAbsent(table, sandbox::size);
  }
}
