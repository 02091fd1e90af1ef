package dev.alterflow.activities.mysql.sql;

import com.google.common.base.CharMatcher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads how a statement or a stored program uses variables such as {@code @total}. */
public final class UserVariables {
  private UserVariables() {}

  /** Maps each user variable to false if its last mention sets it to NULL, and else to true. */
  public static Map<String, Boolean> named(Cursor cursor) {
    Map<String, Boolean> found = new HashMap<>();
    while (!cursor.atEnd()) {
      Token token = cursor.next();
      if (SettingExpression.isUserVariable(token)) {
        found.put(nameOf(token), !atNull(cursor));
      }
    }
    return found;
  }

  /**
   * Returns a variable through which a stored program hands a value on to its own next call, as a
   * counter does: the program reads it before it sets it, and does not set it back to NULL.
   */
  public static Optional<String> carriedOver(Cursor program) {
    Set<String> readFirst = new LinkedHashSet<>();
    Set<String> setEarlier = new HashSet<>();
    Map<String, Boolean> keepsValue = new HashMap<>();
    boolean inInto = false;
    while (!program.atEnd()) {
      boolean startsItem =
          program.previous().is("SET") || (program.previous().is(",") && program.depth() == 0);
      Token token = program.next();
      boolean variable = SettingExpression.isUserVariable(token);
      inInto = token.is("INTO") || (inInto && (token.is(",") || program.at(",") || variable));
      if (token.is(";")) {
        setEarlier.addAll(keepsValue.keySet());
      } else if (variable && (inInto || program.at(":") || (startsItem && program.at("=")))) {
        keepsValue.put(nameOf(token), !atNull(program));
      } else if (variable && !setEarlier.contains(nameOf(token))) {
        readFirst.add(nameOf(token));
      }
    }
    return readFirst.stream().filter(name -> keepsValue.getOrDefault(name, false)).findFirst();
  }

  static String nameOf(Token variable) {
    return CharMatcher.anyOf("`'\"").removeFrom(variable.text()).toLowerCase(Locale.ROOT);
  }

  private static boolean atNull(Cursor cursor) {
    return cursor.at("=", "NULL") || cursor.at(":", "=", "NULL");
  }
}
