package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.execute;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.server.gateway.protocol.PacketChannel;
import dev.alterflow.server.gateway.protocol.Protocol;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is no schema change passes through as on MySQL. */
class RelayTest {
  private static final TestGateway GATEWAY = new TestGateway();

  @AfterAll
  static void stop() {
    GATEWAY.close();
  }

  @Test
  void relaysPreparedStatementsCursorsAndProcedures() throws SQLException {
    GATEWAY.asRoot("CREATE PROCEDURE twice() BEGIN SELECT 1; SELECT 2; END");
    try (Connection client = GATEWAY.connect("useServerPrepStmts=true&useCursorFetch=true");
        PreparedStatement query =
            client.prepareStatement("SELECT n, ? FROM util.seq WHERE n <= ? ORDER BY n");
        Statement call = client.createStatement()) {
      query.setCharacterStream(1, new java.io.StringReader("long"));
      query.setInt(2, 2);
      assertThat(rows(query.executeQuery())).containsExactly("1 long", "2 long");
      query.setString(1, null);
      query.setInt(2, 1000);
      query.setFetchSize(300);
      assertThat(rows(query.executeQuery())).hasSize(1000).endsWith("1000 null");

      assertThat(rows(call.executeQuery("CALL twice()"))).containsExactly("1");
      assertThat(call.getMoreResults()).isTrue();
      assertThat(rows(call.getResultSet())).containsExactly("2");
      assertError(
          1242,
          () -> rows(client, "SELECT (SELECT n FROM util.seq WHERE n < s.n) FROM util.seq s"));
      assertThat(client.isValid(0)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void relaysPacketsOver16MiB(boolean multiStatements) throws SQLException {
    try (Connection client =
        GATEWAY.connect(
            "sslMode=DISABLED&allowPublicKeyRetrieval=true&allowMultiQueries=" + multiStatements)) {
      // The query fills one frame exactly, so an empty one follows. The row takes two.
      int length = PacketChannel.MAX_FRAME - "?SELECT CONCAT('', 'x', SPACE(99)) v".length();
      String value = "a".repeat(length);
      assertThat(rows(client, "SELECT CONCAT('" + value + "', 'x', SPACE(99)) v").get(0).length())
          .isEqualTo(length + 100);
      assertThat(rows(client, "SELECT LENGTH('" + value + ";drop" + "b".repeat(95) + "') v"))
          .containsExactly(String.valueOf(length + 100));
    }
  }

  @Test
  void findsAChangeAfterAStreamedStatement() throws SQLException {
    try (Connection client =
        GATEWAY.connect("sslMode=DISABLED&allowPublicKeyRetrieval=true&allowMultiQueries=true")) {
      String value = "\\'; DROP TABLE t; -- ".repeat(1 << 20) + "x".repeat(15 << 20);
      execute(
          client,
          "/* ; */ SET @long = LENGTH('"
              + value
              + "'); CREATE TABLE streamed (id INT PRIMARY KEY); SET @after = 1;");
      assertThat(rows(client, "SELECT @long, @after")).containsExactly((35 << 20) + " 1");
    }
    assertThat(GATEWAY.jobs()).anyMatch(job -> job.sql().contains("streamed"));
  }

  @Test
  void leavesWarningsCountsAndVariablesAlone() throws SQLException {
    try (Connection client = GATEWAY.connect("allowMultiQueries=true");
        Statement statement = client.createStatement()) {
      execute(
          client, "CREATE TEMPORARY TABLE counted (n INT)", "INSERT INTO counted VALUES (1), (2)");
      assertThat(rows(client, "/* looked at closely */ SELECT ROW_COUNT()")).containsExactly("2");
      statement.execute("DO 1 / 0; /* split */ SHOW WARNINGS");
      assertThat(statement.getMoreResults()).isTrue();
      assertThat(rows(statement.getResultSet())).containsExactly("Warning 1365 Division by 0");

      execute(
          client,
          "SET NAMES latin1 COLLATE latin1_bin, sql_select_limit = 1, @kept = 5",
          "DO LAST_INSERT_ID(7)");
      String settings =
          "SELECT @@character_set_client, @@collation_connection, @@character_set_results, @kept, LAST_INSERT_ID()";
      List<String> before = rows(client, settings);
      execute(client, "CREATE TABLE undisturbed (id INT PRIMARY KEY)");
      assertThat(rows(client, "SELECT ROW_COUNT(), @@warning_count")).containsExactly("0 0");
      assertThat(rows(client, settings)).isEqualTo(before);
    }
  }

  @Test
  void relaysLocalFiles() throws SQLException {
    GATEWAY.asRoot("SET GLOBAL local_infile = ON");
    try (Connection client = GATEWAY.connect("allowLoadLocalInfile=true");
        Statement load = client.createStatement()) {
      execute(client, "CREATE TEMPORARY TABLE loaded (n INT)");
      load.unwrap(com.mysql.cj.jdbc.JdbcStatement.class)
          .setLocalInfileInputStream(
              new java.io.ByteArrayInputStream(new byte[] {'4', '\n', '5', '\n'}));
      assertThat(load.executeUpdate("LOAD DATA LOCAL INFILE 'stream' INTO TABLE loaded"))
          .isEqualTo(2);
    } finally {
      GATEWAY.asRoot("SET GLOBAL local_infile = DEFAULT");
    }
  }

  @Test
  void relaysTheCommandsOfASession() throws Exception {
    try (Connection client =
        GATEWAY.connect("sslMode=DISABLED&allowPublicKeyRetrieval=true&allowMultiQueries=true")) {
      RawClient raw = new RawClient(client);
      raw.command(Protocol.COM_INIT_DB, "util");
      assertThat(raw.query(1, "SELECT DATABASE()")).isEqualTo("util");
      raw.allowMultiStatements(false);
      raw.command(Protocol.COM_RESET_CONNECTION, "");
      assertError(1064, () -> raw.query(1, "DO 1; DROP TABLE nothing"));
      raw.allowMultiStatements(true);
      assertThat(raw.query(2, "SET @a = 1; SELECT @a")).isEqualTo("1");
      raw.command(Protocol.COM_RESET_CONNECTION, "");
      assertThat(raw.query(2, "DO 1; SELECT @a")).isNull();
      assertError(1047, () -> raw.command(0x12, "a request for the binary log"));
    }
  }
}
