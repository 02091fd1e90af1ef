package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** One short-lived schema for each real one, so that a clone has the very name of its table. */
final class ScratchSchemas implements AutoCloseable {
  private final TargetSession session;
  private final String mark;
  private final ServerFacts server;
  private final Map<String, String> byRealName = new HashMap<>();

  ScratchSchemas(TargetSession session, String mark) {
    this.session = session;
    this.mark = mark;
    this.server = ServerFacts.read(session);
  }

  String mark() {
    return mark;
  }

  /** Returns a name in the form in which the server compares it. */
  String fold(String name) {
    return server.foldsNames() ? name.toLowerCase(Locale.ROOT) : name;
  }

  TableName fold(TableName table) {
    return new TableName(fold(table.schema()), fold(table.name()));
  }

  /** Returns the stand-in for a schema. It exists if the real one does. */
  String of(String schema) {
    String scratch = byRealName.get(fold(schema));
    if (scratch == null) {
      scratch = WorkingSchemas.clonePrefix(mark) + byRealName.size() + "_";
      byRealName.put(fold(schema), scratch);
      WorkingSchemas.createLike(session, schema, scratch);
    }
    return scratch;
  }

  TableName of(TableName table) {
    return new TableName(of(table.schema()), table.name());
  }

  void requireExists(String schema) {
    if (!exists(schema)) {
      throw mysqlError(MySqlException.UNKNOWN_DATABASE, "Unknown database '" + schema + "'");
    }
  }

  private boolean exists(String schema) {
    return !Schemas.startingWith(session, of(schema)).isEmpty();
  }

  Redirect redirect(String text, String sqlMode) {
    return new Redirect(text, Dialect.of(server.version(), sqlMode), this::of);
  }

  /** Runs a statement on clones. An error names the real tables, as the job's own error would. */
  void run(SessionSettings settings, String schema, String sql) {
    String scratch = of(schema);
    try {
      // Replication filters go by the default database: a replica must take all of this or none.
      session.executeAs(settings, exists(schema) ? scratch : null, sql);
    } catch (MySqlException e) {
      if (e.isTransient() || e.isReadOnly()) {
        throw e;
      }
      throw mysqlError(e.errno(), inUsersTerms(e.getMessage()));
    }
  }

  /** Has the parser confirm that a text with redirected names reaches no real object. */
  void requireContained(SessionSettings settings, String schema, String sql) {
    Statement statement = Script.reread(sql, of(schema), settings, server.version());
    if (!statement.named().stream().map(ObjectName::schema).allMatch(byRealName::containsValue)) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_TABLE,
          "Cannot try the statement on clones of the tables in "
              + schema
              + ": a name in it is not understood. Write each name in backticks, with its schema");
    }
  }

  String inUsersTerms(String text) {
    String result = text;
    for (Map.Entry<String, String> schema : byRealName.entrySet()) {
      result = result.replace(schema.getValue(), schema.getKey());
    }
    return result;
  }

  static AlterflowException mysqlError(int errno, String message) {
    return new AlterflowException(new Problem(ErrorCode.MYSQL_ERROR.name(), message, errno), null);
  }

  @Override
  public void close() {
    if (!byRealName.isEmpty()) {
      WorkingSchemas.dropClones(session, mark);
    }
  }
}
