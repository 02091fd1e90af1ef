package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.EmptyCopy;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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

    /** It only takes the name. */
    record NameOnly(String cause) implements Likeness {}
  }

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
      return takeName(clone, "its engine is " + engine);
    }
    try {
      return copyWithOldForeignKeys(table, clone) ? new Likeness.Exact() : new Likeness.Close();
    } catch (MySqlException e) {
      if (e.isTransient() || e.isReadOnly()) {
        throw e;
      }
      return takeName(clone, schemas.inUsersTerms(e.getMessage()));
    }
  }

  /** Replaces a clone that an earlier statement has turned into a window on other tables. */
  Optional<Likeness> disconnect(TableName table) {
    TableName clone = schemas.of(table);
    return Catalog.engine(session, clone)
        .filter(engine -> !engine.isEmpty() && !SELF_CONTAINED.contains(engine))
        .map(engine -> takeName(clone, "its engine is " + engine));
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
    run(clone, addForeignKeys);
    // A new foreign key replaces the index that MySQL once made for it, under another name.
    List<CreateText.Item> indexes = EmptyCopy.read(session, clone).all(CreateText.Kind.PLAIN_INDEX);
    if (!indexes.equals(wanted.all(CreateText.Kind.PLAIN_INDEX))) {
      drop(clone);
      run(clone, wanted.create(clone));
      run(clone, addForeignKeys);
    }
    return exact;
  }

  private Likeness takeName(TableName clone, String cause) {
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
