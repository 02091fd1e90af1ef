package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_INVALID_CHARACTER_STRING;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_LOCK_OR_ACTIVE_TRANSACTION;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SYNTAX_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_TOO_LONG_IDENT;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_WRONG_COLUMN_NAME;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_WRONG_DB_NAME;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_WRONG_TABLE_NAME;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.sql.ClientText;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Set;

/**
 * Asks about a client's session, on its own connection. Each question replaces the session's
 * warnings and ROW_COUNT(), so it is asked only ahead of a statement that replaces them anyway.
 */
record SessionProbe(Client client) implements ClientText.Session {

  /** What MySQL finds while it parses: bad syntax, bad names, and a name without a database. */
  private static final Set<Integer> PARSE_ERRORS =
      Set.of(
          MySqlException.SYNTAX_ERROR,
          MySqlException.QUERY_INTERRUPTED,
          ER_NO_DB_ERROR,
          ER_TOO_LONG_IDENT,
          ER_WRONG_DB_NAME,
          ER_WRONG_TABLE_NAME,
          ER_SYNTAX_ERROR,
          ER_WRONG_COLUMN_NAME,
          ER_INVALID_CHARACTER_STRING);

  @Override
  public ClientText.Reading reading() throws SQLException {
    SessionState state = SessionState.read(client.target());
    return new ClientText.Reading(state.sqlMode(), state.characterSet());
  }

  @Override
  public boolean parses(byte[] statement) throws SQLException {
    try {
      requireParses(statement);
      return true;
    } catch (ErrorPacket e) {
      if (e.getErrorCode() != MySqlException.SYNTAX_ERROR) {
        throw e;
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails with MySQL's own error if it cannot parse the statement. */
  void requireParses(byte[] statement) throws IOException, ErrorPacket {
    try {
      client.target().requirePreparable(statement);
    } catch (ErrorPacket e) {
      if (PARSE_ERRORS.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  /**
   * No variable tells this, and many statements end a LOCK TABLES. But HANDLER is refused under it,
   * before MySQL looks at any name or privilege.
   */
  boolean holdsTableLocks() throws SQLException {
    try {
      client.target().query("HANDLER _alterflow_no_such_handler CLOSE");
      return false;
    } catch (ErrorPacket e) {
      requireNotInterrupted(e);
      return e.getErrorCode() == ER_LOCK_OR_ACTIVE_TRANSACTION;
    }
  }

  /** The session must read UTF-8. A temporary table takes no privilege, so an error means no. */
  boolean isTemporary(ObjectName table) throws SQLException {
    try {
      String definition =
          client.target().query("SHOW CREATE TABLE " + table.asTable().quoted()).get(0).get(1);
      return definition != null && definition.startsWith("CREATE TEMPORARY");
    } catch (ErrorPacket e) {
      requireNotInterrupted(e);
      return false;
    }
  }

  /** The session must read UTF-8. */
  boolean isMissing(ObjectName table) throws SQLException {
    try {
      client.target().query("SHOW CREATE TABLE " + table.asTable().quoted());
      return false;
    } catch (ErrorPacket e) {
      requireNotInterrupted(e);
      return e.getErrorCode() == MySqlException.NO_SUCH_TABLE
          || e.getErrorCode() == MySqlException.UNKNOWN_DATABASE;
    }
  }

  /** Commits as a schema change does, whatever the session's completion_type. */
  void commit() throws SQLException {
    client.target().query("COMMIT AND NO CHAIN NO RELEASE");
  }

  private static void requireNotInterrupted(ErrorPacket error) throws ErrorPacket {
    if (error.getErrorCode() == MySqlException.QUERY_INTERRUPTED) {
      throw error;
    }
  }
}
