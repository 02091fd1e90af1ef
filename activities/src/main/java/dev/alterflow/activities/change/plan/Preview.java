package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Problem;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what a script would do, and touches only short-lived empty clones. */
public final class Preview {
  private static final Logger LOG = LoggerFactory.getLogger(Preview.class);

  /**
   * Working tables are named after their job's id. A preview has no job, and no job has the id 0.
   */
  private static final String MARK_PREFIX = Target.WORKING_PREFIX + "0_";

  private static final Pattern SCRATCH_SCHEMA =
      Pattern.compile(WorkingSchemas.clonePrefix("(" + MARK_PREFIX + "[0-9a-f]{16})") + "\\d+_");

  /** Dropping the clones of a script that creates thousands of tables takes minutes. */
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  private static final SecureRandom RANDOM = new SecureRandom();

  /**
   * An unfinished job that the script will wait for.
   *
   * @param undoes set for a revert, whose statement is the one that it undoes
   */
  public record JobAhead(Statement statement, JobOptions options, @Nullable Original undoes) {}

  /** The error that the statement at this index would get. */
  public record Failure(int index, Problem error) {}

  /** A statement that has run in the sandbox, or else the error that it got. */
  private record Tried(
      Statement statement,
      @Nullable Plan plan,
      @Nullable String before,
      @Nullable String after,
      List<TableName> related,
      @Nullable Problem error) {}

  private final Target target;
  private final Sandbox sandbox;
  private final Rehearsal rehearsal;
  private final Dependents dependents;

  private Preview(Target target, Sandbox sandbox) {
    this.target = target;
    this.sandbox = sandbox;
    rehearsal = new Rehearsal(sandbox);
    dependents = new Dependents(sandbox);
  }

  /**
   * Plans each statement on the result of the jobs ahead and of the statements before it. One that
   * MySQL refuses has no result.
   */
  public static List<dev.alterflow.api.Plan> plan(
      Target target, List<JobAhead> ahead, List<Statement> statements, JobOptions effective) {
    return after(
        target,
        ahead,
        preview -> {
          List<Tried> tried =
              statements.stream().map(statement -> preview.run(statement, effective)).toList();
          ScriptReverts reverts = new ScriptReverts(preview.sandbox.schemas());
          return Lists.reverse(
              Lists.reverse(tried).stream().map(one -> describe(one, reverts)).toList());
        });
  }

  /** Plans statements until one would fail, but starts on none once the time is up. */
  public static Optional<Failure> firstFailure(
      Target target, List<JobAhead> ahead, List<JobAhead> script, Duration limit) {
    Stopwatch elapsed = Stopwatch.createStarted();
    return after(
        target,
        ahead,
        preview -> {
          for (int i = 0; i < script.size() && elapsed.elapsed().compareTo(limit) < 0; i++) {
            Problem error = preview.run(script.get(i).statement(), script.get(i).options()).error();
            if (error != null) {
              return Optional.of(new Failure(i, error));
            }
          }
          return Optional.empty();
        });
  }

  private static <T> T after(Target target, List<JobAhead> ahead, Function<Preview, T> work) {
    String mark = MARK_PREFIX + HexFormat.of().toHexDigits(RANDOM.nextLong());
    try (TargetSession session = target.connect()) {
      session.setTimeout(TIMEOUT);
      // Held until the connection ends: it tells a sweep that the clones are in use.
      session.one("SELECT GET_LOCK(?, 0)", mark);
      try (Sandbox sandbox = new Sandbox(session, mark)) {
        Preview preview = new Preview(target, sandbox);
        ahead.forEach(preview::assumeDone);
        return work.apply(preview);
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

  private void assumeDone(JobAhead job) {
    Original undone = job.undoes();
    if (undone == null) {
      run(job.statement(), job.options());
      return;
    }
    // A revert puts each kept table in the place of whatever the job left there.
    try {
      TableDefinition copied = undone.plan().after();
      for (Kept.Table table : undone.kept().tables()) {
        TableName live = copied != null ? copied.name() : table.original();
        Stream.of(live, table.keptAs(), table.original()).forEach(sandbox::cloneAlone);
        runOnClones(job, "DROP TABLE IF EXISTS %s", live);
        sandbox.dropped(live);
        runOnClones(job, "RENAME TABLE %s TO %s", table.keptAs(), table.original());
        sandbox.renamed(table.keptAs(), table.original());
      }
    } catch (AlterflowException e) {
      LOG.debug("A revert ahead of a plan would fail: {}", e.getMessage());
    }
  }

  private void runOnClones(JobAhead job, String format, TableName... tables) {
    ScratchSchemas schemas = sandbox.schemas();
    Object[] clones = Stream.of(tables).map(table -> schemas.of(table).quoted()).toArray();
    schemas.run(job.statement().session(), tables[0].schema(), format.formatted(clones));
  }

  private Tried run(Statement statement, JobOptions options) {
    try {
      String before = definition(sandbox, statement);
      List<TableName> related = sandbox.relatedTables(statement);
      Plan plan =
          Planner.plan(target, sandbox, dependents, new PlanRequest(statement, options, Set.of()));
      if (!plan.changesOnlyRows()) {
        rehearsal.apply(statement);
        dependents.apply(statement);
      }
      return new Tried(
          statement,
          plan,
          plan.before() != null ? plan.before().text() : before,
          plan.after() != null ? plan.after().text() : definition(sandbox, statement),
          related,
          null);
    } catch (AlterflowException e) {
      return new Tried(statement, null, null, null, List.of(), e.problem());
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      return new Tried(
          statement, null, null, null, List.of(), Planner.cannotClone(target, e).problem());
    }
  }

  private static dev.alterflow.api.Plan describe(Tried tried, ScriptReverts reverts) {
    String sql = tried.statement().sql();
    Plan plan = tried.plan();
    if (plan == null) {
      return new dev.alterflow.api.Plan(
          sql, null, null, 0, 0, null, null, false, List.of(), List.of(), List.of(), tried.error());
    }
    ScriptReverts.Outlook outlook = reverts.previous(tried.statement(), plan);
    Plan.Summary summary = outlook.summary();
    return new dev.alterflow.api.Plan(
        sql,
        summary.method().wireName(),
        summary.reason(),
        summary.rowsEstimated(),
        summary.extraBytes(),
        tried.before(),
        tried.after(),
        outlook.revertible(),
        tried.related().stream()
            .map(table -> new NamedObject(table.schema(), table.name()))
            .toList(),
        List.of(),
        summary.warnings(),
        null);
  }

  /** Returns the definitions of the tables that the statement creates, drops or empties. */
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

  private static boolean holdsNoRow(TargetSession session, String schema) {
    return Schemas.baseTables(session, schema).stream()
        .allMatch(table -> session.first("SELECT 1 FROM " + table.quoted() + " LIMIT 1").isEmpty());
  }
}
