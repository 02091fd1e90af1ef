package dev.alterflow.server.exactness;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The table {@code t}: a key, a column {@code tag} that is unique whether or not an index says so,
 * and some fields. Rows are known by their number, from which their key follows.
 *
 * @param rows the numbers in use; at first, half of them have a row
 */
record RandomTable(List<KeyPart> key, boolean primary, List<Field> fields, int rows) {
  /**
   * The first rows hold every value of every field twice, and are never written to. So whether the
   * rows fit a new definition does not depend on the moment at which that is asked.
   */
  static final int FIXED_ROWS = 16;

  private static final List<String> NAMES = List.of("a", "order", "größe", "b`c", "e f", "g?");

  static RandomTable draw(Dice dice) {
    List<Field> fields =
        NAMES.stream()
            .limit(dice.between(2, NAMES.size()))
            .map(name -> Field.draw(dice, name, name))
            .toList();
    int rows = dice.percent(15) ? 8000 : dice.between(100, 1500);
    return new RandomTable(KeyPart.draw(dice), dice.percent(85), fields, rows);
  }

  RandomTable withFields(List<Field> others) {
    return new RandomTable(key, primary, others, rows);
  }

  String keyInIndex() {
    return key.stream().map(KeyPart::inIndex).collect(joining(", "));
  }

  /** Draws the indexes too. */
  String create(Dice dice) {
    List<String> parts = new ArrayList<>();
    key.forEach(part -> parts.add(part.name() + " " + part.type() + " NOT NULL"));
    parts.add("tag INT NOT NULL");
    fields.forEach(field -> parts.add(field.definition()));
    boolean prefixed = keyInIndex().contains("(");
    // InnoDB does not cluster on a unique key with a prefix.
    parts.add((primary || prefixed ? "PRIMARY KEY (" : "UNIQUE KEY own (") + keyInIndex() + ")");
    boolean partitioned =
        !prefixed
            && !keyInIndex().contains("DESC")
            && fields.stream()
                .allMatch(field -> field.type().family() != ColumnType.Family.DOCUMENT)
            && dice.percent(20);
    parts.add((!partitioned && dice.percent(50) ? "UNIQUE " : "") + "KEY by_tag (tag)");
    fields.stream()
        .filter(field -> field.type().isIndexable() && dice.percent(25))
        .forEach(field -> parts.add("KEY (" + field.quoted() + ")"));
    return "CREATE TABLE t (%s)%s"
        .formatted(
            String.join(", ", parts), partitioned ? " PARTITION BY KEY (id) PARTITIONS 3" : "");
  }

  /** Inserts the fixed rows and every second one after them. */
  String fill() {
    return insertInto()
        + IntStream.rangeClosed(1, rows)
            .filter(row -> row <= FIXED_ROWS || row % 2 == 0)
            .mapToObj(row -> values(row, row, row))
            .collect(joining(", "));
  }

  String insertInto() {
    return Stream.of(
            key.stream().map(KeyPart::name), Stream.of("tag"), fields.stream().map(Field::quoted))
        .flatMap(names -> names)
        .collect(joining(", ", "INSERT INTO t (", ") VALUES "));
  }

  String values(int row, int tag, int variety) {
    return Stream.of(
            key.stream().map(part -> part.value(row)),
            Stream.of(Integer.toString(tag)),
            fields.stream().map(field -> field.value(variety)))
        .flatMap(values -> values)
        .collect(joining(", ", "(", ")"));
  }

  /** The key's columns, each equal to its value in that row, joined by AND or a comma. */
  String keyOf(int row, String separator) {
    return key.stream()
        .map(part -> part.name() + " = " + part.value(row))
        .collect(joining(separator));
  }
}
