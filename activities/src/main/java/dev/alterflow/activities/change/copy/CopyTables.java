package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.activities.steps.Attempt.Original;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a copy. A revert is the same copy backwards: its shadow is the table that the
 * original job kept.
 */
public final class CopyTables implements Effect {
  private final Attempt attempt;
  private final @Nullable Original original;
  private final WorkingTables working;
  private final TableDefinition source;
  private final TableDefinition result;

  public CopyTables(Attempt attempt) {
    this.attempt = attempt;
    JobPlan plan = attempt.plan();
    source = requireNonNull(plan.before());
    result = requireNonNull(plan.after());
    working = new WorkingTables(attempt.mark(), source.name(), plan.sideSchemas());
    original = attempt.isRevert() ? attempt.original() : null;
  }

  public WorkingTables working() {
    return working;
  }

  /** The swap is one rename, and only it makes the kept table. */
  @Override
  public Verdict verdict(Fence fence) {
    return Catalog.exists(fence.session(), working.kept()) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  /** A revert that failed leaves the stash, which the next one needs. */
  @Override
  public void tidy(TargetSession session, boolean applied) {
    working.dropScratch(session);
    working.dropIfEmpty(session);
    if (original != null && applied) {
      WorkingTables.drop(session, original.kept().working().stash());
      original.kept().working().dropIfEmpty(session);
    }
  }

  TableDefinition source() {
    return source;
  }

  TableName shadow() {
    return original == null ? working.shadow() : original.kept().working().kept();
  }

  boolean backward() {
    return original != null;
  }

  /** Marks the DDL on the source that is ours: a revert's log starts with the original swap. */
  String logMark() {
    return original == null ? attempt.mark() : original.request().ref().mark();
  }

  boolean carriesAutoIncrement() {
    return (original != null || !alteration().setsAutoIncrement())
        && result.columns().stream().anyMatch(Column::autoIncrement);
  }

  RowMapping mapping(TargetSession session) {
    SessionSettings settings = attempt.statement().session();
    if (original == null) {
      return RowMapping.forward(
          session,
          source,
          result.at(shadow()),
          alteration(),
          settings,
          requireNonNull(attempt.job().startedAt()));
    }
    return RowMapping.backward(
        session,
        source,
        result.at(shadow()),
        alteration(),
        settings,
        original.startedAt(),
        original.kept().working().stash());
  }

  List<Statement.Rename> swap() {
    return List.of(
        new Statement.Rename(source.name(), working.kept()),
        new Statement.Rename(shadow(), result.name()));
  }

  /** Returns the source's SHOW CREATE TABLE, if all about it is still as it was planned. */
  Optional<String> sourceAsPlanned(TargetSession session) {
    TableName name = source.name();
    if (!Catalog.exists(session, name)) {
      return Optional.empty();
    }
    String text = Catalog.showCreate(session, name);
    boolean same =
        Fingerprint.sameTable(text, source.text())
            && Catalog.triggers(session, name).isEmpty()
            && Catalog.foreignKeys(session, name).isEmpty();
    return same ? Optional.of(text) : Optional.empty();
  }

  AlterflowException outsideChange() {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE,
        "Cannot finish the copy of "
            + source.name()
            + ": its definition, triggers or foreign keys were changed outside Alterflow. Submit the change again");
  }

  private Alteration alteration() {
    return requireNonNull(attempt.statement().alteration());
  }
}
