package dev.alterflow.server.exactness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What surrounds the table {@code t} in some rounds: a parent and a grandparent whose changes
 * cascade into it, and perhaps a child and triggers. No cascade reaches the table's fixed rows.
 */
record Relatives(boolean parents, boolean child, boolean triggers) {
  private static final int BOXES = 40;
  private static final int SHELVES = 20;
  private static final String NOT_FIXED = "tag > " + RandomTable.FIXED_ROWS;

  /** A partitioned table can have no foreign keys. */
  static Relatives draw(Dice dice, boolean partitioned) {
    boolean parents = !partitioned && dice.percent(45);
    return new Relatives(parents, parents && dice.percent(50), parents && dice.percent(50));
  }

  /** Adds what the foreign keys need to the CREATE of {@code t}. */
  String create(String table) {
    return parents
        ? table.replaceFirst(
            "\\)$",
            ", box INT, serial_nr INT, UNIQUE KEY by_serial (serial_nr), KEY by_box (box),"
                + " CONSTRAINT in_box FOREIGN KEY (box) REFERENCES box (id) ON DELETE CASCADE ON UPDATE CASCADE)")
        : table;
  }

  /** The columns that {@link #create} adds, each after a comma. */
  String columns() {
    return parents ? ", box, serial_nr" : "";
  }

  List<String> createTriggers() {
    return Stream.of("INSERT", "UPDATE", "DELETE")
        .filter(event -> triggers)
        .map(
            "CREATE TRIGGER count_%1$s AFTER %1$s ON t FOR EACH ROW UPDATE tally SET fired = fired + 1"
                ::formatted)
        .toList();
  }

  /** Returns all statements that make and fill the tables, around those for {@code t}. */
  List<String> setUp(String create, String fill) {
    if (!parents) {
      return List.of(create, fill);
    }
    List<String> statements = new ArrayList<>();
    Collections.addAll(
        statements,
        "CREATE TABLE tally (id INT PRIMARY KEY, fired INT)",
        "INSERT INTO tally VALUES (1, 0)",
        "CREATE TABLE shelf (id INT PRIMARY KEY)",
        "CREATE TABLE box (id INT PRIMARY KEY, shelf INT, FOREIGN KEY (shelf) REFERENCES shelf (id) ON DELETE CASCADE)",
        "INSERT INTO shelf SELECT n FROM util.seq WHERE n <= " + SHELVES,
        "INSERT INTO box SELECT n, 1 + n %% %d FROM util.seq WHERE n <= %d"
            .formatted(SHELVES, BOXES),
        create(create));
    statements.add(fill);
    statements.add(
        "UPDATE t SET box = IF(tag %% 3 = 0, 1 + tag DIV 6 %% %d, NULL), serial_nr = tag WHERE %s"
            .formatted(BOXES, NOT_FIXED));
    if (child) {
      statements.add(
          "CREATE TABLE label (id INT PRIMARY KEY, CONSTRAINT on_row FOREIGN KEY (id) REFERENCES t (serial_nr) ON DELETE CASCADE)");
      statements.add("INSERT INTO label SELECT serial_nr FROM t WHERE " + NOT_FIXED);
    }
    statements.addAll(createTriggers());
    return statements;
  }

  /** Draws a write that cascades, or that gives a later cascade something to reach. */
  String write(Dice dice) {
    int box = dice.between(1, BOXES);
    int shelf = dice.between(1, SHELVES);
    return switch (dice.between(0, 7)) {
      case 0 -> "REPLACE INTO shelf VALUES (%d)".formatted(shelf);
      case 1 -> "UPDATE box SET id = %d WHERE id = %d".formatted(dice.between(1, BOXES), box);
      case 2 -> "UPDATE box SET shelf = %d WHERE id = %d".formatted(shelf, box);
      case 3, 4, 5 -> "INSERT INTO box VALUES (%d, %d)".formatted(box, shelf);
      default ->
          "UPDATE t SET box = %d WHERE %s AND tag %% 199 = %d"
              .formatted(box, NOT_FIXED, dice.between(0, 198));
    };
  }
}
