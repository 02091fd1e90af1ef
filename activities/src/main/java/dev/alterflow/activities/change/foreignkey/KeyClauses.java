package dev.alterflow.activities.change.foreignkey;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The difference between two definitions of a table in their foreign keys and plain indexes, as the
 * clauses that make it without a copy.
 */
public record KeyClauses(TableDefinition before, TableDefinition after) {

  /**
   * Whether the clauses give exactly the later definition. An index that is built comes last, and
   * it would silently replace one that MySQL made for an older key on its first columns.
   */
  public boolean areExact() {
    List<CreateText.Item> old = indexes(before);
    List<CreateText.Item> now = indexes(after);
    return !added().isEmpty()
        && old.size() <= now.size()
        && rest(before).equals(rest(after))
        && IntStream.range(0, old.size()).allMatch(i -> body(old.get(i)).equals(body(now.get(i))))
        && built().stream().allMatch(this::canComeLast);
  }

  public List<ForeignKey> added() {
    return AddedKeys.between(before, after);
  }

  /** Returns the clauses that build the new indexes, under names that start with the mark. */
  public List<String> builds(String mark) {
    List<CreateText.Item> built = built();
    return IntStream.range(0, built.size())
        .mapToObj(i -> "ADD KEY " + Quote.identifier(workingName(mark, i)) + body(built.get(i)))
        .toList();
  }

  /** Returns the clauses that do all else, in a moment. */
  public List<String> last(String mark) {
    List<String> clauses = new ArrayList<>();
    AddedKeys.dropped(before, after)
        .forEach(key -> clauses.add("DROP FOREIGN KEY " + Quote.identifier(key.name())));
    added().forEach(key -> clauses.add(ForeignKeyDdl.addition(key)));
    List<CreateText.Item> old = indexes(before);
    List<CreateText.Item> now = indexes(after);
    for (int i = 0; i < now.size(); i++) {
      String from = i < old.size() ? old.get(i).name() : workingName(mark, i - old.size());
      String to = now.get(i).name();
      // Unless the statement names it, MySQL builds an index that it once made for a key afresh.
      if (!from.equals(to)
          || added().stream().anyMatch(key -> columns(after, to).equals(key.columns()))) {
        clauses.add("RENAME INDEX " + Quote.identifier(from) + " TO " + Quote.identifier(to));
      }
    }
    return clauses;
  }

  private boolean canComeLast(CreateText.Item index) {
    List<String> columns = columns(after, index.name());
    return columns.stream()
            .allMatch(name -> after.column(name).filter(column -> !column.generated()).isPresent())
        && indexes(before).stream()
            .map(old -> columns(before, old.name()))
            .noneMatch(old -> Collections.indexOfSubList(columns, old) == 0);
  }

  private List<CreateText.Item> built() {
    return indexes(after).stream().skip(indexes(before).size()).toList();
  }

  private static List<CreateText.Item> indexes(TableDefinition table) {
    return CreateText.parse(table.text()).all(CreateText.Kind.PLAIN_INDEX);
  }

  private static List<String> rest(TableDefinition table) {
    CreateText text = CreateText.parse(table.text());
    return Stream.concat(
            text.items().stream()
                .filter(
                    item ->
                        item.kind() != CreateText.Kind.PLAIN_INDEX
                            && item.kind() != CreateText.Kind.FOREIGN_KEY)
                .map(CreateText.Item::text),
            Stream.of(text.options()))
        .toList();
  }

  /** Returns an empty name for each part that is an expression. */
  private static List<String> columns(TableDefinition table, String index) {
    return table.indexes().stream()
        .filter(each -> each.name().equals(index))
        .flatMap(each -> each.parts().stream())
        .map(part -> Objects.requireNonNullElse(part.column(), ""))
        .toList();
  }

  /** Returns what follows the index's name. */
  private static String body(CreateText.Item index) {
    return index.text().substring(("KEY " + Quote.identifier(index.name())).length());
  }

  private static String workingName(String mark, int number) {
    return mark + "_index" + number;
  }
}
