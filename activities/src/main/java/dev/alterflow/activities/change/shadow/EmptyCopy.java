package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Check;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes an empty table with the definition of another, less its foreign keys and its next
 * AUTO_INCREMENT value.
 */
public final class EmptyCopy {
  /** Accepts every default that any SQL mode could have let into a definition. */
  public static final SessionSettings LENIENT =
      new SessionSettings(
          "ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION", SessionSettings.UTC, false, null, null);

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
    for (Check check : checks(session, source)) {
      String name = wanted.checkNameAt(check.name(), made.table());
      clauses.put(name, check.expression());
      additions.add(new Check(name, check.expression(), check.enforced()).addition());
    }
    run(session, copy, "ALTER TABLE " + copy.quoted() + " " + String.join(", ", drops));
    run(session, copy, "ALTER TABLE " + copy.quoted() + " " + String.join(", ", additions));
    return checks(session, copy).stream()
        .allMatch(check -> check.expression().equals(clauses.get(check.name())));
  }

  private static List<Check> checks(TargetSession session, TableName table) {
    return Catalog.table(session, table).map(TableDefinition::checks).orElse(List.of());
  }

  private static void run(TargetSession session, TableName copy, String sql) {
    session.executeAs(LENIENT, copy.schema(), sql);
  }
}
