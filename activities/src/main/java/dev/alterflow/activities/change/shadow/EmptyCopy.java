package dev.alterflow.activities.change.shadow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes an empty table with the definition of another, less its foreign keys and its counter. */
public final class EmptyCopy {
  /** Accepts every default that any SQL mode could have let into a definition. */
  public static final SessionSettings LENIENT =
      new SessionSettings(
          "ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION", SessionSettings.UTC, false, null, null);

  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private EmptyCopy() {}

  /** Makes the closest copy that MySQL allows, and returns whether it is exact. */
  public static boolean create(TargetSession session, TableName source, TableName copy) {
    CreateText wanted = read(session, source);
    run(session, copy, "CREATE TABLE " + copy.quoted() + " LIKE " + source.quoted());
    CreateText made = read(session, copy);
    if (made.becomes(wanted)) {
      return true;
    }
    if (!made.options().equals(wanted.options()) && printsFaithfully(session, source)) {
      recreateFromText(session, wanted, source, copy);
    }
    boolean sameChecks = restoreChecks(session, wanted, source, copy);
    return sameChecks && wanted.becomes(read(session, copy));
  }

  public static CreateText read(TargetSession session, TableName table) {
    return CreateText.parse(Catalog.withoutAutoIncrement(Catalog.showCreate(session, table)));
  }

  /** SHOW CREATE TABLE rounds FLOAT defaults, and prints ? for characters of four bytes. */
  private static boolean printsFaithfully(TargetSession session, TableName source) {
    return Catalog.table(session, source)
        .filter(table -> !table.text().contains("?"))
        .filter(table -> !FloatDefaults.any(table))
        .isPresent();
  }

  /** LIKE forgets DATA DIRECTORY, and no ALTER can add it. */
  private static void recreateFromText(
      TargetSession session, CreateText wanted, TableName source, TableName copy) {
    WorkingTables.drop(session, copy);
    try {
      run(session, copy, wanted.create(copy));
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      // It takes the FILE privilege. Without it the copy is not exact, which the caller learns.
      run(session, copy, "CREATE TABLE " + copy.quoted() + " LIKE " + source.quoted());
    }
  }

  /** LIKE numbers all CHECKs afresh, and MySQL cannot rename one. */
  private static boolean restoreChecks(
      TargetSession session, CreateText wanted, TableName source, TableName copy) {
    if (wanted.all(CreateText.Kind.CHECK).isEmpty()) {
      return true;
    }
    CreateText made = read(session, copy);
    List<String> drops = new ArrayList<>();
    for (CreateText.Item check : made.all(CreateText.Kind.CHECK)) {
      drops.add("DROP CHECK " + Quote.identifier(check.name()));
    }
    List<String> additions = new ArrayList<>();
    Map<String, String> clauses = new HashMap<>();
    for (Row check : checks(session, source)) {
      String name = wanted.checkNameAt(check.text(0), made.table());
      clauses.put(name, check.text(1));
      additions.add(
          "ADD CONSTRAINT %s CHECK (%s) %s"
              .formatted(
                  Quote.identifier(name),
                  asWritten(check.text(1)),
                  check.text(2).equals("YES") ? "ENFORCED" : "NOT ENFORCED"));
    }
    run(session, copy, "ALTER TABLE " + copy.quoted() + " " + String.join(", ", drops));
    run(session, copy, "ALTER TABLE " + copy.quoted() + " " + String.join(", ", additions));
    return checks(session, copy).stream()
        .allMatch(check -> check.text(1).equals(clauses.get(check.text(0))));
  }

  private static List<Row> checks(TargetSession session, TableName table) {
    return session.query(
        "SELECT c.constraint_name, c.check_clause, t.enforced"
            + " FROM information_schema.table_constraints t"
            + " JOIN information_schema.check_constraints c"
            + " ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name"
            + " WHERE t.table_schema = ? AND t.table_name = ? AND t.constraint_type = 'CHECK'",
        table.schema(),
        table.name());
  }

  /**
   * Unlike SHOW CREATE TABLE, information_schema loses nothing of an expression. But it escapes the
   * text once more, and shows each byte as a character.
   */
  private static String asWritten(String clause) {
    String text =
        ESCAPE
            .matcher(clause)
            .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))));
    if (!ISO_8859_1.newEncoder().canEncode(text)) {
      return text;
    }
    String decoded = new String(text.getBytes(ISO_8859_1), UTF_8);
    return decoded.contains("\uFFFD") ? text : decoded;
  }

  private static String unescaped(String letter) {
    return switch (letter) {
      case "n" -> "\n";
      case "r" -> "\r";
      case "0" -> "\0";
      case "Z" -> "\032";
      default -> letter;
    };
  }

  private static void run(TargetSession session, TableName copy, String sql) {
    session.executeAs(LENIENT, copy.schema(), sql);
  }
}
