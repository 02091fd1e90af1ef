package dev.alterflow.activities.change.plan;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A schema of its own on the shared server, in which statements are planned and carried out. */
public final class Workbench implements AutoCloseable {
  public static final SessionSettings SETTINGS =
      new SessionSettings(
          "STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,NO_ENGINE_SUBSTITUTION",
          "SYSTEM",
          true,
          null,
          null);
  public static final JobOptions COPY = JobOptions.builder().strategy(Strategy.COPY).build();

  private static final AtomicLong JOBS = new AtomicLong(7000);

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final String mark = newMark();
  private final Target target = server.target();
  private final TargetSession root = server.root();
  private final TargetSession session = server.session();

  public static String newMark() {
    return "_af_" + JOBS.incrementAndGet() + "_1f3a9c0d";
  }

  public String schema() {
    return schema;
  }

  public String mark() {
    return mark;
  }

  public Target target() {
    return target;
  }

  /** Has only the grants of Alterflow's account. */
  public TargetSession session() {
    return session;
  }

  public TargetSession root() {
    return root;
  }

  public TableName table(String name) {
    return new TableName(schema, name);
  }

  public String definition(String name) {
    return Catalog.withoutAutoIncrement(Catalog.showCreate(root, table(name)));
  }

  /** Runs statements as plain MySQL would. */
  public void run(String... statements) {
    for (String sql : statements) {
      root.executeAs(SETTINGS, schema, sql);
    }
  }

  /** Returns MySQL's error for a statement, or else carries it out. */
  public Optional<MySqlException> errorOf(String sql) {
    try {
      run(sql);
      return Optional.empty();
    } catch (MySqlException e) {
      return Optional.of(e);
    }
  }

  public List<Statement> read(String script) {
    return Statements.script(script, schema, SETTINGS, server.version());
  }

  public Statement statement(String script) {
    return Iterables.getOnlyElement(read(script));
  }

  public Plan plan(String sql) {
    return plan(sql, JobOptions.NONE);
  }

  public Plan plan(String sql, JobOptions options, Method... ruledOut) {
    return Planner.plan(target, session, statement(sql), options, mark, Set.of(ruledOut));
  }

  /** Runs the statement as a native plan says, or as written if the plan sets tables aside. */
  public void carryOut(String sql, Plan chosen) {
    Statement statement = statement(sql);
    Plan.Native plan =
        chosen instanceof Plan.Native own
            ? own
            : Plan.Native.asWritten(statement, chosen.summary());
    session.executeAs(
        statement.session().withTimeZone(plan.timeZone()),
        statement.database(),
        plan.textOf(statement));
  }

  public List<String> workingSchemas() {
    return Schemas.startingWith(root, mark);
  }

  @Override
  public void close() {
    try (target;
        root;
        session) {
      WorkingSchemas.dropWithClones(root, schema);
    }
  }
}
