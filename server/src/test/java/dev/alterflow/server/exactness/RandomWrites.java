package dev.alterflow.server.exactness;

import java.util.ArrayList;
import java.util.List;

/** Draws an application's transactions. They spare the fixed rows and keep the tags unique. */
final class RandomWrites {
  private final Dice dice;
  private final Relatives relatives;
  private int lastTag = 1_000_000;

  RandomWrites(Dice dice, Relatives relatives) {
    this.relatives = relatives;
    this.dice = dice;
  }

  /** The statements after BEGIN, with the COMMIT or ROLLBACK. */
  List<String> transaction(RandomTable table) {
    List<String> statements = new ArrayList<>();
    for (int left = dice.between(1, 4); left > 0; left--) {
      statements.addAll(write(table));
    }
    if (dice.percent(10)) {
      statements.add("SAVEPOINT doubt");
      statements.addAll(write(table));
      statements.add("ROLLBACK TO SAVEPOINT doubt");
    }
    statements.add(dice.percent(5) ? "ROLLBACK" : "COMMIT");
    return statements;
  }

  private List<String> write(RandomTable table) {
    if (relatives.parents() && dice.percent(30)) {
      return List.of(relatives.write(dice));
    }
    int row = row(table);
    String where = " WHERE " + table.keyOf(row, " AND ");
    Field field = dice.pick(table.fields());
    String assignment = field.quoted() + " = " + field.value(dice.between(0, 99));
    String insert = table.insertInto() + table.values(row, ++lastTag, dice.between(0, 99));
    return switch (dice.between(0, 11)) {
      case 0, 1 -> List.of(insert);
      case 2 -> List.of(insert.replaceFirst("INSERT", "REPLACE"));
      case 3 -> List.of(insert + " ON DUPLICATE KEY UPDATE " + assignment);
      case 4, 5 -> List.of("DELETE FROM t" + where);
      case 6 -> List.of("UPDATE t SET " + table.keyOf(row(table), ", ") + where);
      case 7 -> moveTag(where, " WHERE " + table.keyOf(row(table), " AND "));
      case 8 ->
          List.of(
              "UPDATE t SET %s WHERE tag > %d AND tag %% 97 = %d"
                  .formatted(assignment, RandomTable.FIXED_ROWS, dice.between(0, 96)));
      default -> List.of("UPDATE t SET " + assignment + where);
    };
  }

  /** For a moment a copy may hold the tag in both rows, though the source never does. */
  private List<String> moveTag(String from, String to) {
    // An extended primary key lets several rows match, and only one of them may get the tag.
    String one = " ORDER BY tag LIMIT 1";
    return List.of(
        "SET @tag = (SELECT MIN(tag) FROM t" + from + ")",
        "UPDATE t SET tag = " + ++lastTag + from + one,
        "UPDATE t SET tag = COALESCE(@tag, " + ++lastTag + ")" + to + one);
  }

  private int row(RandomTable table) {
    return dice.between(RandomTable.FIXED_ROWS + 1, table.rows());
  }
}
