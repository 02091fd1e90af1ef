package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.change.shadow.TriggerDdl;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Check;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Knows what would keep a copy's swap from moving the table's foreign keys, children and triggers.
 */
final class SwapRules {
  /**
   * RENAME TABLE puts the new name of a table in front of the ends of such constraint names, and a
   * working table's name leaves no room for an end this long.
   */
  private static final String LONG_GENERATED_NAME = "_(ibfk|chk)_.{25,}";

  private final Sandbox sandbox;
  private final TargetSession session;
  private final TableDefinition before;
  private final TableDefinition after;
  private final TableName table;
  private final Attachments attachments;

  /** The sandbox is past the trial. */
  SwapRules(Sandbox sandbox, TableDefinition before, TableDefinition after) {
    this.sandbox = sandbox;
    this.before = before;
    this.after = after;
    session = sandbox.session();
    table = after.name();
    attachments = sandbox.attachments(table);
  }

  /** Returns why the swap could not be exact, if it could not. */
  Optional<String> obstacle() {
    return ofOwnKeys().or(() -> ofMoving(!attachments.none()));
  }

  /**
   * Returns why a DROP TABLE or TRUNCATE could not take the keys and triggers off the table and put
   * them back, if so.
   */
  Optional<String> obstacleToSettingAside(boolean truncates) {
    return (truncates ? ofOwnKeys() : Optional.<String>empty()).or(() -> ofMoving(true));
  }

  /**
   * @param renamesChecks whether a table that has the CHECKs gets a working table's name
   */
  private Optional<String> ofMoving(boolean renamesChecks) {
    return ofNames(renamesChecks).or(this::ofTriggers).or(this::ofAddingKeysAgain);
  }

  /** Refuses unless the account may do all that the swap will. */
  void requireRights(Target target) {
    ServerChecks.requireForSwap(target, session, before, after, attachments);
    TriggerDdl.rehearse(
        session, attachments.triggers(), sandbox.schemas().of(table), sandbox.schemas().mark());
  }

  private Optional<String> ofOwnKeys() {
    List<ForeignKey> keys = after.foreignKeys();

    for (ForeignKey key : keys) {
      if (!sandbox.exists(key.parent())) {
        return Optional.of(
            "its foreign key %s refers to %s, which does not exist"
                .formatted(key.name(), key.parent()));
      }
    }
    return Optional.empty();
  }

  private Optional<String> ofNames(boolean renamesChecks) {

    return Stream.concat(
            before.foreignKeys().stream().map(ForeignKey::name),
            renamesChecks ? after.checks().stream().map(Check::name) : Stream.empty())
        .filter(
            name ->
                name.matches("(?is)" + Pattern.quote(before.name().name()) + LONG_GENERATED_NAME))
        .findFirst()
        .map(
            name ->
                "the name of its constraint " + name + " would grow too long on a working table");
  }

  private Optional<String> ofTriggers() {
    String schema = before.name().schema();
    if (!sandbox.triggers(table).isEmpty()
        && !sandbox.schemas().fold(schema).equals(sandbox.schemas().fold(table.schema()))) {
      return Optional.of("MySQL moves no table with triggers to another schema");
    }
    Optional<String> collation = Schemas.defaults(session, schema).map(Schemas.Defaults::collation);
    return attachments.triggers().stream()
        .filter(old -> !collation.equals(Optional.of(old.databaseCollation())))
        .filter(TriggerDefinition::declaresVariables)
        .findFirst()
        .map(
            old ->
                "the variables of its trigger %s have the schema's former collation %s, which they would lose. Create the trigger again first"
                    .formatted(old.trigger().name(), old.databaseCollation()));
  }

  /** MySQL keeps some keys that it would not create, such as one between two collations. */
  private Optional<String> ofAddingKeysAgain() {
    List<TableName> tables = new ArrayList<>(List.of(table));
    tables.addAll(attachments.childTables());
    for (TableName child : tables) {
      try {
        if (!survivesAddingKeysAgain(child)) {
          return Optional.of(
              "adding the foreign keys of " + child + " again would change that table");
        }
      } catch (MySqlException e) {
        if (e.isTransient() || e.isReadOnly()) {
          throw e;
        }
        return Optional.of(
            "the swap adds the foreign keys of %s again, which MySQL refuses (%s). Drop the key first"
                .formatted(child, sandbox.schemas().inUsersTerms(e.getMessage())));
      }
    }
    return Optional.empty();
  }

  private boolean survivesAddingKeysAgain(TableName child) {
    TableName clone = sandbox.schemas().of(child);
    TableDefinition before = Catalog.table(session, clone).orElseThrow();
    List<ForeignKey> keys =
        before.foreignKeys().stream()
            .filter(
                key ->
                    child.equals(table)
                        || attachments
                            .children()
                            .contains(new ForeignKeyLink(key.name(), child, table)))
            .toList();
    if (keys.isEmpty()) {
      return true;
    }
    // The clone keeps its own keys if MySQL refuses, as the planning may go on with it.
    List<ForeignKey> twins = new ArrayList<>();
    for (ForeignKey key : keys) {
      String name = ForeignKeyDdl.temporaryName(key.name(), sandbox.schemas().mark(), twins.size());
      twins.add(ForeignKeyDdl.named(key, name));
    }
    StatementBatch batch = new StatementBatch();
    ForeignKeyDdl.replace(batch, before, keys.stream().map(ForeignKey::name).toList(), twins);
    ForeignKeyDdl.replace(batch, before, twins.stream().map(ForeignKey::name).toList(), keys);
    batch.run(session);
    return Catalog.withoutAutoIncrement(Catalog.showCreate(session, clone)).equals(before.text());
  }
}
