package dev.alterflow.activities.mysql.catalog;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import java.util.HexFormat;
import java.util.List;

/**
 * All that it takes to create a trigger again. Plans store it as JSON.
 *
 * @param definer as user@host
 * @param bodyInHex the bytes that its creator sent, which are text in {@code characterSet}
 * @param databaseCollation its schema's default when it was created, which its variables take
 */
public record TriggerDefinition(
    Trigger trigger,
    String definer,
    String sqlMode,
    String characterSet,
    String collation,
    String databaseCollation,
    String bodyInHex) {

  /** Reads the table's triggers. Those of one timing and event come in the order they fire in. */
  public static List<TriggerDefinition> readAll(TargetSession session, TableName table) {
    return StoredPrograms.triggers(session, table).stream()
        .map(trigger -> read(session, table, trigger))
        .toList();
  }

  /** Whether the body has local variables. */
  public boolean declaresVariables() {
    String body = new String(HexFormat.of().parseHex(bodyInHex), ISO_8859_1);
    return new Cursor(body, Dialect.of(Dialect.ANY_VERSION, sqlMode)).skipPast("DECLARE");
  }

  private static TriggerDefinition read(TargetSession session, TableName table, Trigger trigger) {
    Row row =
        session.one(
            """
            SELECT definer, sql_mode, character_set_client, collation_connection, database_collation
            FROM information_schema.triggers
            WHERE trigger_schema = ? AND event_object_table = ? AND trigger_name = ?
            """,
            table.schema(),
            table.name(),
            trigger.name());
    return new TriggerDefinition(
        trigger,
        row.text(0),
        row.text(1),
        row.text(2),
        row.text(3),
        row.text(4),
        HexFormat.of().formatHex(body(session, new TableName(table.schema(), trigger.name()))));
  }

  /** ACTION_STATEMENT loses escapes and character set introducers, and SHOW CREATE does not. */
  private static byte[] body(TargetSession session, TableName trigger) {
    String text;
    session.change("SET character_set_results = binary");
    try {
      Row shown = session.one("SHOW CREATE TRIGGER " + trigger.quoted());
      text = new String(requireNonNull(shown.bytes(2)), ISO_8859_1);
    } finally {
      session.execute("SET character_set_results = utf8mb4");
    }
    Cursor cursor = new Cursor(text, Dialect.SHOW_CREATE);
    checkState(cursor.skipPast("FOR", "EACH", "ROW"), "Cannot find the body of %s", trigger);
    return text.substring(cursor.previous().end()).getBytes(ISO_8859_1);
  }
}
