package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads definitions in a form that changes only through DDL. */
public final class Definitions {
  /** No such schema, table, routine, trigger or event. */
  private static final Set<Integer> ABSENT =
      Set.of(MySqlException.UNKNOWN_DATABASE, MySqlException.NO_SUCH_TABLE, 1305, 1360, 1539);

  private static final Pattern EVENT_STATUS =
      Pattern.compile("( ON COMPLETION (?:NOT )?PRESERVE) (ENABLE|DISABLE(?: ON \\w+)?)");
  private static final Pattern TABLE_CHARACTER_SET =
      Pattern.compile("(?m)^\\).*? DEFAULT CHARSET=(\\w+)(?: COLLATE=(\\w+))?");

  private Definitions() {}

  public static Optional<String> read(TargetSession session, ObjectName name) {
    String quoted = name.asTable().quoted();
    try {
      return switch (name.kind()) {
        case SCHEMA ->
            Optional.of(
                session.one("SHOW CREATE DATABASE " + Quote.identifier(name.schema())).text(1));
        case TABLE -> Optional.of(tableOrView(session, name.asTable()));
        case TRIGGER -> Optional.of(session.one("SHOW CREATE TRIGGER " + quoted).text(2));
        case EVENT -> Optional.of(session.one("SHOW CREATE EVENT " + quoted).text(3));
        case PROCEDURE, FUNCTION -> Optional.of(routine(session, name));
        // A constraint is part of its table's definition.
        case FOREIGN_KEY, CHECK -> Optional.empty();
      };
    } catch (MySqlException e) {
      if (ABSENT.contains(e.errno())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public static String eventStatus(String definition) {
    Matcher status = EVENT_STATUS.matcher(definition);
    return status.find() ? status.group(2) : "";
  }

  /** An event disables itself when its schedule ends, and a replica has all events disabled. */
  public static String withoutEventStatus(String definition) {
    return EVENT_STATUS.matcher(definition).replaceFirst("$1");
  }

  /** A server that was loaded from a dump spells out what its columns take from the table. */
  public static String withoutImpliedCollations(String definition) {
    Matcher table = TABLE_CHARACTER_SET.matcher(definition);
    if (!table.find()) {
      return definition;
    }
    String plain =
        definition.replace(" CHARACTER SET " + table.group(1) + " COLLATE ", " COLLATE ");
    return table.group(2) == null
        ? plain
        : plain.replaceAll(" COLLATE " + table.group(2) + "\\b", "");
  }

  private static String tableOrView(TargetSession session, TableName name) {
    Row row = session.one("SHOW CREATE TABLE " + name.quoted());
    if (row.textOrNull("view") == null) {
      return Catalog.withoutAutoIncrement(row.text(1));
    }
    // A view's text leaves out the session's default schema, which varies in a pool.
    session.execute("USE " + Quote.identifier(name.schema()));
    return Catalog.showCreate(session, name);
  }

  private static String routine(TargetSession session, ObjectName name) {
    String what = name.kind() + " " + name.asTable().quoted();
    String text = session.one("SHOW CREATE " + what).textOrNull(2);
    if (text != null) {
      return text;
    }
    // Without SHOW_ROUTINE another account's text is hidden. This is all that ALTER can change.
    return session
        .first(
            "SELECT CONCAT(sql_data_access, ' SQL SECURITY ', security_type), QUOTE(routine_comment)"
                + " FROM information_schema.routines"
                + " WHERE routine_schema = ? AND routine_name = ? AND routine_type = ?",
            name.schema(),
            name.name(),
            name.kind().name())
        .map(row -> what + " " + row.text(0) + " COMMENT " + row.text(1))
        .orElse(what);
  }
}
