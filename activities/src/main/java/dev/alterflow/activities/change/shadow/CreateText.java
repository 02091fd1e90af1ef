package dev.alterflow.activities.change.shadow;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What SHOW CREATE TABLE prints, in its parts.
 *
 * @param items the columns, indexes and constraints
 * @param options all that follows them, from the closing parenthesis on
 */
public record CreateText(String table, List<Item> items, String options) {
  private static final String GENERATED = "_chk_";

  /** The parts that are told apart. A plain index is neither unique, full-text nor spatial. */
  public enum Kind {
    PLAIN_INDEX,
    CHECK,
    FOREIGN_KEY,
    OTHER
  }

  /** One part. The name is empty for {@link Kind#OTHER}. */
  public record Item(Kind kind, String name, String text) {}

  public static CreateText parse(String text) {
    Cursor cursor = new Cursor(text, Dialect.SHOW_CREATE);
    cursor.skipPast("TABLE");
    String table = cursor.next().unquoted();
    cursor.accept("(");
    List<Item> items = new ArrayList<>();
    do {
      items.add(item(cursor, text));
    } while (cursor.accept(","));
    return new CreateText(table, items, text.substring(cursor.peek().start()));
  }

  public List<Item> all(Kind kind) {
    return items.stream().filter(item -> item.kind() == kind).toList();
  }

  /** Whether any CHECK has a name that would not follow the table through a rename and back. */
  public boolean hasNamedChecks() {
    Pattern generated = Pattern.compile(Pattern.quote(table + GENERATED) + "\\d{1,9}");
    return all(Kind.CHECK).stream().anyMatch(check -> !generated.matcher(check.name()).matches());
  }

  /** Returns the name that RENAME TABLE would give a CHECK. */
  String checkNameAt(String check, String newTable) {
    boolean follows =
        check.startsWith(table + GENERATED) && check.length() > (table + GENERATED).length();
    return follows ? newTable + check.substring(table.length()) : check;
  }

  /** Whether RENAME TABLE would turn this into the other, foreign keys aside. */
  boolean becomes(CreateText other) {
    return at(other.table).equals(other.at(other.table));
  }

  /** Returns the statement that makes this under another name, without its foreign keys. */
  public String create(TableName name) {
    return "CREATE TABLE " + name.quoted() + at(name.name());
  }

  private String at(String newTable) {
    Stream<String> checks =
        all(Kind.CHECK).stream()
            .map(
                check ->
                    constraint(checkNameAt(check.name(), newTable))
                        + check.text().substring(constraint(check.name()).length()))
            .sorted();
    Stream<String> others =
        items.stream()
            .filter(item -> item.kind() != Kind.CHECK && item.kind() != Kind.FOREIGN_KEY)
            .map(Item::text);
    return Stream.concat(others, checks).collect(joining(",\n", " (\n", "\n")) + options;
  }

  private static String constraint(String name) {
    return "CONSTRAINT " + Quote.identifier(name);
  }

  /** Reads up to the comma or the parenthesis that ends the item. */
  private static Item item(Cursor cursor, String text) {
    Kind kind = Kind.OTHER;
    if (cursor.at("KEY")) {
      kind = Kind.PLAIN_INDEX;
    } else if (cursor.at("CONSTRAINT")) {
      kind = cursor.peek(2).is("CHECK") ? Kind.CHECK : Kind.FOREIGN_KEY;
    }
    String name = kind == Kind.OTHER ? "" : cursor.peek(1).unquoted();
    int start = cursor.peek().start();
    while (!cursor.atEnd() && (cursor.depth() > 1 || !(cursor.at(",") || cursor.at(")")))) {
      cursor.next();
    }
    return new Item(kind, name, text.substring(start, cursor.peek().start()).strip());
  }
}
