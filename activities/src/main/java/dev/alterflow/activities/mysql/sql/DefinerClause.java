package dev.alterflow.activities.mysql.sql;

import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.Account;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The DEFINER of a view, a trigger, a routine or an event, or the place where it would stand. */
public final class DefinerClause {
  private static final Set<String> CREATED =
      Set.of("VIEW", "TRIGGER", "PROCEDURE", "FUNCTION", "EVENT");
  private static final Set<String> ALTERED = Set.of("VIEW", "EVENT");

  private final String sql;
  private final int place;
  private final List<Token> account;

  private DefinerClause(String sql, int place, List<Token> account) {
    this.sql = sql;
    this.place = place;
    this.account = account;
  }

  /** Returns nothing for a statement that takes no definer. */
  public static Optional<DefinerClause> of(String sql, Dialect dialect) {
    Cursor cursor = new Cursor(sql, dialect);
    Set<String> objects =
        cursor.accept("CREATE") ? CREATED : cursor.accept("ALTER") ? ALTERED : Set.of();
    cursor.accept("OR", "REPLACE");
    if (cursor.accept("ALGORITHM", "=")) {
      cursor.next();
    }
    int place = cursor.previous().end();
    List<Token> account = new ArrayList<>();
    if (cursor.accept("DEFINER", "=")) {
      account.add(cursor.next());
      if (cursor.at("(", ")")) {
        account.add(cursor.next());
        account.add(cursor.next());
      } else if (cursor.peek().kind() == Token.Kind.VARIABLE) {
        account.add(cursor.next());
      }
    }
    if (cursor.accept("SQL", "SECURITY")) {
      cursor.next();
    }
    return objects.contains(cursor.peek().key())
        ? Optional.of(new DefinerClause(sql, place, account))
        : Optional.empty();
  }

  /** Returns the account that the statement names, if it has the clause. */
  public Optional<Account> named(Account currentUser) {
    if (account.isEmpty() || account.get(0).is("CURRENT_USER")) {
      return account.stream().findFirst().map(word -> currentUser);
    }
    String host = account.size() == 2 ? account.get(1).text().substring(1) : "%";
    return Optional.of(new Account(unquoted(account.get(0).text()).trim(), unquoted(host).trim()));
  }

  /** Returns the statement with this definer, in place of any that it names. */
  public String with(Account definer) {
    StringBuilder text = new StringBuilder(sql);
    if (account.isEmpty()) {
      return text.insert(place, " DEFINER = " + definer.quoted() + " ").toString();
    }
    // Token by token, as a version comment may begin or end between them.
    Lists.reverse(account).forEach(token -> text.delete(token.start(), token.end()));
    return text.insert(account.get(0).start(), definer.quoted() + " ").toString();
  }

  private static String unquoted(String text) {
    if (text.length() < 2 || "'\"`".indexOf(text.charAt(0)) < 0) {
      return text;
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }
}
