package dev.alterflow.activities.change.shadow;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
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
    List<Token> tokens = Token.split(text, "");
    List<Item> items = new ArrayList<>();
    int depth = 1;
    // The tokens before are CREATE, TABLE, the name and the parenthesis.
    int first = 4;
    int at = first;
    for (; depth > 0; at++) {
      Token token = tokens.get(at);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0 || (depth == 1 && token.is(","))) {
        String item = text.substring(tokens.get(first).start(), token.start()).strip();
        items.add(item(tokens.subList(first, at), item));
        first = at + 1;
      }
    }
    return new CreateText(tokens.get(2).value(), items, text.substring(tokens.get(at - 1).start()));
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

  private static Item item(List<Token> tokens, String text) {
    if (tokens.get(0).is("KEY")) {
      return new Item(Kind.PLAIN_INDEX, tokens.get(1).value(), text);
    }
    if (tokens.get(0).is("CONSTRAINT")) {
      Kind kind = tokens.get(2).is("CHECK") ? Kind.CHECK : Kind.FOREIGN_KEY;
      return new Item(kind, tokens.get(1).value(), text);
    }
    return new Item(Kind.OTHER, "", text);
  }
}
