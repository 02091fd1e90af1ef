package dev.alterflow.activities.jobs.rights;

import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.ClientStatement;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.DefinerClause;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.Token;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a gateway client's account may run a statement. Its job will run with Alterflow's
 * own rights, so this must refuse all that MySQL would refuse the client, and it refuses in doubt.
 */
public final class ClientRights {
  private static final int OPTIMIZE_LOCAL_TABLE_SINCE = 80300;

  private final TargetSet targets;

  public ClientRights(TargetSet targets) {
    this.targets = targets;
  }

  /**
   * Returns the statement to submit, which names the definer if it takes one. It must be submitted
   * with this database and the session's sql_mode. The session is left as it was, except for its
   * warnings.
   *
   * @param sql one schema change or batched statement
   * @throws SQLException with the error that MySQL would give the client
   * @throws AlterflowException if no job can run the statement, or if the target is away
   */
  public String authorize(
      ClientSession session, String target, @Nullable String database, String sql)
      throws SQLException {
    Lookup lookup = new Lookup(targets, target);
    try (Client client = Client.open(session)) {
      Statement statement = read(client, database, sql);
      client.requireWritable();
      requireForLocalOptimize(client, sql);
      TableRights tables = new TableRights(client, lookup, statement);
      ProgramRights programs = new ProgramRights(client, lookup, statement);
      Optional<Account> definer = Optional.empty();
      switch (statement.type()) {
        case CREATE_DATABASE -> tables.schema("CREATE");
        case ALTER_DATABASE -> tables.schema("ALTER");
        case DROP_DATABASE -> tables.schema("DROP");
        case CREATE_TABLE -> tables.create();
        case ALTER_TABLE -> tables.alter();
        case RENAME_TABLE -> tables.rename();
        case DROP_TABLE, TRUNCATE_TABLE -> tables.onEach("DROP");
        case ANALYZE_TABLE -> tables.onEach("SELECT", "INSERT");
        case CREATE_INDEX, DROP_INDEX -> tables.onEach("INDEX");
        case BATCHED_DATA -> tables.batched();
        case CREATE_VIEW, ALTER_VIEW -> definer = Optional.of(programs.defineView());
        case DROP_VIEW -> programs.dropViews();
        case CREATE_TRIGGER -> definer = Optional.of(programs.createTrigger());
        case DROP_TRIGGER -> programs.dropTrigger();
        case CREATE_PROCEDURE, CREATE_FUNCTION -> definer = Optional.of(programs.createRoutine());
        case ALTER_PROCEDURE, ALTER_FUNCTION, DROP_PROCEDURE, DROP_FUNCTION ->
            programs.changeRoutine();
        case CREATE_EVENT, ALTER_EVENT -> definer = Optional.of(programs.defineEvent());
        case DROP_EVENT -> programs.dropEvent();
        default -> throw Denied.unsure("it is neither a schema change nor a batched statement");
      }
      return definer
          .map(account -> DefinerClause.of(sql, client.dialect()).orElseThrow().with(account))
          .orElse(sql);
    }
  }

  /** Whether the account may see and control jobs there: it needs ALTER on the whole database. */
  public boolean mayChange(ClientSession session, String database) throws SQLException {
    try (Client client = Client.open(session)) {
      return client.grants().has("ALTER", database);
    }
  }

  /** Whether the account may be told the keys of the table's rows: it needs SELECT on all of it. */
  public boolean mayRead(ClientSession session, ObjectName table) throws SQLException {
    try (Client client = Client.open(session)) {
      return client.grants().has("SELECT", table);
    }
  }

  /** Reads the text as its submission will, so that what is checked is what will run. */
  private static Statement read(Client client, @Nullable String database, String sql) {
    Dialect dialect = client.dialect();
    Token verb = new Cursor(sql, dialect).next();
    // OPTIMIZE runs as ALTER TABLE, but takes the privileges of ANALYZE.
    String text =
        verb.is("OPTIMIZE")
            ? sql.substring(0, verb.start()) + "ANALYZE" + sql.substring(verb.end())
            : sql;
    SessionSettings settings =
        new SessionSettings(client.sqlMode(), SessionSettings.UTC, true, null, null);
    return ClientStatement.read(text, database, settings, dialect.serverVersion()).get(0);
  }

  private static void requireForLocalOptimize(Client client, String sql) throws SQLException {
    Cursor cursor = new Cursor(sql, client.dialect());
    if (cursor.accept("OPTIMIZE")
        && cursor.acceptAny("LOCAL", "NO_WRITE_TO_BINLOG")
        && client.dialect().serverVersion() >= OPTIMIZE_LOCAL_TABLE_SINCE
        && !client.grants().hasGlobal("OPTIMIZE_LOCAL_TABLE")) {
      throw Denied.global("OPTIMIZE_LOCAL_TABLE");
    }
  }
}
