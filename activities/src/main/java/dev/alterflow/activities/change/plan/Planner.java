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
  private Planner() {}

  /**
   * Plans a statement against the tables as they are now.
   *
   * @param mark the job's, which goes into the names of the clones' schemas
   * @param ruledOut the methods that were tried and gave way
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
        return plan(target, sandbox, new PlanRequest(statement, effective, ruledOut));
      }
    } catch (MySqlException e) {
      throw e.isTransient() ? e : cannotClone(target, e);
    }
  }

  /** Returns the plan of a statement that needs no look at the server. */
  public static Optional<Plan> trivial(Statement statement) {
    StatementType type = statement.type();
    if (statement.alteration() != null
        || type == StatementType.DROP_TABLE
        || type == StatementType.TRUNCATE_TABLE) {
      return Optional.empty();
    }
    Plan.Summary summary =
        Plan.Summary.of(Method.DIRECT, "It reads no rows, so it runs as written");
    if (type == StatementType.DROP_DATABASE) {
      String schema = statement.changes().get(0).schema();
      summary = summary.with(List.of(Warnings.destroys("every table of " + schema)));
    }
    return Optional.of(Plan.Native.asWritten(statement, summary));
  }

  /** Drops the clones that a crashed planning left. */
  public static void cleanUp(TargetSession session, String mark, Statement statement) {
    if (trivial(statement).isEmpty()) {
      WorkingSchemas.dropClones(session, mark);
    }
  }

  /** Plans any statement. An ALTER also takes effect in the sandbox. */
  static Plan plan(Target target, Sandbox sandbox, PlanRequest request) {
    Statement statement = request.statement();
    if (statement.alteration() != null) {
      return AlterChoice.plan(target, sandbox, request);
    }
    return trivial(statement).orElseGet(() -> DropChoice.plan(target, sandbox, statement));
  }

  static AlterflowException cannotClone(Target target, MySqlException cause) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_SERVER,
        "Cannot try the statement on an empty clone on target %s: %s. Run: alterflow target check %s"
            .formatted(target.name(), cause.getMessage(), target.name()),
        cause);
  }
}
