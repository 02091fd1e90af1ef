package dev.alterflow.activities.jobs.rights;

import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Definers;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.DefinerClause;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.activities.mysql.sql.Token;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The privileges that MySQL asks for statements on views, triggers, routines and events. A method
 * that returns an account returns the definer that the statement must name.
 */
record ProgramRights(Client client, Lookup lookup, Statement statement) {
  private static final int SET_ANY_DEFINER_SINCE = 80200;

  Account defineView() throws SQLException {
    boolean alters = statement.type() == StatementType.ALTER_VIEW;
    boolean replaces = alters || statement.cursor().at("CREATE", "OR", "REPLACE");
    String query = viewQuery();
    // PREPARE does not take ALTER VIEW, which asks for the same as a replacement.
    client.prepare(
        "CREATE %sVIEW %s AS %s"
            .formatted(replaces ? "OR REPLACE " : "", subject().asTable().quoted(), query));
    // MySQL compares the privileges on the view's columns only when it really creates the view.
    client.prepare(query);
    // ALTER VIEW keeps the view's definer, unless it names one.
    return definer(presentDefiner(subject()).filter(account -> alters).orElse(client.account()));
  }

  void dropViews() throws SQLException {
    for (ObjectName view : statement.changes()) {
      client.requireOnTable(view, "DROP");
    }
    for (ObjectName view : statement.changes()) {
      requireMayChange(view);
    }
  }

  Account createTrigger() throws SQLException {
    requireTrusted();
    client.requireOnTable(statement.changes().get(1), "TRIGGER");
    return definer(client.account());
  }

  void dropTrigger() throws SQLException {
    Optional<TableName> table =
        lookup.read(session -> StoredPrograms.tableOfTrigger(session, subject()));
    if (table.isPresent()) {
      client.requireOnTable(ObjectName.of(table.get()), "TRIGGER");
    } else if (statement.ifExists()) {
      // By the time of the job, any table of the schema may have a trigger of that name.
      client.requireOnSchema(subject().schema(), "TRIGGER");
    } else {
      throw Denied.noSuchTrigger();
    }
  }

  Account createRoutine() throws SQLException {
    client.requireOnSchema(subject().schema(), "CREATE ROUTINE");
    Account definer = definer(client.account());
    if (statement.type() == StatementType.CREATE_FUNCTION) {
      requireTrusted();
    }
    if (statement.cursor().skipPast("LANGUAGE", "JAVASCRIPT")) {
      requireNoLibrary();
    }
    return definer;
  }

  void changeRoutine() throws SQLException {
    // DROP FUNCTION takes an unqualified name for that of a loadable function first.
    if (statement.type() == StatementType.DROP_FUNCTION
        && statement.database() != null
        && lookup.read(session -> Definers.isLoadableFunction(session, subject().name()))) {
      client.requireOnSchema("mysql", "DELETE");
    }
    if (!client.grants().has("ALTER ROUTINE", subject())) {
      throw Denied.routine(client.account(), subject());
    }
    requireNoLibrary();
    requireMayChange(subject());
  }

  Account defineEvent() throws SQLException {
    Account definer = definer(client.account());
    for (ObjectName event : statement.changes()) {
      client.requireOnSchema(event.schema(), "EVENT");
    }
    requirePlainSchedule();
    if (statement.type() == StatementType.ALTER_EVENT) {
      requireMayChange(subject());
    }
    return definer;
  }

  void dropEvent() throws SQLException {
    client.requireOnSchema(subject().schema(), "EVENT");
    requireMayChange(subject());
  }

  private ObjectName subject() {
    return statement.changes().get(0);
  }

  private Account definer(Account byDefault) throws SQLException {
    Account definer =
        DefinerClause.of(statement.sql(), statement.dialect())
            .orElseThrow()
            .named(client.account())
            .orElse(byDefault);
    if (definer.equals(client.account())) {
      return definer;
    }
    boolean modern = statement.dialect().serverVersion() >= SET_ANY_DEFINER_SINCE;
    String privilege = modern ? "SET_ANY_DEFINER" : "SET_USER_ID";
    if (!client.grants().hasGlobal("SUPER", privilege)) {
      throw Denied.global("SUPER or " + privilege);
    }
    requireMayActFor(definer);
    if (modern && !client.grants().hasGlobal("SUPER", "ALLOW_NONEXISTENT_DEFINER")) {
      Optional<Boolean> exists = lookup.read(session -> Definers.exists(session, definer));
      if (exists.isEmpty()) {
        throw Denied.global(
            "SUPER or ALLOW_NONEXISTENT_DEFINER",
            "Alterflow can tell whether "
                + definer
                + " exists if you grant it SELECT (user, host) on mysql.user");
      }
      if (!exists.get()) {
        throw Denied.global("SUPER or ALLOW_NONEXISTENT_DEFINER");
      }
    }
    return definer;
  }

  private Optional<Account> presentDefiner(ObjectName object) {
    return lookup.read(session -> Definers.of(session, object));
  }

  private void requireMayChange(ObjectName object) throws SQLException {
    Optional<Account> definer = presentDefiner(object);
    if (definer.isPresent()) {
      requireMayActFor(definer.get());
    }
  }

  /** Only an account with SYSTEM_USER may make or change the objects of one that has it. */
  private void requireMayActFor(Account definer) throws SQLException {
    if (definer.equals(client.account()) || client.grants().hasGlobal("SYSTEM_USER")) {
      return;
    }
    Optional<Boolean> system = lookup.read(session -> Definers.isSystemAccount(session, definer));
    if (system.isEmpty()) {
      throw Denied.global(
          "SYSTEM_USER",
          "Alterflow can tell whether the definer "
              + definer
              + " is an ordinary account if you grant it SELECT on mysql.global_grants and mysql.role_edges");
    }
    if (system.get()) {
      throw Denied.global("SYSTEM_USER");
    }
  }

  private void requireTrusted() throws SQLException {
    if (client.distrustsCreators() && !client.grants().hasGlobal("SUPER")) {
      throw Denied.untrustedCreator();
    }
  }

  private void requireNoLibrary() throws SQLException {
    if (statement.cursor().skipPast("USING", "(")) {
      throw Denied.unsure(
          "it cannot check your privileges on libraries. Run it on MySQL's own port");
    }
  }

  /** The job's connection works out an event's times, and an error would quote their values. */
  private void requirePlainSchedule() throws SQLException {
    Cursor cursor = statement.cursor();
    cursor.skipPast("ON", "SCHEDULE");
    while (!cursor.atEnd() && !cursor.atEventBody()) {
      Token token = cursor.next();
      boolean call = token.isName() && cursor.at("(");
      if (token.kind() == Token.Kind.VARIABLE
          || (call
              && (token.unquoted().equalsIgnoreCase("LOAD_FILE")
                  || !CharMatcher.ascii().matchesAllOf(token.text())
                  || lookup.read(
                      session -> Definers.isLoadableFunction(session, token.unquoted()))))) {
        throw Denied.unsure(
            "the schedule uses "
                + token.text()
                + ", which Alterflow's connection would evaluate. Write its value");
      }
    }
  }

  /** Returns the view's query. Comments are left out, as half of one would not parse. */
  private String viewQuery() {
    Cursor cursor = statement.cursor();
    StringBuilder text = new StringBuilder();
    cursor.skipPast("AS");

    while (!cursor.atEnd()
        && !cursor.at("WITH", "CHECK")
        && !cursor.at("WITH", "CASCADED", "CHECK")
        && !cursor.at("WITH", "LOCAL", "CHECK")) {
      cursor.copyTo(text);
    }
    return text.toString();
  }
}
