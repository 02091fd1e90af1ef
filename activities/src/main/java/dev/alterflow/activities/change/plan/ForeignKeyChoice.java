package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.foreignkey.AddedKeys;
import dev.alterflow.activities.change.foreignkey.KeyClauses;
import dev.alterflow.activities.change.foreignkey.LiveChild;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.AlterClauses;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Optional;

/** Decides whether, and how, an ALTER that adds or drops foreign keys can run online. */
final class ForeignKeyChoice {
  private ForeignKeyChoice() {}

  /**
   * Whether the statement changes only foreign keys and plain indexes, and its keys can be checked.
   *
   * @param mayBuild whether an index may be built in place
   */
  static boolean canAddInPlace(
      Target target, Sandbox sandbox, PlanRequest request, Trial trial, boolean mayBuild) {
    KeyClauses clauses = new KeyClauses(trial.before(), trial.after());
    // A clause such as FORCE leaves no trace in the definition.
    if (!request.statement().session().foreignKeyChecks()
        || !clauses.areExact()
        || !new AlterClauses(request.statement()).onlyChangeKeys()
        || unclearKeys(request, trial).isPresent()
        || !(mayBuild || clauses.builds("").isEmpty())) {
      return false;
    }
    try {
      TableDefinition table = trial.after();
      List<ForeignKey> keys = clauses.added();
      OrphanCheck.requirePossible(
          OrphanCheck.Tables.of(table, LiveChild.rowKey(table, keys.get(0))),
          keys,
          name -> CascadeRules.followed(sandbox, name));
      ServerChecks.requireForCopy(target, sandbox.session(), table.name().schema());
      ServerChecks.requireForSwap(
          target, sandbox.session(), trial.before(), table, Attachments.NONE);
      return true;
    } catch (AlterflowException e) {
      // A copy needs the same, and its refusal says what is missing.
      return false;
    }
  }

  /** Returns why a copy cannot add and drop the statement's keys, if it cannot. */
  static Optional<String> copyObstacle(PlanRequest request, Trial trial) {
    // A cascade fires no trigger, so under the bridge it would not reach a shadow without the key.
    return unclearKeys(request, trial)
        .or(
            () ->
                AddedKeys.dropped(trial.before(), trial.after()).stream()
                    .filter(ForeignKey::cascades)
                    .findFirst()
                    .map(
                        key ->
                            "the statement drops the foreign key "
                                + key.name()
                                + ", which cascades. Drop it in a statement of its own"));
  }

  /** Throws UNSUPPORTED_TABLE unless a copy can check the rows against the keys that it adds. */
  static void requireCheckable(
      Sandbox sandbox, RowMapping mapping, TableDefinition source, TableDefinition result) {
    List<ForeignKey> keys = AddedKeys.between(source, result);
    if (!keys.isEmpty()) {
      OrphanCheck.requirePossible(
          new OrphanCheck.Tables(source, mapping.sourceKey(), result, mapping.shadowKey()),
          keys,
          name -> CascadeRules.followed(sandbox, name));
    }
  }

  /** New keys are told from old ones by their names. */
  private static Optional<String> unclearKeys(PlanRequest request, Trial trial) {
    AlterClauses clauses = new AlterClauses(request.statement());
    int added = AddedKeys.between(trial.before(), trial.after()).size();
    int dropped = AddedKeys.dropped(trial.before(), trial.after()).size();
    boolean clear =
        added >= clauses.addedKeys()
            && dropped == clauses.droppedKeys(trial.before())
            && trial.before().foreignKeys().size() + added - dropped
                == trial.after().foreignKeys().size();
    return clear
        ? Optional.empty()
        : Optional.of(
            "the statement adds or drops a foreign key, and also renames the table or uses that key's name again. Split it in two");
  }
}
