package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.foreignkey.AddedKeys;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The foreign keys in which the copied table is the child. The shadow is filled without them, as
 * they would block and deadlock the application while it lags. It gets them for its last moments
 * under temporary names, since the source still has the real ones.
 */
final class ShadowKeys {

  /** Follows the table's name in the names that MySQL generates. */
  private static final String GENERATED = "_ibfk_";

  /**
   * MySQL visits every child when it alters or renames a parent. With more than this many, the keys
   * get their real names under a lock of their own, so that the swap's lock stays short.
   */
  private static final int FEW_CHILDREN = 5;

  private final CopyTables tables;
  private final TableDefinition result;
  private final List<ForeignKey> keys;

  ShadowKeys(CopyTables tables) {
    this.tables = tables;
    result = tables.result();
    keys = result.foreignKeys();
  }

  /** Whether any key that the source has too cascades. */
  boolean anyCascades() {
    return keys.stream().anyMatch(key -> key.cascades() && !isNew(key));
  }

  /** Gives the shadow the keys that the source has too. A new key must not act before the swap. */
  void add(StatementBatch batch) {
    add(batch, number -> !isNew(keys.get(number)));
  }

  /** Gives the shadow all keys but those that it has, under these names. */
  void addMissing(StatementBatch batch, List<String> present) {
    add(
        batch,
        number ->
            present.stream()
                .noneMatch(name -> ForeignKeyDdl.isTemporary(name, tables.shadowMark(), number)));
  }

  /**
   * Whether a swap that was cut short has left a new key on the shadow that may have changed its
   * rows.
   */
  boolean newKeyMayHaveCascaded(TargetSession session) {
    int[] numbers =
        IntStream.range(0, keys.size())
            .filter(number -> keys.get(number).cascades() && isNew(keys.get(number)))
            .toArray();
    return numbers.length > 0
        && ForeignKeyDdl.names(session, tables.shadow()).stream()
            .anyMatch(name -> ForeignKeyDdl.isTemporary(name, tables.shadowMark(), numbers[0]));
  }

  private boolean isNew(ForeignKey key) {
    return AddedKeys.between(tables.source(), result).contains(key);
  }

  private void add(StatementBatch batch, IntPredicate chosen) {
    List<ForeignKey> added = new ArrayList<>();
    for (int number : IntStream.range(0, keys.size()).filter(chosen).toArray()) {
      ForeignKey key = keys.get(number);
      TableName parent = tables.isCopiedTable(key.parent()) ? tables.shadow() : key.parent();
      added.add(
          ForeignKeyDdl.named(
              ForeignKeyDdl.referringTo(key, parent, key.parentColumns()), temporaryName(number)));
    }
    ForeignKeyDdl.replace(batch, result.at(tables.shadow()), List.of(), added);
  }

  /**
   * Adds the statements that follow the rename, for tables that are as the rename leaves them. The
   * old table's rows go stale, and its keys would then refuse the application's deletes.
   */
  void settle(StatementBatch batch, TableName old) {
    // RENAME TABLE has renamed the keys whose names MySQL generated.
    List<String> oldKeys =
        tables.source().foreignKeys().stream()
            .map(key -> renamed(key.name(), tables.source().name(), old))
            .toList();
    ForeignKeyDdl.drop(batch, old, oldKeys);
    if (tables.attachments().children().size() > FEW_CHILDREN) {
      return;
    }
    ForeignKeyDdl.replace(
        batch,
        result,
        IntStream.range(0, keys.size()).mapToObj(this::temporaryName).toList(),
        keys);
  }

  /** Returns what {@link #settle} has left for later, or has not done because it was cut short. */
  StatementBatch unsettled(TargetSession session, TableName old) {
    StatementBatch batch = new StatementBatch();
    ForeignKeyDdl.drop(batch, old, ForeignKeyDdl.names(session, old));
    List<String> temporary =
        ForeignKeyDdl.names(session, result.name()).stream()
            .filter(name -> name.contains(tables.shadowMark()))
            .toList();
    if (!temporary.isEmpty()) {
      ForeignKeyDdl.replace(batch, result, temporary, keys);
    }
    return batch;
  }

  private String temporaryName(int number) {
    return ForeignKeyDdl.temporaryName(keys.get(number).name(), tables.shadowMark(), number);
  }

  private String renamed(String key, TableName from, TableName to) {
    int end = from.name().length();
    boolean follows =
        key.startsWith(GENERATED, end)
            && key.length() > end + GENERATED.length()
            && tables.isSame(new TableName(from.schema(), key.substring(0, end)), from);
    return follows ? to.name() + key.substring(end) : key;
  }
}
