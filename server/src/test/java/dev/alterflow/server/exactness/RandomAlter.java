package dev.alterflow.server.exactness;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An ALTER TABLE of one to three random clauses. MySQL may well reject it. */
final class RandomAlter {
  private final Dice dice;
  private final RandomTable table;
  private final List<String> clauses = new ArrayList<>();
  private final List<Field> untouched;
  private final List<Field> changed = new ArrayList<>();
  private boolean lossless = true;
  private boolean needsZone;

  RandomAlter(Dice dice, RandomTable table) {
    this.dice = dice;
    this.table = table;
    this.untouched = new ArrayList<>(table.fields());
    List<Runnable> kinds =
        List.of(
            this::convert,
            this::convert,
            this::convert,
            this::widen,
            this::widen,
            this::add,
            this::drop,
            this::rename,
            this::swapNames,
            this::flipNullability,
            this::changeKey,
            this::changeIndexes,
            this::changeTable);
    int wanted = dice.between(1, 3);
    for (int attempt = 0; attempt < 20 && clauses.size() < wanted; attempt++) {
      dice.pick(kinds).run();
    }
  }

  String sql() {
    return "ALTER TABLE t " + String.join(", ", clauses);
  }

  RandomTable result() {
    return table.withFields(Stream.concat(untouched.stream(), changed.stream()).toList());
  }

  /** Whether all that is written to the result has one exact counterpart in the old table. */
  boolean isLossless() {
    return lossless;
  }

  /** Whether the outcome depends on the session's time zone. */
  boolean needsZone() {
    return needsZone;
  }

  /** Each field is changed by one clause at most. */
  private void withField(Consumer<Field> change) {
    if (!untouched.isEmpty()) {
      change.accept(untouched.remove(dice.between(0, untouched.size() - 1)));
    }
  }

  private void modify(Field field) {
    clauses.add("MODIFY " + field.definition() + position());
    changed.add(field);
  }

  private String position() {
    return dice.pick(List.of("", "", " FIRST", " AFTER tag"));
  }

  private void convert() {
    withField(
        field -> {
          boolean anyFamily = dice.percent(35);
          ColumnType type =
              dice.pick(
                  ColumnType.ALL.stream()
                      .filter(other -> anyFamily || other.family() == field.type().family())
                      // MySQL takes the date of a TIME from the clock.
                      .filter(other -> !takesToday(field.type(), other))
                      .toList());
          lossless = false;
          needsZone |= type.isInstant() || field.type().isInstant();
          modify(field.withType(type));
        });
  }

  private static boolean takesToday(ColumnType from, ColumnType to) {
    return from.sql().startsWith("TIME(")
        && !to.sql().startsWith("TIME(")
        && (to.family() == ColumnType.Family.TIME || to.sql().equals("YEAR"));
  }

  private void widen() {
    withField(
        field -> {
          needsZone |= field.type().isInstant();
          modify(field.withType(field.type().widened()));
        });
  }

  private void flipNullability() {
    withField(
        field -> {
          lossless = false;
          // MySQL turns a NULL TIMESTAMP into the time of the ALTER, which no twin can repeat.
          boolean nullable = !field.nullable() || field.type().isInstant();
          modify(new Field(field.name(), field.origin(), field.type(), nullable));
        });
  }

  private void add() {
    Field field = Field.draw(dice, "new" + clauses.size(), null);
    boolean hasDefault = field.type().family() == ColumnType.Family.DOCUMENT || dice.percent(40);
    needsZone |= field.type().isInstant();
    clauses.add(
        "ADD "
            + field.definition()
            + (hasDefault ? " DEFAULT (" + field.value(0) + ")" : "")
            + position());
    changed.add(field);
  }

  private void drop() {
    if (untouched.size() > 1) {
      lossless = false;
      withField(field -> clauses.add("DROP " + field.quoted()));
    }
  }

  private void rename() {
    withField(field -> renameTo(field, field.name() + "2"));
  }

  private void swapNames() {
    if (untouched.size() > 1) {
      withField(
          one ->
              withField(
                  other -> {
                    renameTo(one, other.name());
                    renameTo(other, one.name());
                  }));
    }
  }

  private void renameTo(Field field, String name) {
    clauses.add("RENAME COLUMN " + field.quoted() + " TO " + Quote.identifier(name));
    changed.add(new Field(name, field.origin(), field.type(), field.nullable()));
  }

  private void changeKey() {
    KeyPart last = Iterables.getLast(table.key());
    if (table.primary() && dice.percent(30)) {
      // Keys may repeat afterwards, which the old table would not take back.
      lossless = false;
      addOnce("DROP PRIMARY KEY, ADD PRIMARY KEY (" + table.keyInIndex() + ", tag)");
    } else {
      addOnce("MODIFY id " + last.wider() + " NOT NULL");
    }
  }

  private void changeIndexes() {
    String field = dice.pick(table.fields()).quoted();
    addOnce(
        dice.pick(
            List.of(
                "ADD UNIQUE KEY one_tag (tag)",
                "ADD UNIQUE KEY (" + field + ")",
                "ADD KEY (" + field + ", tag DESC)",
                "ADD KEY by_rest ((tag % 7))",
                "RENAME KEY by_tag TO tagged",
                "DROP KEY by_tag")));
  }

  private void changeTable() {
    addOnce(
        dice.pick(
            List.of(
                "ENGINE = InnoDB",
                "ROW_FORMAT = COMPACT",
                "MODIFY tag BIGINT NOT NULL",
                "ADD twice BIGINT AS (tag * 2) STORED",
                "ADD half INT AS (tag DIV 2) VIRTUAL",
                "ADD hidden INT NOT NULL DEFAULT 5 /*!80023 INVISIBLE */",
                "ADD CONSTRAINT positive CHECK (tag > 0)",
                "ADD CHECK (tag > 1)")));
  }

  private void addOnce(String clause) {
    if (!clauses.contains(clause)) {
      clauses.add(clause);
    }
  }
}
