package dev.alterflow.activities.change.statement;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.copy.Family;
import dev.alterflow.activities.change.copy.TestSupervisor;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.plan.Workbench;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.Statements;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Plans and runs a change that takes one step, with MySQL alone. */
final class OneJob {
  final TestSupervisor supervisor = new TestSupervisor();
  final Plan plan;
  final ChangeContext context;

  private OneJob(Target target, String mark, Statement statement, Plan plan, Original original) {
    // As a job would find it.
    this.plan = Json.read(Json.write(plan), Plan.class);
    context = new ChangeContext(target, 1, mark, 1, statement, Instant.now(), original, supervisor);
  }

  /** Plans the script's last statement as for a table that is too large for MySQL's own copy. */
  static OneJob of(Family family, String script) {
    String mark = Workbench.newMark();
    Statement statement =
        Iterables.getLast(
            Statements.script(
                script,
                family.schema,
                new SessionSettings("STRICT_TRANS_TABLES", SessionSettings.UTC, true, null, null),
                80400));
    try (TargetSession session = family.target.borrow()) {
      Plan plan =
          Planner.plan(
              family.target,
              session,
              statement,
              JobOptions.builder().replicaSafe(false).build(),
              mark,
              Set.of(Method.BLOCKING));
      return new OneJob(family.target, mark, statement, plan, null);
    }
  }

  OneJob revert(Applied applied) {
    Original original =
        new Original(1, context.statement(), plan, context.startedAt(), applied.kept(), List.of());
    try (TargetSession session = context.target().borrow()) {
      return new OneJob(
          context.target(),
          Workbench.newMark(),
          context.statement(),
          RevertPlan.of(context.target(), session, original),
          original);
    }
  }

  Applied apply() {
    return effect() instanceof OneStep change
        ? change.apply()
        : NativeRun.apply(context, plan.method(), (NativeChange) effect());
  }

  void rollBack() {
    try (Fence fence = Fence.take(context, context.target().connect())) {
      effect().detach(fence.session());
      effect().tidy(fence.session(), false);
    }
  }

  void assertFails(ErrorCode code, String... words) {
    assertThatThrownBy(this::apply)
        .hasMessageContainingAll(words)
        .matches(e -> e instanceof AlterflowException known && known.is(code), code.name());
    rollBack();
  }

  private Effect effect() {
    if (plan instanceof Plan.AddForeignKeys keys) {
      return new AddForeignKeys(context, keys);
    }
    return plan instanceof Plan.SetAside aside
        ? new SetAside(context, aside)
        : new LinkedRestore(context);
  }
}
