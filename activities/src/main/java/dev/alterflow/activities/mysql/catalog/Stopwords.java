package dev.alterflow.activities.mysql.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

/**
 * A table's full-text indexes keep the stopwords that were in force when the table was built, and a
 * new table gets the server's present ones. MySQL shows a table's list only through a global
 * variable that we may not set, so this looks for signs that it differs.
 */
public final class Stopwords {
  /** Each word costs a query. A different list nearly always shows in the first few. */
  private static final int MAX_PROBES = 50;

  private Stopwords() {}

  /** Returns a reason to think that a rebuild would change what the table's searches find. */
  public static Optional<String> signOfOwnList(TargetSession session, TableDefinition table) {
    Row settings =
        session.one(
            """
        SELECT @@innodb_ft_enable_stopword, @@ngram_token_size,
          COALESCE(NULLIF(@@innodb_ft_user_stopword_table, ''), @@innodb_ft_server_stopword_table, '')
        """);
    List<TableName> lists = lists(session);
    Optional<TableName> configured =
        lists.stream()
            .filter(list -> settings.text(2).equals(list.schema() + "/" + list.name()))
            .findFirst();
    List<String> words = settings.number(0) == 0 ? List.of() : words(session, configured);
    // The ngram parser splits a longer stopword into parts that are indexed.
    boolean ngram = table.text().contains("WITH PARSER `ngram`");
    if (words.stream()
        .filter(word -> !ngram || word.length() == settings.number(1))
        .anyMatch(word -> finds(session, table, word))) {
      return Optional.of("it finds words that are stopwords for the server");
    }
    return lists.stream()
        .filter(list -> !configured.equals(Optional.of(list)))
        .findFirst()
        .map(list -> "it may have been built with the list in " + list);
  }

  /** Returns the tables that have the shape which MySQL demands of a list of stopwords. */
  private static List<TableName> lists(TargetSession session) {
    return session
        .querySlowly(
            """
        SELECT table_schema, table_name FROM information_schema.columns
        WHERE column_name = 'value' AND ordinal_position = 1 AND data_type = 'varchar'
          AND table_schema NOT IN ('information_schema', 'performance_schema', 'sys')
        """)
        .stream()
        .map(row -> row.tableName(0))
        .toList();
  }

  private static List<String> words(TargetSession session, Optional<TableName> configured) {
    String list =
        configured.map(TableName::quoted).orElse("information_schema.innodb_ft_default_stopword");
    return session
        .queryIfPermitted("SELECT value FROM " + list + " LIMIT " + MAX_PROBES)
        .orElse(List.of())
        .stream()
        .map(row -> requireNonNullElse(row.textOrNull(0), ""))
        .filter(word -> word.matches("\\p{L}+"))
        .toList();
  }

  private static boolean finds(TargetSession session, TableDefinition table, String word) {
    return table.indexes().stream()
        .filter(index -> index.fullText() && index.visible())
        .map(
            index ->
                index.parts().stream()
                    .map(part -> Quote.identifier(requireNonNullElse(part.column(), "")))
                    .collect(joining(", ")))
        .map(
            columns ->
                "SELECT 1 FROM %s WHERE MATCH (%s) AGAINST (%s IN BOOLEAN MODE) LIMIT 1"
                    .formatted(table.name().quoted(), columns, Quote.text(word)))
        .anyMatch(search -> !session.querySlowly(search).isEmpty());
  }
}
