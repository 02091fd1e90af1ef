package dev.alterflow.activities.change.rows;

import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What MySQL evaluates when it writes a row: generated columns, defaults, CHECKs and indexes. */
final class Expressions {
  private static final Pattern CHECK = Pattern.compile("(?m)^  CONSTRAINT (`.*?`) CHECK (.*)$");
  private static final Pattern ZONED_FUNCTION =
      Pattern.compile(
          "(?i)\\b(from_unixtime|unix_timestamp|now|sysdate|curdate|curtime)\\(|\\bat time zone\\b");

  private Expressions() {}

  /** Returns each expression that shapes or refuses a row, by a name for messages. */
  static Map<String, String> of(TableDefinition table, List<Column> added) {
    Map<String, String> found = new LinkedHashMap<>();
    Matcher check = CHECK.matcher(table.text());
    while (check.find()) {
      if (!check.group(2).contains("/*!80016 NOT ENFORCED */")) {
        found.put("CHECK constraint " + check.group(1), check.group(2));
      }
    }
    Set<String> indexed = new HashSet<>();
    for (Index index : table.indexes()) {
      for (Index.Part part : index.parts()) {
        if (part.expression() != null) {
          found.merge("index " + index.name(), part.expression(), String::concat);
        } else {
          indexed.add(part.column());
        }
      }
    }
    for (Column column : added) {
      if (Defaults.isComputed(column)) {
        found.put("the default of column " + column.name(), storing(column, column.defaultValue()));
      }
    }
    // A generated column can use only earlier ones, so its users are known by the time it is met.
    for (Column column : Lists.reverse(table.columns())) {
      boolean matters =
          column.extra().contains("STORED")
              || indexed.contains(column.name())
              || found.values().stream().anyMatch(text -> mentions(text, column));
      if (column.generated() && matters) {
        found.put("generated column " + column.name(), storing(column, column.expression()));
      }
    }
    return found;
  }

  /** Names an expression whose result may depend on the session's zone, if there is one. */
  static Optional<String> zoned(TableDefinition table, List<Column> added) {
    List<Column> instants =
        table.columns().stream().filter(TypeFamily.TIMESTAMP::includes).toList();
    return of(table, added).entrySet().stream()
        .filter(entry -> isZoned(entry.getValue(), instants))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  static boolean mentions(String expression, Column column) {
    return expression
        .toLowerCase(Locale.ROOT)
        .contains(Quote.identifier(column.name()).toLowerCase(Locale.ROOT));
  }

  /** Testing an instant for NULL, comparing two and counting its seconds need no zone. */
  private static boolean isZoned(String expression, List<Column> instants) {
    String rest = expression;
    if (!instants.isEmpty()) {
      String instant =
          instants.stream()
              .map(column -> Pattern.quote(Quote.identifier(column.name())))
              .collect(Collectors.joining("|", "(?:", ")"));
      rest =
          expression.replaceAll(
              "(?iu)\\(%1$s (?:is null|is not null|[<=>]+ %1$s)\\)|(?:unix_timestamp|isnull)\\(%1$s\\)"
                  .formatted(instant),
              "");
    }
    String remainder = rest;
    return ZONED_FUNCTION.matcher(remainder).find()
        || instants.stream().anyMatch(column -> mentions(remainder, column));
  }

  /** Storing a result in a TIMESTAMP is a use of that column too. */
  private static String storing(Column column, @Nullable String expression) {
    return (TypeFamily.TIMESTAMP.includes(column) ? Quote.identifier(column.name()) + " := " : "")
        + expression;
  }
}
