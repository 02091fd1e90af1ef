package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.api.AlterflowException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Knows whether the event being read is the job's own, and lets no other write a working table. */
final class WorkingTableGuard {
  /** The flag of a statement's last row event. */
  private static final int STMT_END_F = 1;

  /**
   * How the swap of a parent or a child replaces a foreign key, by way of a temporary name. That
   * changes no row, and must not keep a job on the key's other table from being reverted.
   */
  private static final Pattern MOVES_FOREIGN_KEYS =
      Pattern.compile(
          "ALTER TABLE (`[^`]*`|\\.)+ ALGORITHM=INPLACE, (DROP FOREIGN KEY|ADD CONSTRAINT) .*"
              + Target.WORKING_PREFIX
              + "\\d+_\\p{XDigit}+_\\d+`");

  private final OwnWrites own;
  private final WatchedName source;
  private final List<WatchedName> tables = new ArrayList<>();

  /** The working tables in the table maps of the current statement, by table id. */
  private final Map<Long, WatchedName> mapped = new HashMap<>();

  private boolean sourceMapped;
  private boolean outsideTransaction;

  WorkingTableGuard(OwnWrites own, WatchedName source) {
    this.own = own;
    this.source = source;
    protect(own.workingTables());
  }

  void protect(List<TableName> workingTables) {
    workingTables.forEach(table -> tables.add(new WatchedName(table, source.foldsNames())));
  }

  List<WatchedName> tables() {
    return tables;
  }

  /** Notes who sent a QUERY_EVENT. That of a BEGIN tells for the row events that follow. */
  void noteSender(LoggedStatement statement, Boundary at) {
    LogPosition from = own.markedFrom();
    // A position on the server before a failover lies before all that is read on this one.
    boolean beforeMarks =
        from.serverUuid().equals(at.serverUuid()) && from.isAfter(at.file(), at.offset());
    outsideTransaction = !beforeMarks && statement.collationServer() != OwnWrites.COLLATION_ID;
    endStatement();
  }

  /** Whether the statement that was noted last may be the job's, which then needs no check. */
  boolean isOwn(LoggedStatement statement) {
    String text = statement.text();
    String formerShadow = own.formerShadow();
    if (!outsideTransaction && MOVES_FOREIGN_KEYS.matcher(text).lookingAt()) {
      return true;
    }
    // MySQL logs a DROP TABLE in its own words, without the schema if that is the default one.
    return (text.contains(own.mark()) || statement.schema().startsWith(own.mark()))
        && (!outsideTransaction
            || (formerShadow != null && text.contains(formerShadow))
            || isOnOwnTrigger(statement));
  }

  void noteTableMap(long tableId, TableName name) {
    sourceMapped |= source.is(name);
    for (WatchedName table : tables) {
      if (table.is(name)) {
        mapped.put(tableId, table);
      }
    }
  }

  /**
   * Checks a row event. Just before a swap, the job's triggers on the source write the shadow
   * within the application's statements, so a statement that also maps the source may do so.
   */
  void checkRows(long tableId, long flags) {
    WatchedName table = mapped.get(tableId);
    if (table != null && outsideTransaction && !sourceMapped) {
      throw changed(table, "a write to its rows");
    }
    if ((flags & STMT_END_F) != 0) {
      endStatement();
    }
  }

  AlterflowException changed(WatchedName table, String by) {
    return own.failure()
        .apply("the working table " + table.table() + " was changed outside Alterflow, by " + by);
  }

  private void endStatement() {
    mapped.clear();
    sourceMapped = false;
  }

  private boolean isOnOwnTrigger(LoggedStatement statement) {
    Cursor cursor = statement.cursor();
    if (!(cursor.at("CREATE") || cursor.at("DROP")) || !cursor.skipPast("TRIGGER")) {
      return false;
    }
    if (!cursor.accept("IF", "EXISTS")) {
      cursor.accept("IF", "NOT", "EXISTS");
    }
    return LoggedName.read(cursor, statement.schema())
        .filter(trigger -> trigger.name().name().startsWith(own.mark()))
        .isPresent();
  }
}
