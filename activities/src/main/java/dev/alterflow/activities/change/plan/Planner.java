package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses how a statement will run, by trying it on empty clones. */
public final class Planner {
  /** These may keep their tables for a revert, or break a view or trigger. */
  private static final Set<StatementType> NEED_THE_SERVER =
      Set.of(
          StatementType.DROP_TABLE,
          StatementType.TRUNCATE_TABLE,
          StatementType.RENAME_TABLE,
          StatementType.DROP_VIEW,
          StatementType.DROP_DATABASE);

  private Planner() {}

  /**
   * Plans a statement against the tables as they are now.
   *
   * @param mark the job's, which goes into the names of the clones' schemas
   * @param ruledOut the methods that the job has tried and abandoned, as when one took too long
   * @throws AlterflowException if MySQL would refuse the statement, or no method is safe
   */
  public static Plan plan(
      Target target,
      TargetSession session,
      Statement statement,
      JobOptions effective,
      String mark,
      Set<Method> ruledOut) {
    Optional<Plan> trivial = trivial(statement);
    if (trivial.isPresent()) {
      return trivial.get();
    }
    try {
      cleanUp(session, mark, statement);
      try (Sandbox sandbox = new Sandbox(session, mark)) {
        return plan(
            target,
            sandbox,
            new Dependents(sandbox),
            new PlanRequest(statement, effective, ruledOut));
      }
    } catch (MySqlException e) {
      throw e.isTransient() ? e : cannotClone(target, e);
    }
  }

  /** Returns the plan of a statement that needs no look at the server. */
  public static Optional<Plan> trivial(Statement statement) {
    return statement.alteration() != null
            || statement.type().isOnRows()
            || NEED_THE_SERVER.contains(statement.type())
        ? Optional.empty()
        : Optional.of(asWritten(statement));
  }

  /** Whether the options rule out every method but a copy, however small the table is. */
  public static boolean asksForCopy(Statement statement, JobOptions effective) {
    return new PlanRequest(statement, effective, Set.of()).copyOption().isPresent();
  }

  /** Drops the clones that a crashed planning left. */
  public static void cleanUp(TargetSession session, String mark, Statement statement) {
    if (trivial(statement).isEmpty()) {
      WorkingSchemas.dropClones(session, mark);
    }
  }

  /** Plans any statement. An ALTER also takes effect in the sandbox. */
  static Plan plan(Target target, Sandbox sandbox, Dependents dependents, PlanRequest request) {
    Statement statement = request.statement();
    if (statement.type().isOnRows()) {
      return DataChoice.plan(sandbox, statement);
    }
    Plan plan =
        switch (statement.type()) {
          case ALTER_TABLE, CREATE_INDEX, DROP_INDEX -> AlterChoice.plan(target, sandbox, request);
          case DROP_TABLE, TRUNCATE_TABLE -> DropChoice.plan(target, sandbox, statement);
          default -> asWritten(statement);
        };
    return withSummary(plan, plan.summary().with(dependents.brokenBy(statement, plan.after())));
  }

  private static Plan withSummary(Plan plan, Plan.Summary summary) {
    if (plan instanceof Plan.Copy copy) {
      return new Plan.Copy(
          summary,
          copy.before(),
          copy.after(),
          copy.replicaSafe(),
          copy.sideSchemas(),
          copy.revertible(),
          copy.attachments());
    }
    if (plan instanceof Plan.SetAside aside) {
      return new Plan.SetAside(summary, aside.tables(), aside.linked());
    }
    if (plan instanceof Plan.AddForeignKeys keys) {
      return new Plan.AddForeignKeys(summary, keys.before(), keys.after());
    }
    Plan.Native run = (Plan.Native) plan;
    return new Plan.Native(
        summary,
        run.algorithm(),
        run.sql(),
        run.timeZone(),
        run.bounded(),
        run.before(),
        run.after());
  }

  private static Plan asWritten(Statement statement) {
    if (statement.type() == StatementType.ANALYZE_TABLE) {
      return Plan.Native.asWritten(
          statement, Plan.Summary.of(Method.DIRECT, "It only samples rows, so it runs as written"));
    }
    Plan.Summary summary =
        Plan.Summary.of(Method.DIRECT, "It reads no rows, so it runs as written");
    if (statement.type() == StatementType.DROP_DATABASE) {
      summary =
          summary.with(
              List.of(Warnings.destroys("every table of " + statement.changes().get(0).schema())));
    }
    return Plan.Native.asWritten(statement, summary);
  }

  static AlterflowException cannotClone(Target target, MySqlException cause) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_SERVER,
        "Cannot try the statement on an empty clone on target %s: %s. Run: alterflow target check %s"
            .formatted(target.name(), cause.getMessage(), target.name()),
        cause);
  }
}
