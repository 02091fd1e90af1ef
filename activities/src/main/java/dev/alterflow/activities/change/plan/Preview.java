package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Problem;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what a script would do, and touches only short-lived empty clones. */
public final class Preview {
  /** No job has the id 0. */
  private static final String MARK_PREFIX = Target.WORKING_PREFIX + "0_";

  private static final Pattern SCRATCH_SCHEMA =
      Pattern.compile(WorkingSchemas.clonePrefix("(" + MARK_PREFIX + "[0-9a-f]{16})") + "\\d+_");

  /** Dropping the clones of a script that creates thousands of tables takes minutes. */
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  private static final SecureRandom RANDOM = new SecureRandom();

  private Preview() {}

  /** Plans each statement on the result of those before it. One that MySQL refuses has none. */
  public static List<Plan> plan(Target target, List<Statement> statements, JobOptions effective) {
    String mark = MARK_PREFIX + HexFormat.of().toHexDigits(RANDOM.nextLong());
    try (TargetSession session = target.connect()) {
      session.setTimeout(TIMEOUT);
      // Held until the connection ends: it tells a sweep that the clones are in use.
      session.one("SELECT GET_LOCK(?, 0)", mark);
      try (Sandbox sandbox = new Sandbox(session, mark)) {
        Rehearsal rehearsal = new Rehearsal(sandbox);
        return statements.stream()
            .map(statement -> new PlanRequest(statement, effective, Set.of()))
            .map(request -> plan(target, sandbox, rehearsal, request))
            .toList();
      }
    }
  }

  /** Drops the scratch schemas of previews whose node has died. */
  public static void sweep(TargetSession session) {
    for (String schema : Schemas.startingWith(session, MARK_PREFIX)) {
      Matcher name = SCRATCH_SCHEMA.matcher(schema);
      if (name.matches()
          && session.one("SELECT IS_FREE_LOCK(?)", name.group(1)).number(0) == 1
          && holdsNoRow(session, schema)) {
        WorkingSchemas.dropWithClones(session, schema);
      }
    }
  }

  private static Plan plan(
      Target target, Sandbox sandbox, Rehearsal rehearsal, PlanRequest request) {
    Statement statement = request.statement();
    try {
      String before = definition(sandbox, statement);
      // Not the API's Plan, which is what users see of this one.
      var plan = Planner.plan(target, sandbox, request);
      rehearsal.apply(statement);
      return new Plan(
          statement.sql(),
          plan.method().wireName(),
          plan.summary().reason(),
          plan.summary().rowsEstimated(),
          plan.summary().extraBytes(),
          plan.before() != null ? plan.before().text() : before,
          plan.after() != null ? plan.after().text() : definition(sandbox, statement),
          plan.revertible(),
          List.of(),
          plan.summary().warnings(),
          null);
    } catch (AlterflowException e) {
      return failure(statement, e.problem());
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      return failure(statement, Planner.cannotClone(target, e).problem());
    }
  }

  /** Returns the definition of the one table that the statement creates, drops or empties. */
  private static @Nullable String definition(Sandbox sandbox, Statement statement) {
    return switch (statement.type()) {
      case CREATE_TABLE, DROP_TABLE, TRUNCATE_TABLE -> {
        String all =
            Sandbox.tables(statement.changes()).stream()
                .flatMap(table -> sandbox.definition(table).stream())
                .map(TableDefinition::text)
                .collect(joining(";\n"));
        yield all.isEmpty() ? null : all;
      }
      default -> null;
    };
  }

  private static Plan failure(Statement statement, Problem problem) {
    return new Plan(
        statement.sql(), null, null, 0, 0, null, null, false, List.of(), List.of(), problem);
  }

  private static boolean holdsNoRow(TargetSession session, String schema) {
    return Schemas.baseTables(session, schema).stream()
        .allMatch(table -> session.first("SELECT 1 FROM " + table.quoted() + " LIMIT 1").isEmpty());
  }
}
