package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.testing.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Tables with foreign keys and triggers, and a twin of them that MySQL itself alters. */
public final class Family implements AutoCloseable {
  private static final String ELSEWHERE = "$other";

  public final String schema;
  public final Target target;
  public TargetSession root;
  private TargetSession twinRoot;
  private final MySqlServer server;
  private final String twin;

  /** In each statement, $other stands for a second schema, and $own for the first. */
  public Family(MySqlServer server, String... statements) {
    this.server = server;
    schema = server.newDatabase();
    twin = server.newDatabase();
    target = server.target();
    root = server.root();
    twinRoot = server.root();
    run("CREATE DATABASE " + ELSEWHERE, "USE $own");
    run(statements);
  }

  /** Runs each statement on both, and checks that it has the same outcome. */
  public void run(String... statements) {
    for (String sql : statements) {
      assertThat(errorOf(root, schema, sql)).as(sql).isEqualTo(errorOf(twinRoot, twin, sql));
    }
  }

  /** Runs a write that may be refused with one of these errors. Otherwise it is as on the twin. */
  public void runOrBeRefused(String sql, Integer... errors) {
    int error = errorOf(root, schema, sql);
    if (!List.of(errors).contains(error)) {
      assertThat(error).as(sql).isEqualTo(errorOf(twinRoot, twin, sql));
    }
  }

  /** For after a restart of the server. */
  void reconnect() {
    root = server.root();
    twinRoot = server.root();
    target.reconnect();
    run("USE $own");
  }

  public void alterTwin(String sql) {
    twinRoot.execute(in(twin, sql));
  }

  Copier copier(String sql) {
    return Copier.of(target, schema, in(schema, sql));
  }

  public void assertLikeTwin() {
    assertLikeTwin(root);
  }

  /** Compares what that server has of the tables: definitions, triggers and rows. */
  void assertLikeTwin(TargetSession session) {
    assertThat(contents(session, schema)).isEqualTo(contents(session, twin));
    session.execute("USE " + schema);
  }

  @Override
  public void close() {
    root.close();
    twinRoot.close();
    target.close();
  }

  private static int errorOf(TargetSession session, String schema, String sql) {
    try {
      session.execute(in(schema, sql));
      return 0;
    } catch (MySqlException e) {
      assertThat(sql).as(e.getMessage()).matches("(?s)(INSERT|UPDATE|DELETE|REPLACE).*");
      return e.errno();
    }
  }

  private static String in(String schema, String sql) {
    return sql.replace(ELSEWHERE, schema + "_other").replace("$own", schema);
  }

  private static String contents(TargetSession session, String schema) {
    List<String> lines = new ArrayList<>();
    session.execute("USE util");
    for (Row row :
        session.query(
            "SELECT table_schema, table_name FROM information_schema.tables"
                + " WHERE table_schema IN (?, ?) ORDER BY 1, 2",
            schema,
            schema + "_other")) {
      TableName table = row.tableName(0);
      if (table.name().startsWith(Target.WORKING_PREFIX)) {
        assertThat(Constraints.links(session, table)).as("keys of %s", table).isEmpty();
        assertThat(StoredPrograms.allTriggers(session, table))
            .as("triggers of %s", table)
            .isEmpty();
        continue;
      }
      lines.add(Catalog.withoutAutoIncrement(Catalog.showCreate(session, table)));
      lines.add(StoredPrograms.allTriggers(session, table).toString());
      lines.add(TriggerDefinition.readAll(session, table).toString());
      for (Row values : session.query("SELECT * FROM " + table.quoted() + " ORDER BY 1")) {
        lines.add(
            IntStream.range(0, values.size()).mapToObj(values::textOrNull).toList().toString());
      }
    }

    return String.join("\n", lines).replace(schema, "$own");
  }
}
