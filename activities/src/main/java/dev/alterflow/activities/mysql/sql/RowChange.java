package dev.alterflow.activities.mysql.sql;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.alterflow.activities.mysql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The clauses of an UPDATE or a DELETE, as far as it takes to run it in chunks or to size it. */
public final class RowChange {
  /**
   * An optimizer hint comment up to the word BATCHED. MySQL reads one only right after the verb.
   */
  private static final Pattern HINT =
      Pattern.compile(
          "\\s*+/\\*\\+(?:(?!\\*/).){0,1000}?\\b(?<word>BATCHED)\\b",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private static final Pattern COMMENT =
      Pattern.compile("(?:--|#)[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);
  private static final Set<String> CLAUSES = Set.of("SET", "WHERE", "ORDER", "LIMIT");

  private final String sql;
  private final Cursor cursor;
  private final Token verb;
  private final List<List<String>> targets = new ArrayList<>();
  private List<String> table = List.of();
  private String alias = "";
  private int tablesStart;
  private int tablesEnd;
  private final int tailStart;
  private final int conditionStart;
  private final boolean orderedOrLimited;
  private final long limit;

  private RowChange(Cursor cursor) {
    this.cursor = cursor;
    sql = cursor.source().text();
    verb = cursor.next();
    cursor.accept("LOW_PRIORITY");
    while (cursor.acceptAny("QUICK", "IGNORE")) {
      cursor.accept("LOW_PRIORITY");
    }
    if (deletes()) {
      readDelete();
    } else {
      readUpdate();
    }
    tailStart = cursor.previous().end();
    conditionStart = cursor.accept("WHERE") ? cursor.previous().end() : -1;
    skipToClause(false);
    orderedOrLimited = !cursor.atEnd();
    Long rows = cursor.skipPast("LIMIT") ? Longs.tryParse(cursor.next().text()) : null;
    limit = requireNonNullElse(rows, Long.MAX_VALUE);
  }

  /** Returns nothing unless the statement starts with UPDATE or DELETE. */
  public static Optional<RowChange> of(Cursor cursor) {
    return cursor.at("UPDATE") || cursor.at("DELETE")
        ? Optional.of(new RowChange(cursor))
        : Optional.empty();
  }

  /** Whether one of the comments in this stretch between two tokens is the hint. */
  static boolean isHintBetween(String text, int start, int end) {
    return end - start > "BATCHED".length()
        && COMMENT
            .matcher(text)
            .region(start, end)
            .results()
            .anyMatch(comment -> HINT.matcher(comment.group()).lookingAt());
  }

  public boolean deletes() {
    return verb.is("DELETE");
  }

  boolean hasHint() {
    return hint().lookingAt();
  }

  /** The parts of the first table's name; none if the tables start with a parenthesis. */
  List<String> table() {
    return table;
  }

  /** The name by which the statement refers to its first table. */
  public String alias() {
    return alias;
  }

  /** The dotted names of the columns that an UPDATE sets, or of the tables that a DELETE lists. */
  public List<List<String>> targets() {
    return targets;
  }

  boolean isOrderedOrLimited() {
    return orderedOrLimited;
  }

  /** The most rows that its LIMIT lets it change. */
  public long limit() {
    return limit;
  }

  /** Returns a query for the rows that the statement changes. */
  public String asQuery() {
    return "SELECT 1 FROM "
        + sql.substring(tablesStart, tablesEnd)
        + " "
        + sql.substring(tailStart);
  }

  /**
   * Returns a batched statement for only those rows that meet a predicate.
   *
   * @param index the one that serves the predicate. Through another, each chunk would read and lock
   *     rows all over the table
   */
  public String restrictedTo(String predicate, String index) {
    Matcher hint = hint();
    checkState(hint.lookingAt() && !orderedOrLimited, "The statement is not batched");
    String name = Quote.identifier(alias);
    String hints = "JOIN_PREFIX(%1$s) INDEX(%1$s %2$s)".formatted(name, Quote.identifier(index));
    // Such a name would end the comment that holds the hints.
    String start = sql.substring(0, hint.start("word")) + (hints.contains("*/") ? "" : hints);
    return conditionStart < 0
        ? start + sql.substring(hint.end()) + "\nWHERE " + predicate
        : "%s%s %s AND (%s\n)"
            .formatted(
                start,
                sql.substring(hint.end(), conditionStart),
                predicate,
                sql.substring(conditionStart));
  }

  private Matcher hint() {
    return HINT.matcher(sql).region(verb.end(), sql.length());
  }

  private void readUpdate() {
    readTables(cursor.peek().start(), dottedName());
    while (cursor.acceptAny("SET", ",")) {
      targets.add(dottedName());
      skipToClause(true);
    }
  }

  /** The forms are DELETE FROM t, DELETE a FROM t a, and DELETE FROM a USING t a. */
  private void readDelete() {
    boolean from = cursor.accept("FROM");
    int start = cursor.peek().start();
    List<String> name = dottedName();
    if (from && !cursor.at(",") && !cursor.at("USING")) {
      readTables(start, name);
      return;
    }
    targets.add(name);
    while (cursor.accept(",")) {
      targets.add(dottedName());
    }
    cursor.acceptAny("FROM", "USING");
    readTables(cursor.peek().start(), dottedName());
  }

  private void readTables(int start, List<String> first) {
    table = first;
    if (cursor.accept("PARTITION")) {
      cursor.skipPast(")");
    }
    Token next = cursor.peek();
    boolean aliased =
        cursor.accept("AS") || (Joins.mayBeAlias(next) && !CLAUSES.contains(next.key()));
    String name = first.isEmpty() ? "" : first.get(first.size() - 1);
    alias = aliased ? cursor.next().unquoted() : name;
    skipToClause(false);
    tablesStart = Math.min(start, cursor.previous().end());
    tablesEnd = cursor.previous().end();
  }

  /** Leaves out the star of {@code t.*}. */
  private List<String> dottedName() {
    List<String> parts = new ArrayList<>();
    while (cursor.peek().isName() && parts.size() < 3) {
      parts.add(cursor.next().unquoted());
      if (!cursor.accept(".") || cursor.accept("*")) {
        break;
      }
    }
    return parts;
  }

  private void skipToClause(boolean orComma) {
    while (!cursor.atEnd()) {
      // An index hint may say FOR ORDER BY.
      boolean clause = CLAUSES.contains(cursor.peek().key()) && !cursor.previous().is("FOR");
      if (cursor.depth() == 0 && (clause || (orComma && cursor.at(",")))) {
        return;
      }
      cursor.next();
    }
  }
}
