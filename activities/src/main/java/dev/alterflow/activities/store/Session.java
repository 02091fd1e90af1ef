package dev.alterflow.activities.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;

/** One connection to the metadata schema. Store methods take it; its owner decides what commits. */
public final class Session {
  private final Connection connection;
  private final DSLContext sql;
  private final List<Runnable> afterCommit = new ArrayList<>();

  Session(Connection connection, DSLContext sql) {
    this.connection = connection;
    this.sql = sql;
  }

  /** Builds and executes statements on this session. */
  public DSLContext sql() {
    return sql;
  }

  /** Runs the action once the transaction has committed, and never if it does not. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  void begin() throws SQLException {
    execute("BEGIN");
  }

  /** Returns what is to be done now that the transaction is visible. */
  List<Runnable> commit() throws SQLException {
    execute("COMMIT");
    return afterCommit;
  }

  void rollBack() throws SQLException {
    execute("ROLLBACK");
  }

  private void execute(String command) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(command);
    }
  }
}
