package dev.alterflow.activities.change.shadow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.Trigger;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Writes the statements that take triggers off one table and create them on another. */
public final class TriggerDdl {
  public static final List<String> EVENTS = List.of("INSERT", "UPDATE", "DELETE");

  private TriggerDdl() {}

  /** Adds a trigger for each of the {@link #EVENTS} that refuses the write with error 1205. */
  public static void guard(StatementBatch batch, TableName table, String prefix) {
    for (String event : EVENTS) {
      batch.add(
          table,
          ("CREATE TRIGGER %s BEFORE %s ON %s FOR EACH ROW BEGIN SIGNAL SQLSTATE 'HY000' SET"
                  + " MYSQL_ERRNO = %d, MESSAGE_TEXT = 'Alterflow is swapping this table; try again'; END")
              .formatted(
                  new TableName(table.schema(), prefix + event.toLowerCase(Locale.ROOT)).quoted(),
                  event,
                  table.quoted(),
                  MySqlException.LOCK_WAIT_TIMEOUT));
    }
  }

  /**
   * Adds the creation of a trigger to the batch. It will fire after those that the table has by
   * then. The session only converts text.
   */
  public static void create(
      StatementBatch batch, TargetSession session, TriggerDefinition definition, TableName table) {
    create(batch, session, definition, definition.trigger().name(), table);
  }

  public static void drop(StatementBatch batch, TableName table, String name) {
    batch.add(table, "DROP TRIGGER " + new TableName(table.schema(), name).quoted());
  }

  /** Returns the names of the table's triggers that start with the prefix. */
  public static List<String> names(TargetSession session, TableName table, String prefix) {
    return StoredPrograms.allTriggers(session, table).stream()
        .map(Trigger::name)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  /**
   * Creates and drops each trigger on a table that nobody writes. A swap cannot go back once it has
   * dropped a trigger, so a missing right or column must show before.
   *
   * @param mark the start of the name that each has meanwhile
   */
  public static void rehearse(
      TargetSession session, List<TriggerDefinition> triggers, TableName table, String mark) {
    for (TriggerDefinition definition : triggers) {
      StatementBatch batch = new StatementBatch();
      create(batch, session, definition, mark + "_trial", table);
      drop(batch, table, mark + "_trial");
      try {
        batch.run(session);
      } catch (MySqlException e) {
        if (e.isTransient() || e.isReadOnly()) {
          throw e;
        }
        String cause = "its trigger " + definition.trigger().name() + " cannot be created again";
        if (e.isAccessDenied()) {
          ServerChecks.requireDefiners(session, "Cannot copy the table, as " + cause);
        }
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_TABLE,
            "Cannot copy the table, as %s: %s. Correct or drop the trigger first"
                .formatted(cause, e.getMessage()),
            e);
      }
    }
  }

  private static void create(
      StatementBatch batch,
      TargetSession session,
      TriggerDefinition definition,
      String name,
      TableName table) {
    String definer = definition.definer();
    int at = definer.lastIndexOf('@');
    String header =
        "CREATE DEFINER=%s@%s TRIGGER %s %s %s ON %s FOR EACH ROW"
            .formatted(
                Quote.identifier(definer.substring(0, at)),
                Quote.identifier(definer.substring(at + 1)),
                Quote.identifier(name),
                definition.trigger().timing(),
                definition.trigger().event(),
                Quote.identifier(table.name()));
    batch
        .use(table.schema())
        .add(
            "SET sql_mode = %s, character_set_client = %s, collation_connection = %s"
                .formatted(
                    Quote.text(definition.sqlMode()),
                    Quote.text(definition.characterSet()),
                    Quote.text(definition.collation())))
        // In the middle of a packet, MySQL would store the semicolon as part of the body.
        .addLast(
            Bytes.concat(
                encode(session, header, definition.characterSet()),
                HexFormat.of().parseHex(definition.bodyInHex())))
        .restoreSettings();
  }

  private static byte[] encode(TargetSession session, String text, String characterSet) {
    if (CharMatcher.ascii().matchesAllOf(text)) {
      return text.getBytes(UTF_8);
    }
    String query =
        "SELECT HEX(CONVERT(%s USING %s))"
            .formatted(Quote.text(text), Quote.identifier(characterSet));
    return HexFormat.of().parseHex(session.one(query).text(0));
  }
}
