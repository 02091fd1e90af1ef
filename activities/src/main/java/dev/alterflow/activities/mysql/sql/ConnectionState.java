package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.UserVariables.nameOf;

import com.google.common.base.Ascii;
import dev.alterflow.api.ErrorCode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Follows what a script's statements on rows leave on their connection. Each run has a connection
 * of its own, so a user variable from an earlier one would silently be NULL, and LAST_INSERT_ID()
 * 0.
 */
final class ConnectionState {
  private static final String INSERT_ID = "LAST_INSERT_ID()";
  private static final Set<String> COUNTS = Set.of("ROW_COUNT()", "FOUND_ROWS()");

  /** What the mysql client's one connection would hold by now. */
  private final Set<String> inScript = new HashSet<>();

  private final Set<String> inRun = new HashSet<>();

  static String shown(Token variable) {
    return Ascii.truncate(variable.text(), NameRules.MAX_LENGTH, "...");
  }

  void endRun() {
    inRun.clear();
  }

  /** Notes the variables in which a SET saves settings. Such a SET never reaches the server. */
  void addSetting(Source setting) {
    for (Cursor cursor = new Cursor(setting); !cursor.atEnd(); ) {
      Token token = cursor.next();
      if (SettingExpression.isUserVariable(token) && (cursor.at("=") || cursor.at(":"))) {
        inScript.add(nameOf(token));
        inRun.remove(nameOf(token));
      }
    }
  }

  /** Refuses a statement that reads what was set outside its run. */
  void add(Source statement) {
    Cursor cursor = new Cursor(statement);
    boolean isSet = cursor.at("SET");
    Set<String> assigned = new HashSet<>(COUNTS);
    if (cursor.at("INSERT") || cursor.at("REPLACE")) {
      assigned.add(INSERT_ID);
    }
    Set<String> read = new LinkedHashSet<>();
    boolean inInto = false;
    while (!cursor.atEnd()) {
      boolean startsItem = cursor.previous().is("SET") || cursor.previous().is(",");
      Token token = cursor.next();
      boolean variable = SettingExpression.isUserVariable(token);
      inInto = token.is("INTO") || (inInto && (variable || token.is(",")));
      if (variable) {
        boolean assigns = inInto || cursor.at(":") || (isSet && startsItem && cursor.depth() == 0);
        (assigns ? assigned : read).add(nameOf(token));
        if (!isSet && isInitialized(cursor)) {
          inRun.add(nameOf(token));
        }
      } else if (cursor.at("(")
          && (token.is("LAST_INSERT_ID") || COUNTS.contains(token.key() + "()"))) {
        (cursor.peek(1).is(")") ? read : assigned).add(token.key() + "()");
      }
      if (inScript.size() + assigned.size() + read.size() > Names.LIMIT) {
        throw Names.tooMany(statement.firstLine());
      }
    }
    for (String name : read) {
      if (inScript.contains(name) && !inRun.contains(name)) {
        throw statement.refusalAt(
            0,
            ErrorCode.NOT_DDL,
            Ascii.truncate(name, NameRules.MAX_LENGTH, "...")
                + " has its value from outside this run of statements on rows, and each job has a"
                + " connection of its own. Set it again after the schema change, or run the script"
                + " on one connection, through the gateway");
      }
    }
    inRun.addAll(assigned);
    inScript.addAll(assigned);
  }

  /** As in {@code FROM t, (SELECT @rank := 0) init}, which MySQL evaluates before it reads t. */
  private static boolean isInitialized(Cursor cursor) {
    Token value = cursor.peek(2);
    return cursor.at(":", "=")
        && (value.kind() == Token.Kind.NUMBER
            || value.kind() == Token.Kind.STRING
            || value.is("NULL"))
        && (cursor.peek(3).is(")") || cursor.peek(3).is(",") || cursor.peek(3).is("AS"));
  }
}
