package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The comma-separated clauses of an ALTER TABLE, as far as they concern foreign keys. */
public final class AlterClauses {
  private static final Set<String> KEYS_AND_INDEXES =
      Set.of("ADD CONSTRAINT", "ADD FOREIGN", "ADD INDEX", "ADD KEY", "DROP FOREIGN");

  private final Statement statement;
  private final Alteration alteration;
  private final List<String> clauses = new ArrayList<>();

  public AlterClauses(Statement statement) {
    this.statement = statement;
    alteration = Objects.requireNonNull(statement.alteration());
    Cursor cursor = cursor(alteration.clauses());
    while (!cursor.atEnd()) {
      int start = cursor.peek().start();
      while (!cursor.atEnd() && !(cursor.depth() == 0 && cursor.at(","))) {
        cursor.next();
      }
      clauses.add(alteration.clauses().substring(start, cursor.previous().end()));
      cursor.accept(",");
    }
  }

  /** Whether it does nothing but add and drop foreign keys, and add indexes and constraints. */
  public boolean onlyChangeKeys() {
    return alteration.renamedTo() == null
        && alteration.partitioning().isEmpty()
        && clauses.stream()
            .map(this::cursor)
            .allMatch(
                cursor ->
                    KEYS_AND_INDEXES.contains(cursor.next().key() + " " + cursor.next().key()));
  }

  /** Counts the clauses that add a foreign key. */
  public long addedKeys() {
    return clauses.stream()
        .map(this::cursor)
        .filter(cursor -> cursor.at("ADD") && cursor.skipPast("FOREIGN", "KEY"))
        .count();
  }

  /** Counts the clauses that drop one of the table's foreign keys. */
  public long droppedKeys(TableDefinition table) {
    return clauses.stream().filter(clause -> dropsKey(clause, table)).count();
  }

  /**
   * Returns the ALTER for a shadow, which has no foreign keys and must lock no parent. Each new key
   * refers to a table that does not exist, so that it still makes its index. It must run with
   * foreign_key_checks off.
   */
  String forShadow(TableDefinition before, TableName shadow, String algorithm, String mark) {
    if (statement.parents().isEmpty() && droppedKeys(before) == 0) {
      return alteration.on(shadow, algorithm);
    }
    String kept =
        clauses.stream()
            .filter(clause -> !dropsKey(clause, before))
            .map(clause -> withParents(clause, Quote.identifier(mark + "_none")))
            .collect(Collectors.joining(", "));
    return alteration.withClauses(kept).on(shadow, algorithm);
  }

  private boolean dropsKey(String clause, TableDefinition table) {
    Cursor cursor = cursor(clause);
    return cursor.accept("DROP", "FOREIGN", "KEY")
        || (cursor.accept("DROP", "CONSTRAINT")
            && table.foreignKeys().stream()
                .map(ForeignKey::name)
                .anyMatch(cursor.peek().unquoted()::equalsIgnoreCase));
  }

  private String withParents(String clause, String parent) {
    StringBuilder text = new StringBuilder();
    Cursor cursor = cursor(clause);
    int copied = 0;
    while (cursor.skipPast("REFERENCES")) {
      text.append(clause, copied, cursor.previous().end()).append(' ').append(parent);
      cursor.next();
      if (cursor.previous().is(".") || cursor.accept(".")) {
        cursor.next();
      }
      copied = cursor.previous().end();
    }
    return text.append(clause, copied, clause.length()).toString();
  }

  private Cursor cursor(String text) {
    return new Cursor(text, statement.dialect());
  }
}
