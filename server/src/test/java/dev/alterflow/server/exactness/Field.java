package dev.alterflow.server.exactness;

import dev.alterflow.activities.mysql.Quote;
import org.jspecify.annotations.Nullable;

/**
 * A column of the random table that is not part of its key.
 *
 * @param origin its name before the change; null if the change added it
 */
record Field(String name, @Nullable String origin, ColumnType type, boolean nullable) {
  static Field draw(Dice dice, String name, @Nullable String origin) {
    return new Field(name, origin, dice.pick(ColumnType.ALL), dice.percent(65));
  }

  String quoted() {
    return Quote.identifier(name);
  }

  String definition() {
    return quoted() + " " + type.sql() + (nullable ? " NULL" : " NOT NULL");
  }

  /** Goes round all of the column's values as the number rises. */
  String value(int number) {
    int position = number % (type.values().size() + (nullable ? 1 : 0));
    return position < type.values().size() ? type.values().get(position) : "NULL";
  }

  Field withType(ColumnType other) {
    return new Field(name, origin, other, nullable);
  }
}
