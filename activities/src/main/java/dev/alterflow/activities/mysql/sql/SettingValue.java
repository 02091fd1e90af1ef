package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.Quote;

/**
 * The value of a variable. MySQL takes no string where a variable needs a number.
 *
 * @param isBare whether it is a number or NULL, and so is written without quotes
 */
public record SettingValue(String text, boolean isBare) {
  /** Twice the length of all SQL modes together. */
  static final int MAX_LENGTH = 1024;

  String literal() {
    return isBare ? text : Quote.text(text);
  }
}
