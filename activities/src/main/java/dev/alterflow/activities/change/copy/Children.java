package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables whose foreign keys refer to the copied table. Children follow a table through every
 * rename, so each has to be pointed at the shadow before the swap. While the {@link Bridge} stands,
 * it makes no difference to which of the two tables a child refers. So they move one at a time,
 * each under a short lock of its own.
 */
final class Children {
  private final CopyTables tables;
  private final List<ForeignKeyLink> planned;
  private final TableName source;

  Children(CopyTables tables) {
    this(tables, tables.source().name());
  }

  /** For a source that may have been renamed outside Alterflow, and has this name now. */
  Children(CopyTables tables, TableName source) {
    this.tables = tables;
    planned = tables.attachments().children();
    this.source = source;
  }

  /** Whether the planned keys, and no others, refer to the source and its shadow. */
  boolean areAsPlanned(TargetSession session) {
    List<ForeignKeyLink> found = new ArrayList<>(Constraints.children(session, source));
    if (!planned.isEmpty()) {
      found.addAll(Constraints.children(session, tables.shadow()));
    }
    return found.size() == planned.size()
        && found.stream().allMatch(link -> numberOf(link.child(), link.name()) >= 0);
  }

  /**
   * Points every child at the shadow. Returns what stood in the way, if it has not got that far.
   */
  Optional<String> moveToShadow(TargetSession session) {
    return moveTo(session, tables.shadow());
  }

  /** Undoes {@link #moveToShadow}, however far that got. */
  Optional<String> moveBack(TargetSession session) {
    return moveTo(session, source);
  }

  /** Returns the statements that point one child at that table, under its keys' own names. */
  StatementBatch statements(TargetSession session, TableName name, TableName parent) {
    TableDefinition child = Catalog.table(session, name).orElseThrow(tables::outsideChange);
    TableName other = otherThan(parent);
    List<String> leaving = new ArrayList<>();
    List<ForeignKey> passing = new ArrayList<>();
    List<String> temporary = new ArrayList<>();
    List<ForeignKey> arriving = new ArrayList<>();
    for (ForeignKey key : child.foreignKeys()) {
      boolean moves = tables.isSame(key.parent(), other);
      if (!moves && !isTemporary(key.name())) {
        continue;
      }
      int number = numberOf(name, key.name());
      ForeignKey moved =
          moves ? ForeignKeyDdl.referringTo(key, parent, columnsIn(parent, key)) : key;
      String meanwhile = key.name();
      if (!isTemporary(key.name())) {
        // MySQL cannot drop and add one name in one statement.
        meanwhile =
            ForeignKeyDdl.temporaryName(
                key.name(),
                tables.shadowMark(),
                number < 0 ? planned.size() + leaving.size() : number);
        leaving.add(key.name());
        passing.add(ForeignKeyDdl.named(moved, meanwhile));
      }
      temporary.add(meanwhile);
      arriving.add(
          ForeignKeyDdl.named(moved, number < 0 ? key.name() : planned.get(number).name()));
    }
    StatementBatch batch = new StatementBatch();
    ForeignKeyDdl.replace(batch, child, leaving, passing);
    ForeignKeyDdl.replace(batch, child, temporary, arriving);
    return batch;
  }

  private Optional<String> moveTo(TargetSession session, TableName parent) {
    if (planned.isEmpty()) {
      return Optional.empty();
    }
    List<TableName> remaining =
        Stream.concat(
                Constraints.children(session, otherThan(parent)).stream(),
                Constraints.children(session, parent).stream()
                    .filter(link -> isTemporary(link.name())))
            .map(ForeignKeyLink::child)
            .distinct()
            .toList();
    for (TableName child : remaining) {
      if (!parent.equals(source)) {
        tables.context().supervisor().checkStop();
      }
      // The ALTER also locks the child's own parents and children.
      List<TableName> affected =
          Constraints.links(session, child).stream()
              .flatMap(link -> Stream.of(link.parent(), link.child()))
              .distinct()
              .toList();
      Optional<String> obstacle =
          new ShortLock(tables.context(), session, List.of(source, child))
              .awaiting(affected)
              .runWithinDeadline("move-child", statements(session, child, parent));
      if (obstacle.isPresent()) {
        return obstacle;
      }
    }
    return Optional.empty();
  }

  private TableName otherThan(TableName parent) {
    return parent.equals(source) ? tables.shadow() : source;
  }

  private boolean isTemporary(String key) {
    return IntStream.range(0, planned.size())
        .anyMatch(number -> ForeignKeyDdl.isTemporary(key, tables.shadowMark(), number));
  }

  /** Returns the key's place in the plan, or -1. */
  private int numberOf(TableName child, String key) {
    return IntStream.range(0, planned.size())
        .filter(
            number ->
                ForeignKeyDdl.isTemporary(key, tables.shadowMark(), number)
                    || (planned.get(number).child().equals(child)
                        && planned.get(number).name().equals(key)))
        .findFirst()
        .orElse(-1);
  }

  /** The ALTER may rename the columns that a child refers to. */
  private List<String> columnsIn(TableName parent, ForeignKey key) {
    boolean toNewNames = parent.equals(source) == (tables instanceof ReverseCopy);
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    tables
        .alteration()
        .renamedColumns()
        .forEach((old, now) -> names.put(toNewNames ? old : now, toNewNames ? now : old));
    return key.parentColumns().stream().map(name -> names.getOrDefault(name, name)).toList();
  }
}
