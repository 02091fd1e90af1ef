package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.copy.ForwardCopy;
import dev.alterflow.activities.change.copy.ReverseCopy;
import dev.alterflow.activities.change.data.BatchedStatement;
import dev.alterflow.activities.change.data.RowTransaction;
import dev.alterflow.activities.change.statement.AddForeignKeys;
import dev.alterflow.activities.change.statement.LinkedRestore;
import dev.alterflow.activities.change.statement.PlannedStatement;
import dev.alterflow.activities.change.statement.Restore;
import dev.alterflow.activities.change.statement.SetAside;
import java.util.Objects;

/** The one place that maps each kind of plan to the code that carries it out. */
final class Effects {
  private Effects() {}

  static Effect of(Plan plan, ChangeContext context) {
    if (plan instanceof Plan.Native statement) {
      return new PlannedStatement(context, statement);
    }
    if (plan instanceof Plan.SetAside setAside) {
      return new SetAside(context, setAside);
    }
    if (plan instanceof Plan.Restore) {
      return Objects.requireNonNull(context.original()).plan() instanceof Plan.SetAside undone
              && !undone.linked().isEmpty()
          ? new LinkedRestore(context)
          : new Restore(context);
    }
    if (plan instanceof Plan.AddForeignKeys keys) {
      return new AddForeignKeys(context, keys);
    }
    if (plan instanceof Plan.Data data) {
      return new RowTransaction(context, data);
    }
    if (plan instanceof Plan.Batched batched) {
      return new BatchedStatement(context, batched);
    }
    if (plan instanceof Plan.Copy copy) {
      return new ForwardCopy(context, copy);
    }
    return new ReverseCopy(context, (Plan.ReverseCopy) plan);
  }
}
