package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.EmptyCopy;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Makes the empty clone of one table, with foreign keys that lead to other clones. */
final class Clones {
  /** A MERGE or FEDERATED table has no empty clone: it would show the rows of other tables. */
  private static final Set<String> SELF_CONTAINED =
      Set.of("InnoDB", "MyISAM", "MEMORY", "CSV", "ARCHIVE", "BLACKHOLE");

  private static final int NON_STANDARD_FOREIGN_KEY = 6125;

  /** How well a clone stands for its table. */
  sealed interface Likeness {
    /** The same definition. */
    record Exact() implements Likeness {}

    /** Good enough to try a statement on, but a shadow would not be the same table. */
    record Close() implements Likeness {}

    /** A placeholder that only occupies the name. */
    record NameOnly(String cause) implements Likeness {}
  }

  /** A column of a foreign key, and the different collation of the column that it refers to. */
  private record Mismatch(Column column, TableName parent, String parentCollation) {}

  private final TargetSession session;
  private final ScratchSchemas schemas;

  Clones(TargetSession session, ScratchSchemas schemas) {
    this.session = session;
    this.schemas = schemas;
  }

  /** Makes nothing if no table or view has that name. */
  Likeness make(TableName table) {
    Optional<String> found = Catalog.engine(session, table);
    if (found.isEmpty()) {
      return new Likeness.Exact();
    }
    TableName clone = schemas.of(table);
    String engine = found.get();
    if (engine.isEmpty()) {
      run(clone, "CREATE VIEW " + clone.quoted() + " AS SELECT 1");
      return new Likeness.Exact();
    }
    if (!SELF_CONTAINED.contains(engine)) {
      return placeholder(clone, "its engine is " + engine);
    }
    try {
      return copyWithOldForeignKeys(table, clone) ? new Likeness.Exact() : new Likeness.Close();
    } catch (MySqlException e) {
      if (e.isTransient() || e.isReadOnly()) {
        throw e;
      }
      return placeholder(clone, schemas.inUsersTerms(e.getMessage()));
    }
  }

  /**
   * Returns the parents whose key has another collation than the table's foreign key, as it does
   * halfway through converting both. MySQL refuses to create such a parent after its child.
   */
  List<TableName> parentsToMakeFirst(TableName table) {
    if (Constraints.linksFrom(session, Set.of(ObjectName.of(table))).isEmpty()) {
      return List.of();
    }
    return mismatches(table, UnaryOperator.identity()).stream().map(Mismatch::parent).toList();
  }

  /**
   * Replaces a clone that an earlier statement has made a MERGE or FEDERATED table, through which
   * the next one would reach real rows.
   */
  Optional<Likeness> disconnect(TableName table) {
    TableName clone = schemas.of(table);
    return Catalog.engine(session, clone)
        .filter(engine -> !engine.isEmpty() && !SELF_CONTAINED.contains(engine))
        .map(engine -> placeholder(clone, "its engine is " + engine));
  }

  /** MySQL 8.4 keeps the foreign keys to non-unique columns that it finds, but makes no new one. */
  private boolean copyWithOldForeignKeys(TableName table, TableName clone) {
    try {
      return copy(table, clone);
    } catch (MySqlException e) {
      if (e.errno() != NON_STANDARD_FOREIGN_KEY) {
        throw e;
      }
    }
    drop(clone);
    session.execute("SET restrict_fk_on_non_standard_key = OFF");
    try {
      return copy(table, clone);
    } finally {
      session.execute("SET restrict_fk_on_non_standard_key = DEFAULT");
    }
  }

  private boolean copy(TableName table, TableName clone) {
    boolean exact = EmptyCopy.create(session, table, clone);
    CreateText wanted = EmptyCopy.read(session, table);
    if (wanted.all(CreateText.Kind.FOREIGN_KEY).isEmpty()) {
      return exact;
    }
    String addForeignKeys =
        wanted.all(CreateText.Kind.FOREIGN_KEY).stream()
            .map(key -> "ADD " + schemas.redirect(key.text(), "").parents().text())
            .collect(joining(", ", "ALTER TABLE " + clone.quoted() + " ", ""));
    List<String> statements = aroundMismatches(table, clone, wanted, addForeignKeys);
    statements.forEach(sql -> run(clone, sql));
    // A new foreign key replaces the index that MySQL once made for it, under another name.
    List<CreateText.Item> indexes = EmptyCopy.read(session, clone).all(CreateText.Kind.PLAIN_INDEX);
    if (!indexes.equals(wanted.all(CreateText.Kind.PLAIN_INDEX))) {
      drop(clone);
      run(clone, wanted.create(clone));
      statements.forEach(sql -> run(clone, sql));
    }
    return exact;
  }

  /**
   * MySQL adds a foreign key only between columns of one collation, but with foreign_key_checks off
   * it lets them differ afterwards. So the clone's columns match their parents' while the keys are
   * added.
   */
  private List<String> aroundMismatches(
      TableName table, TableName clone, CreateText wanted, String addForeignKeys) {
    String modify = "ALTER TABLE " + clone.quoted() + " MODIFY ";
    Deque<String> statements = new ArrayDeque<>(List.of(addForeignKeys));
    for (Mismatch mismatch : mismatches(table, schemas::of)) {
      Column column = mismatch.column();
      statements.addFirst(
          modify
              + "%s %s COLLATE %s %s"
                  .formatted(
                      Quote.identifier(column.name()),
                      column.columnType(),
                      Quote.identifier(mismatch.parentCollation()),
                      column.nullable() ? "" : "NOT NULL"));
      // SHOW CREATE TABLE lists the columns first, in their order.
      statements.addLast(modify + wanted.items().get(column.position()).text());
    }
    return List.copyOf(statements);
  }

  /** Compares a real table's foreign keys with its parents, which {@code place} locates. */
  private List<Mismatch> mismatches(TableName table, UnaryOperator<TableName> place) {
    TableDefinition child = Catalog.table(session, table).orElse(null);
    if (child == null) {
      return List.of();
    }
    List<Mismatch> found = new ArrayList<>();
    for (ForeignKey key : child.foreignKeys()) {
      for (int i = 0; i < key.columns().size(); i++) {
        Column column = child.column(key.columns().get(i)).orElseThrow();
        String referenced = key.parentColumns().get(i);
        if (column.collation() != null) {
          Catalog.table(session, place.apply(key.parent()))
              .flatMap(parent -> parent.column(referenced))
              .map(Column::collation)
              .filter(collation -> !collation.equals(column.collation()))
              .ifPresent(collation -> found.add(new Mismatch(column, key.parent(), collation)));
        }
      }
    }
    return found;
  }

  private Likeness placeholder(TableName clone, String cause) {
    drop(clone);
    run(clone, "CREATE TABLE " + clone.quoted() + " (id INT PRIMARY KEY)");
    return new Likeness.NameOnly(cause);
  }

  private void drop(TableName clone) {
    run(clone, "DROP TABLE IF EXISTS " + clone.quoted());
  }

  private void run(TableName clone, String sql) {
    session.executeAs(EmptyCopy.LENIENT, clone.schema(), sql);
  }
}
