package dev.alterflow.activities.jobs.rights;

import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.DefinerClause;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.Token;
import java.sql.SQLException;
import java.util.List;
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
      Statement statement = read(client, lookup, database, sql);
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

  /**
   * The text will be submitted as a script, in which delimiters and some comments have a meaning
   * that MySQL does not give them. So it must read as the same one statement in both ways.
   */
  private static Statement read(Client client, Lookup lookup, @Nullable String database, String sql)
      throws SQLException {
    Dialect dialect = client.dialect();
    Token verb = new Cursor(sql, dialect).next();
    // OPTIMIZE runs as ALTER TABLE, but takes the privileges of ANALYZE.
    String text =
        verb.is("OPTIMIZE")
            ? sql.substring(0, verb.start()) + "ANALYZE" + sql.substring(verb.end())
            : sql;
    SessionSettings settings =
        new SessionSettings(client.sqlMode(), SessionSettings.UTC, true, null, null);
    List<Statement> statements =
        Script.read(text, database, settings, dialect.serverVersion(), lookup);
    if (statements.size() != 1
        || !hasSameTokens(statements.get(0).cursor(), new Cursor(text, dialect))) {
      throw Denied.unsure(
          "it does not read as one statement. Remove delimiters and the markers of migration tools");
    }
    return statements.get(0);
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

  private static boolean hasSameTokens(Cursor read, Cursor sent) {
    while (!read.atEnd()) {
      if (!withoutLineEnds(read.next()).equals(withoutLineEnds(sent.next()))) {
        return false;
      }
    }
    sent.accept(";");
    return sent.atEnd();
  }

  /** A script's CRLF is read as LF, even in a string. */
  private static String withoutLineEnds(Token token) {
    return token.kind() == Token.Kind.STRING
        ? CharMatcher.anyOf("\r\n").removeFrom(token.text())
        : token.text();
  }
}
