package dev.alterflow.activities.mysql.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one statement on rows, and refuses a batched one whose meaning chunks would change. */
final class RowStatementReader {
  private static final Set<String> VERBS =
      Set.of(
          "INSERT", "UPDATE", "DELETE", "REPLACE", "SELECT", "WITH", "TABLE", "VALUES", "(", "DO");

  /**
   * Their values depend on what ran before on the connection, which for a chunk is the last one.
   */
  private static final Set<String> STATEFUL = Set.of("LAST_INSERT_ID", "ROW_COUNT", "FOUND_ROWS");

  private RowStatementReader() {}

  static boolean accepts(Source source) {
    Cursor cursor = new Cursor(source);
    return cursor.accept("SET") ? setsOnlyValues(cursor) : VERBS.contains(cursor.peek().key());
  }

  /** Whether a SET gives values to user variables alone, and is not one that saves settings. */
  private static boolean setsOnlyValues(Cursor cursor) {
    boolean savesSetting = false;
    while (!cursor.atEnd() && !cursor.at(";")) {
      boolean assigned =
          cursor.depth() == 0 && (cursor.previous().is("SET") || cursor.previous().is(","));
      boolean startsValue = cursor.depth() == 0 && cursor.previous().is("=");
      Token token = cursor.next();
      if (assigned && !SettingExpression.isUserVariable(token)) {
        return false;
      }
      savesSetting |=
          startsValue && token.kind() == Token.Kind.VARIABLE && token.text().startsWith("@@");
    }
    return !savesSetting && !cursor.previous().is("SET");
  }

  static Statement read(Source source, @Nullable String database, SessionSettings session) {
    Names names = new Names(new Cursor(source), database);
    Multiset<Use> uses = RowUses.read(new Cursor(source), database);
    if (database != null) {
      // DATABASE() and the aliases of a DELETE need it even where every table is qualified.
      names.database("the statement");
    } else if (RowUses.read(new Cursor(source), "-").stream()
        .anyMatch(use -> use.writes() && !uses.contains(use))) {
      names.database("the statement's table");
    }
    Optional<RowChange> batched = RowChange.of(new Cursor(source)).filter(RowChange::hasHint);
    checkTokens(source, batched.isPresent());
    if (batched.isEmpty()) {
      for (Use use : uses.elementSet()) {
        if (use.writes()) {
          names.changes(use.name());
        } else {
          names.reads(use.name());
        }
      }
      return names.statement(session, StatementType.DATA, false, null);
    }
    names.changes(batchedTable(source, batched.get(), uses));
    uses.stream().skip(1).map(Use::name).forEach(names::reads);
    return names.statement(session, StatementType.BATCHED_DATA, false, null);
  }

  private static ObjectName batchedTable(Source source, RowChange change, Multiset<Use> uses) {
    if (change.isOrderedOrLimited()) {
      throw cannotBatch(source, "ORDER BY or LIMIT would apply to each chunk. Remove it");
    }
    int columns = change.deletes() ? 0 : 1;
    boolean onlyFirst =
        change.targets().stream()
            .filter(target -> target.size() > columns)
            .allMatch(target -> target.get(target.size() - columns - 1).equals(change.alias()));
    ObjectName table = uses.isEmpty() ? null : uses.iterator().next().name();
    if (table == null
        || !table.name().equals(Iterables.getLast(change.table(), ""))
        || !onlyFirst) {
      throw cannotBatch(source, "it may change only one table. Name that one first");
    }
    if (uses.stream().skip(1).anyMatch(use -> use.name().equals(table))) {
      throw cannotBatch(
          source,
          "it reads "
              + table
              + " again, so a chunk would see what earlier ones wrote."
              + " Put what it needs into another table first");
    }
    return table;
  }

  private static void checkTokens(Source source, boolean batched) {
    Cursor cursor = new Cursor(source);
    while (!cursor.atEnd()) {
      Token token = cursor.next();
      if (token.is("RELEASE_ALL_LOCKS")) {
        throw cursor.refusal(
            ErrorCode.NOT_DDL, "RELEASE_ALL_LOCKS would release the job's own lock. Remove it");
      }
      if (!batched
          && RowChange.isHintBetween(
              source.text(), /* start= */ token.end(), /* end= */ cursor.peek().start())) {
        throw misplacedHint(source);
      }
      boolean seeded = token.is("RAND") && cursor.at("(") && !cursor.peek(1).is(")");
      if (batched && (seeded || (STATEFUL.contains(token.key()) && cursor.at("(")))) {
        throw cannotBatch(source, token.key() + " would start afresh in each chunk");
      }
      if (batched && SettingExpression.isUserVariable(token)) {
        throw cursor.refusal(
            ErrorCode.NOT_DDL,
            "a batched statement may go on over another connection, which would not have "
                + ConnectionState.shown(token)
                + ". Write its value where it is used");
      }
    }
  }

  /** The hint would be ignored, and the statement would lock all its rows at once. */
  static AlterflowException misplacedHint(Source source) {
    return cannotBatch(source, "the hint must come right after an opening UPDATE or DELETE");
  }

  /** Whether the hint BATCHED stands anywhere before, in or after the statement, rightly or not. */
  static boolean hasHint(Cursor cursor) {
    do {
      int start = cursor.previous().end();
      int end = cursor.peek().start();
      if (RowChange.isHintBetween(cursor.source().text(), start, end)) {
        return true;
      }
    } while (!cursor.next().isEnd());
    return false;
  }

  private static AlterflowException cannotBatch(Source source, String reason) {
    return source.refusalAt(
        0, ErrorCode.INVALID_REQUEST, "the statement cannot be BATCHED, as " + reason);
  }
}
