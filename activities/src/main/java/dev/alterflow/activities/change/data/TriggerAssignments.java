package dev.alterflow.activities.change.data;

import dev.alterflow.activities.mysql.catalog.StoredSql;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.ArrayList;
import java.util.List;

/** Finds the columns that a BEFORE UPDATE trigger sets in its row. */
final class TriggerAssignments {
  private TriggerAssignments() {}

  /**
   * Returns none for any other kind of trigger.
   *
   * @param programs includes the procedures that it calls, which can set an OUT or INOUT argument
   */
  static List<String> of(StoredSql trigger, List<StoredSql> programs) {
    List<String> columns = new ArrayList<>();
    Cursor cursor = trigger.cursor();
    cursor.skipPast("BEFORE", "UPDATE", "ON");
    while (!cursor.atEnd()) {
      Token before = cursor.next();
      if (before.is("CALL")) {
        columns.addAll(setByCall(cursor, programs));
      } else if ((before.is("SET") || (before.is(",") && cursor.depth() == 0))
          && cursor.peek().unquoted().equalsIgnoreCase("NEW")
          && (cursor.peek(3).is("=") || cursor.peek(3).is(":"))) {
        columns.add(cursor.peek(2).unquoted());
      }
    }
    return columns;
  }

  private static List<String> setByCall(Cursor call, List<StoredSql> programs) {
    Token first = call.next();
    String name = (call.accept(".") ? call.next() : first).unquoted();
    List<List<Token>> arguments = call.accept("(") ? itemStarts(call) : List.of();
    List<String> columns = new ArrayList<>();
    for (StoredSql program : programs) {
      if (program.name().kind() == ObjectName.Kind.PROCEDURE
          && program.name().name().equalsIgnoreCase(name)) {
        Cursor definition = program.cursor();
        definition.skipPast("(");
        List<List<Token>> parameters = itemStarts(definition);
        for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
          Token mode = parameters.get(i).get(0);
          List<Token> argument = arguments.get(i);
          if ((mode.is("OUT") || mode.is("INOUT")) && argument.get(1).is(".")) {
            columns.add(argument.get(2).unquoted());
          }
        }
      }
    }
    return columns;
  }

  /** Reads a list to its closing parenthesis, and returns the first three tokens of each item. */
  private static List<List<Token>> itemStarts(Cursor list) {
    List<List<Token>> items = new ArrayList<>();
    int depth = list.depth();
    while (!list.atEnd() && list.depth() >= depth) {
      if (list.depth() == depth && (items.isEmpty() || list.previous().is(","))) {
        items.add(List.of(list.peek(), list.peek(1), list.peek(2)));
      }
      list.next();
    }
    return items;
  }
}
