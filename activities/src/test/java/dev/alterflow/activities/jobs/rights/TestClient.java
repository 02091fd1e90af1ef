package dev.alterflow.activities.jobs.rights;

import dev.alterflow.activities.testing.MySqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A connection as an application's account, whose default database is shop. */
final class TestClient implements ClientSession, AutoCloseable {
  private final Connection connection;

  TestClient(MySqlServer server, String user) throws SQLException {
    connection =
        DriverManager.getConnection(server.login().url() + "shop?sslMode=DISABLED", user, "");
  }

  @Override
  public List<List<String>> query(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
