package dev.alterflow.activities.jobs.rights;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A gateway client's own connection to the target, signed in as the client's account. */
public interface ClientSession {
  /**
   * Runs one statement and returns its rows, or none if it has no result. The text is sent and read
   * as UTF-8; {@link ClientRights} sees to the session's character sets.
   *
   * @throws SQLException with MySQL's error number, SQLSTATE and message
   */
  List<List<@Nullable String>> query(String sql) throws SQLException;
}
