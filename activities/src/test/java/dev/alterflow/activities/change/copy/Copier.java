package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.plan.Workbench;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.Statements;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one copy through its steps in the workflow's order, with MySQL alone. */
final class Copier {
  final TestSupervisor supervisor = new TestSupervisor();
  final CopyTables tables;
  final ShadowCopy steps;
  final Plan plan;
  private final ChangeContext context;

  private Copier(Target target, String mark, Statement statement, Plan plan, Original original) {
    this.plan = plan;
    context = new ChangeContext(target, 1, mark, 1, statement, Instant.now(), original, supervisor);
    tables =
        plan instanceof Plan.Copy copy
            ? new ForwardCopy(context, copy)
            : new ReverseCopy(context, (Plan.ReverseCopy) plan);
    steps = new ShadowCopy(tables);
  }

  static Copier of(Target target, String schema, String sql) {
    String mark = Workbench.newMark();
    Statement statement = Statements.parse(schema, sql);
    try (TargetSession session = target.borrow()) {
      Plan plan = Planner.plan(target, session, statement, Workbench.COPY, mark, Set.of());
      return new Copier(target, mark, statement, plan, null);
    }
  }

  /** Plans the revert of this copy, which ended with that result. */
  Copier revert(Applied applied) {
    Target target = context.target();
    Original original =
        new Original(1, context.statement(), plan, context.startedAt(), applied.kept(), List.of());
    try (TargetSession session = target.borrow()) {
      Plan revert = RevertPlan.of(target, session, original);
      return new Copier(target, Workbench.newMark(), context.statement(), revert, original);
    }
  }

  String shadow() {
    return tables.shadow().quoted();
  }

  Copier makeReady() {
    steps.prepare();
    steps.backfill();
    steps.buildIndexes();
    steps.verify();
    return this;
  }

  /** Runs all steps that remain, and goes back to an earlier one whenever the copy asks to. */
  Applied finish() {
    supervisor.cutOverRequested = true;
    for (int tries = 0; tries < 5; tries++) {
      try {
        Optional<Applied> applied = makeReady().steps.cutOver();
        return applied.orElseThrow();
      } catch (Stopped.CopyBehind e) {
        supervisor.checkStop();
      }
    }
    throw new AssertionError("The copy keeps going back");
  }
}
