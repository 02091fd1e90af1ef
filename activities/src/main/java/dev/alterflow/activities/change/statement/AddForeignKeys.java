package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.foreignkey.AddedKeys;
import dev.alterflow.activities.change.foreignkey.KeyClauses;
import dev.alterflow.activities.change.foreignkey.LiveChild;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.EmptyCopy;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.change.shadow.IndexBuilds;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds foreign keys to a table in place. MySQL checks the rows only in a copy that blocks writes,
 * so an {@link OrphanCheck} does it instead, and the keys are then added with the checks off. The
 * indexes that they need are built first, under working names, so that the last ALTER is short.
 */
public final class AddForeignKeys implements OneStep {

  private final ChangeContext context;
  private final Supervisor supervisor;
  private final Plan.AddForeignKeys plan;
  private final TableName table;
  private final KeyClauses clauses;

  public AddForeignKeys(ChangeContext context, Plan.AddForeignKeys plan) {
    this.context = context;
    this.plan = plan;
    supervisor = context.supervisor();
    table = plan.before().name();
    clauses = new KeyClauses(plan.before(), plan.after());
  }

  @Override
  public Applied apply() {
    if (!clauses.builds(context.mark()).isEmpty()) {
      NativeRun.apply(context, Method.INPLACE, new IndexBuild());
    }
    try (Fence fence = Fence.take(context, context.target().connect())) {
      // The build's intent would mislead another plan of this job.
      fence.recordIntent(null);
      if (verdict(fence) != Verdict.APPLIED) {
        checkAndAdd(fence);
      }
      return describe(fence.session());
    }
  }

  /** One ALTER adds all of the keys, and the table had none of their names. */
  @Override
  public Verdict verdict(Fence fence) {
    return ForeignKeyDdl.names(fence.session(), table).contains(clauses.added().get(0).name())
        ? Verdict.APPLIED
        : Verdict.NOT_APPLIED;
  }

  @Override
  public void detach(TargetSession session) {
    StatementBatch batch = new StatementBatch();
    ForeignKeyDdl.alter(
        batch,
        table,
        builtIndexes(session).stream()
            .map(name -> "DROP INDEX " + Quote.identifier(name))
            .toList());
    CleanUp.run(context, session, List.of(table), batch, "drop the indexes that it built");
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    // It makes no table.
  }

  @Override
  public Applied describe(TargetSession session) {
    return new Applied(plan.before().text(), plan.after().text(), null);
  }

  private void checkAndAdd(Fence fence) {
    TargetSession session = fence.session();

    TableDefinition live = asPlanned(session).orElseThrow(() -> outdated(session));
    List<ForeignKey> keys = clauses.added();
    try (LiveChild child =
            new LiveChild(
                context, fence, orphan -> AddedKeys.doesNotFit("Cannot alter " + table, orphan));
        OrphanCheck check =
            new OrphanCheck(
                context,
                session,
                OrphanCheck.Tables.of(live, LiveChild.rowKey(live, keys.get(0))),
                keys,
                start -> OwnWrites.none(context.mark(), start),
                child)) {
      // The log's reader sees only the ALTERs that come after its start.
      if (asPlanned(session).isEmpty()) {
        throw outdated(session);
      }
      List<TableName> locked =
          Stream.of(plan.before(), plan.after())
              .flatMap(each -> each.foreignKeys().stream())
              .map(ForeignKey::parent)
              .filter(parent -> Catalog.exists(session, parent))
              .toList();
      new CheckedLock(
              context,
              fence,
              Stream.concat(Stream.of(table), locked.stream()).distinct().toList(),
              List.of(check))
          .run(
              deadline -> {
                // A cancellation may have come just after an earlier try had committed.
                if (verdict(fence) == Verdict.APPLIED) {
                  return;
                }
                StatementBatch batch = new StatementBatch();
                ForeignKeyDdl.alter(batch, table, clauses.last(context.mark()));
                supervisor.between("statement", () -> batch.run(session));
              });
    }
  }

  private Stopped outdated(TargetSession session) {
    detach(session);
    return new Stopped.PlanOutdated();
  }

  /** Returns the table, if it is as the plan found it but for the indexes that were built since. */
  private Optional<TableDefinition> asPlanned(TargetSession session) {
    return Catalog.table(session, table)
        .filter(
            live ->
                Fingerprint.sameTable(
                    withoutOwnIndexes(live.text()), withoutOwnIndexes(plan.before().text())));
  }

  private String withoutOwnIndexes(String text) {
    CreateText parsed = CreateText.parse(text);
    return parsed.items().stream()
        .filter(item -> !item.name().startsWith(context.mark()))
        .map(CreateText.Item::text)
        .collect(Collectors.joining(",\n  ", "(\n  ", "\n" + parsed.options()));
  }

  private List<String> builtIndexes(TargetSession session) {
    return Catalog.table(session, table).stream()
        .flatMap(live -> live.indexes().stream())
        .map(Index::name)
        .filter(name -> name.startsWith(context.mark()))
        .toList();
  }

  /** The first statement, which MySQL runs beside the application's writes. */
  private final class IndexBuild implements NativeChange {
    @Override
    public Verdict verdict(Fence fence) {
      return builtIndexes(fence.session()).isEmpty()
          ? AddForeignKeys.this.verdict(fence)
          : Verdict.APPLIED;
    }

    @Override
    public boolean prepare(Fence fence) {
      IndexBuilds.widenSortBuffer(fence.session(), plan.summary().rowsEstimated());
      return asPlanned(fence.session()).isPresent();
    }

    @Override
    public void run(TargetSession session) {
      session.executeAs(
          EmptyCopy.LENIENT,
          table.schema(),
          "ALTER TABLE "
              + table.quoted()
              + " ALGORITHM=INPLACE, LOCK=NONE, "
              + String.join(", ", clauses.builds(context.mark())));
    }

    @Override
    public void tidy(TargetSession session, boolean applied) {
      // The indexes stay until the keys have them, or the job rolls back.
    }

    @Override
    public Applied describe(TargetSession session) {
      return AddForeignKeys.this.describe(session);
    }
  }
}
