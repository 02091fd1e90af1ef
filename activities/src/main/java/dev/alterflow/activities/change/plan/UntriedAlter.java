package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Optional;

/** Plans the ALTERs that no clone can stand in for. They run as written, or not at all. */
final class UntriedAlter {
  private UntriedAlter() {}

  /** Returns nothing if the statement can be tried on a clone. */
  static Optional<JobPlan> plan(Sandbox sandbox, PlanRequest request, TableDefinition table) {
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
              ? asWritten(request, table, Method.METADATA, "It only removes the table's files")
                  .with(JobPlan.destroys("the discarded rows of " + table.name()))
              : asWritten(request, table, Method.BLOCKING, "Only MySQL can import a tablespace")
                  .with(JobPlan.blocksWrites(table.name())));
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
    return Optional.of(
        asWritten(request, table, Method.BLOCKING, "Strategy native runs it as written, untried")
            .with(JobPlan.blocksWrites(table.name())));
  }

  private static JobPlan asWritten(
      PlanRequest request, TableDefinition table, Method method, String reason) {
    Statement statement = request.statement();
    return new JobPlan(
        method,
        reason,
        statement.sql(),
        statement.session().timeZone(),
        false,
        false,
        0,
        0,
        table,
        table.at(request.alteration().result()),
        false,
        List.of(),
        false,
        List.of());
  }
}
