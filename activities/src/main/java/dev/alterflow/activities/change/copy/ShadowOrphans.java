package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.foreignkey.AddedKeys;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks a shadow's rows against the foreign keys that it gets at the swap, and its source lacks.
 */
final class ShadowOrphans implements OrphanCheck.Child {
  private final Copy copy;
  private final Applier applier;

  private ShadowOrphans(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
  }

  /** Returns null if there is nothing to check. */
  static @Nullable OrphanCheck open(Copy copy, Applier applier) {
    CopyTables tables = copy.tables();
    List<ForeignKey> keys = AddedKeys.between(tables.source(), tables.result());
    if (keys.isEmpty()
        || (tables instanceof ForwardCopy
            && !tables.context().statement().session().foreignKeyChecks())) {
      return null;
    }
    RowMapping mapping = applier.mapping();
    return new OrphanCheck(
        tables.context(),
        copy.fence().session(),
        new OrphanCheck.Tables(
            tables.source(),
            mapping.sourceKey(),
            tables.result().at(tables.shadow()),
            mapping.shadowKey()),
        keys,
        start -> tables.ownWrites(copy.trust().markedFrom()),
        new ShadowOrphans(copy, applier));
  }

  /** A new attempt would have to scan again, so this one does not give way to other jobs. */
  @Override
  public void catchUp() {
    applier.catchUpKeepingWorker();
  }

  @Override
  public boolean isCurrent(Key row) {
    return applier.unexplained(Set.of(row)).filter(rows -> !rows.isEmpty()).isPresent();
  }

  @Override
  public AlterflowException failure(String orphan) {
    CopyTables tables = copy.tables();
    return AddedKeys.doesNotFit(
        (tables instanceof ForwardCopy ? "Cannot alter " : "Cannot revert ")
            + tables.source().name(),
        orphan);
  }
}
