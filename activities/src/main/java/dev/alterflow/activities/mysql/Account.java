package dev.alterflow.activities.mysql;

import com.google.common.base.Ascii;

/** A MySQL account, as CURRENT_USER() and the DEFINER of a view or a stored program name it. */
public record Account(String user, String host) {
  public Account {
    host = Ascii.toLowerCase(host);
  }

  /** Reads {@code user@host} without quotes. Only the user's name can hold an at sign. */
  public static Account parse(String text) {
    int at = text.lastIndexOf('@');
    return new Account(text.substring(0, at), text.substring(at + 1));
  }

  public String quoted() {
    return Quote.identifier(user) + "@" + Quote.identifier(host);
  }

  /** As MySQL's messages show it. */
  @Override
  public String toString() {
    return "'" + user + "'@'" + host + "'";
  }
}
