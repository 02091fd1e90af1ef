package dev.alterflow.activities.jobs.rights;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Definers;
import dev.alterflow.activities.mysql.catalog.Encryption;
import dev.alterflow.activities.mysql.catalog.NamedObjects;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The privileges that MySQL asks for statements on schemas, tables and rows. */
record TableRights(Client client, Lookup lookup, Statement statement) {
  /** From MySQL 9.6 on, a component provides these. They ask for no privilege. */
  private static final Set<String> HASH_FUNCTIONS = Set.of("md5", "sha", "sha1");

  /** Their values depend on the account of the connection. */
  private static final Set<String> ACCOUNT_FUNCTIONS =
      Set.of("USER", "SESSION_USER", "SYSTEM_USER", "CURRENT_ROLE", "ROLES_GRAPHML");

  void schema(String privilege) throws SQLException {
    client.requireOnSchema(subject().schema(), privilege);
    if (client.mustKeepDefaultEncryption() && setsEncryptionOtherThan(client.encryptsByDefault())) {
      throw Denied.schemaEncryption();
    }
  }

  void onEach(String... privileges) throws SQLException {
    for (ObjectName table : statement.changes()) {
      client.requireOnTable(table, privileges);
    }
  }

  void create() throws SQLException {
    requireForDirectories();
    client.prepare(statement.sql());
    // PREPARE asks for no privilege if a temporary table has the name.
    onEach("CREATE");
    for (ObjectName source : statement.reads()) {
      client.requireNotTemporary(source);
      requireDefaultEncryption(source.asTable(), subject().schema());
    }
    requireForDefinition(subject().schema());
  }

  void alter() throws SQLException {
    requireForDirectories();
    Alteration alteration = requireNonNull(statement.alteration());
    switch (requireNonNullElse(alteration.command(), "")) {
      case "TRUNCATE PARTITION" -> onEach("DROP");
      case "DROP PARTITION" -> onEach("DROP", "ALTER");
      case "EXCHANGE PARTITION" -> onEach("INSERT", "CREATE", "DROP", "ALTER");
      case "CHECK PARTITION" -> onEach("SELECT");
      case "ANALYZE PARTITION", "OPTIMIZE PARTITION", "REPAIR PARTITION" ->
          onEach("SELECT", "INSERT");
      default -> {
        if (renames()) {
          requireForRename(alteration.table(), alteration.result());
        } else {
          onEach("ALTER");
        }
      }
    }
    for (ObjectName merged : statement.reads()) {
      client.requireOnTable(merged, "SELECT", "UPDATE", "DELETE");
    }
    requireForDefinition(alteration.result().schema());
  }

  void rename() throws SQLException {
    for (Statement.Rename rename : statement.renames()) {
      requireForRename(rename.from(), rename.to());
    }
  }

  /** MySQL judges the statement itself. What is left is where a job's run would differ. */
  void batched() throws SQLException {
    client.prepare(statement.sql());
    NamedObjects named = new NamedObjects(statement);
    for (ObjectName used :
        ImmutableSet.copyOf(
            Iterables.concat(statement.changes(), statement.reads(), lookup.read(named::tables)))) {
      if (used.kind() == ObjectName.Kind.TABLE) {
        client.requireNotTemporary(used);
      }
    }
    if (statement.cursor().skipPast("CURRENT_USER")
        || named.calls().stream().map(Ascii::toUpperCase).anyMatch(ACCOUNT_FUNCTIONS::contains)) {
      throw Denied.unsure(
          "USER() and the like would give Alterflow's account in place of yours. Write the value");
    }
    for (String function : named.calls()) {
      if (!HASH_FUNCTIONS.contains(Ascii.toLowerCase(function))
          && lookup.read(session -> Definers.isLoadableFunction(session, function))) {
        throw Denied.unsure(
            "the loadable function "
                + function
                + " would run with Alterflow's rights. Leave the hint BATCHED out");
      }
    }
    Optional<String> reason = lookup.read(named::withInvokersRights);
    if (reason.isPresent()) {
      throw Denied.unsure(reason.get() + ". Leave the hint BATCHED out");
    }
  }

  private ObjectName subject() {
    return statement.changes().get(0);
  }

  /** Unlike {@link Alteration#renamedTo}, this also finds a rename to the table's own name. */
  private boolean renames() {
    Cursor cursor = statement.cursor();
    while (cursor.skipPast("RENAME")) {
      if (!cursor.acceptAny("COLUMN", "INDEX", "KEY")) {
        return true;
      }
    }
    return false;
  }

  private void requireForRename(TableName from, TableName to) throws SQLException {
    client.requireOnTable(ObjectName.of(from), "DROP", "ALTER");
    client.requireOnTable(ObjectName.of(to), "INSERT", "CREATE");
    if (!from.schema().equals(to.schema())) {
      // An earlier rename of the statement may have brought any of its tables to that name.
      for (ObjectName table : statement.changes()) {
        requireDefaultEncryption(table.asTable(), to.schema());
      }
    }
  }

  private void requireForDefinition(String schema) throws SQLException {
    for (TableName parent : statement.parents()) {
      client.requireOnTable(ObjectName.of(parent), "REFERENCES");
    }

    if (client.mustKeepDefaultEncryption()
        && setsEncryptionOtherThan(
            lookup.read(session -> Encryption.isDefaultIn(session, schema)))) {
      throw Denied.tableEncryption();
    }
  }

  private void requireForDirectories() throws SQLException {
    if (values("DIRECTORY").stream().anyMatch(value -> value.kind() == Token.Kind.STRING)
        && !client.grants().hasGlobal("FILE")) {
      throw Denied.file(client.account());
    }
  }

  private void requireDefaultEncryption(TableName table, String newSchema) throws SQLException {
    if (client.mustKeepDefaultEncryption()
        && lookup.read(
            session ->
                Catalog.exists(session, table)
                    && Encryption.covers(session, table)
                        != Encryption.isDefaultIn(session, newSchema))) {
      throw Denied.tableEncryption();
    }
  }

  private boolean setsEncryptionOtherThan(boolean expected) {
    return values("ENCRYPTION").stream()
        .anyMatch(
            value ->
                value.kind() == Token.Kind.STRING
                    && !value.unquoted().equalsIgnoreCase(expected ? "Y" : "N"));
  }

  /** Returns the token after each use of a word, which is its value if the word is an option. */
  private List<Token> values(String option) {
    List<Token> values = new ArrayList<>();
    Cursor cursor = statement.cursor();
    while (cursor.skipPast(option)) {
      cursor.accept("=");
      values.add(cursor.peek());
    }
    return values;
  }
}
