package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.List;

/**
 * Runs a script's statements other than ALTERs in a sandbox, so that later ones are planned on
 * their result.
 */
final class Rehearsal {
  private static final int TRIGGER_IN_WRONG_SCHEMA = 1435;

  private final Sandbox sandbox;
  private final ScratchSchemas schemas;
  private final ProgramNames programs;

  Rehearsal(Sandbox sandbox) {
    this.sandbox = sandbox;
    this.schemas = sandbox.schemas();
    this.programs = new ProgramNames(sandbox);
  }

  /** Throws the error that the statement would get. */
  void apply(Statement statement) {
    switch (statement.type()) {
      case CREATE_DATABASE, ALTER_DATABASE -> defineSchema(statement);
      case DROP_DATABASE -> dropSchema(statement);
      case CREATE_TABLE -> createTable(statement);
      case DROP_TABLE -> drop(statement, "TABLE");
      case DROP_VIEW -> drop(statement, "VIEW");
      case RENAME_TABLE -> rename(statement);
      case TRUNCATE_TABLE -> truncate(statement);
      case ANALYZE_TABLE -> Sandbox.tables(statement.changes()).forEach(sandbox::requireExists);
      case CREATE_VIEW, ALTER_VIEW -> defineView(statement);
      case ALTER_TABLE, CREATE_INDEX, DROP_INDEX -> {
        // Planning an ALTER has already run it on the clone.
      }
      default -> programs.apply(statement);
    }
  }

  private void defineSchema(Statement statement) {
    // A scratch schema that became read-only could not be dropped.
    if (statement.cursor().skipPast("READ")) {
      schemas.requireExists(schemaOf(statement));
      return;
    }
    runRedirected(statement, redirect(statement).schema(schemaOf(statement)));
  }

  private void dropSchema(Statement statement) {
    String schema = schemaOf(statement);
    RelatedTables.withChildrenOutside(sandbox.session(), schema)
        .forEach(sandbox::cloneWithRelatives);
    run(statement, "DROP DATABASE " + ifExists(statement) + Quote.identifier(schemas.of(schema)));
    sandbox.droppedSchema(schema);
    programs.droppedSchema(schema);
  }

  private void createTable(Statement statement) {
    sandbox.prepareFor(statement);
    TableName table = statement.changes().get(0).asTable();
    runRedirected(
        statement, redirect(statement).created(table, statement.reads()).parents().members());
  }

  private void drop(Statement statement, String kind) {
    List<TableName> tables = Sandbox.tables(statement.changes());
    sandbox.prepareFor(statement);
    String list = tables.stream().map(this::cloneOf).collect(joining(", "));
    run(statement, "DROP " + kind + " " + ifExists(statement) + list);
    tables.stream().filter(table -> !sandbox.exists(table)).forEach(sandbox::dropped);
  }

  private void rename(Statement statement) {
    sandbox.prepareFor(statement);
    for (Statement.Rename rename : statement.renames()) {
      boolean moves = !schemas.of(rename.from().schema()).equals(schemas.of(rename.to().schema()));
      if (moves && !sandbox.triggers(rename.from()).isEmpty()) {
        throw ScratchSchemas.mysqlError(TRIGGER_IN_WRONG_SCHEMA, "Trigger in wrong schema");
      }
    }
    run(
        statement,
        statement.renames().stream()
            .map(rename -> cloneOf(rename.from()) + " TO " + cloneOf(rename.to()))
            .collect(joining(", ", "RENAME TABLE ", "")));
    statement.renames().forEach(rename -> sandbox.renamed(rename.from(), rename.to()));
  }

  private void truncate(Statement statement) {
    sandbox.prepareFor(statement);
    TableName table = statement.changes().get(0).asTable();
    run(statement, "TRUNCATE TABLE " + cloneOf(table));
    sandbox.emptied(table);
  }

  /** Only the view's name is taken: its query would reach real tables. */
  private void defineView(Statement statement) {
    TableName view = statement.changes().get(0).asTable();
    sandbox.cloneAlone(view);

    String verb =
        statement.type() == StatementType.ALTER_VIEW
            ? "ALTER"
            : statement.cursor().at("CREATE", "OR") ? "CREATE OR REPLACE" : "CREATE";
    String condition = statement.ifExists() ? "IF NOT EXISTS " : "";
    for (TableName table : Sandbox.tables(statement.reads())) {
      sandbox.requireExists(table);
    }
    run(statement, verb + " VIEW " + condition + cloneOf(view) + " AS SELECT 1");
  }

  private void runRedirected(Statement statement, Redirect redirect) {
    schemas.requireContained(statement.session(), schemaOf(statement), redirect.text());
    run(statement, redirect.text());
  }

  private void run(Statement statement, String sql) {
    schemas.run(statement.session(), schemaOf(statement), sql);
  }

  private Redirect redirect(Statement statement) {
    return schemas.redirect(statement.sql(), statement.session().sqlMode());
  }

  private String cloneOf(TableName table) {
    return schemas.of(table).quoted();
  }

  private static String schemaOf(Statement statement) {
    return statement.changes().get(0).schema();
  }

  private static String ifExists(Statement statement) {
    return statement.ifExists() ? "IF EXISTS " : "";
  }
}
