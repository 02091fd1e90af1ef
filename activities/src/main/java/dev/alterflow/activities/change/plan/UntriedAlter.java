package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Optional;

/** Plans the ALTERs that no clone can stand in for. They run as written, or not at all. */
final class UntriedAlter {
  private UntriedAlter() {}

  /** Returns nothing if the statement can be tried on a clone. */
  static Optional<Plan> plan(Sandbox sandbox, PlanRequest request, TableDefinition table) {
    Command command = request.command();
    if (command == Command.DISCARD || command == Command.IMPORT) {
      if (request.copyOption().isPresent()) {
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_TABLE,
            "Cannot copy %s: the statement works on its files. Submit it without %s"
                .formatted(table.name(), request.copyOption().get()));
      }
      return Optional.of(
          command == Command.DISCARD
              ? asWritten(
                  request,
                  table,
                  Plan.Summary.of(
                      Method.METADATA,
                      "It only removes the table's files",
                      Warnings.destroys("the discarded rows of " + table.name())))
              : blocking(request, table, "Only MySQL can import a tablespace"));
    }
    if (!(sandbox.likeness(table.name()) instanceof Clones.Likeness.NameOnly unlike)) {
      return Optional.empty();
    }
    if (!request.isNative()) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_TABLE,
          "Cannot try the change on a clone of %s: %s. Use strategy native"
              .formatted(table.name(), unlike.cause()));
    }
    return Optional.of(blocking(request, table, "Strategy native runs it as written, untried"));
  }

  private static Plan blocking(PlanRequest request, TableDefinition table, String reason) {
    return asWritten(
        request,
        table,
        Plan.Summary.of(Method.BLOCKING, reason, Warnings.blocksWrites(table.name())));
  }

  private static Plan asWritten(PlanRequest request, TableDefinition table, Plan.Summary summary) {
    Statement statement = request.statement();
    return new Plan.Native(
        summary,
        null,
        null,
        statement.session().timeZone(),
        false,
        table,
        table.at(request.alteration().result()));
  }
}
