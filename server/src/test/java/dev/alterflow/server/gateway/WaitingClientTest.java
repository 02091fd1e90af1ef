package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.execute;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens to a job while its client waits. A manual cut-over keeps it unfinished. */
class WaitingClientTest {
  private static final String HELD = "SET @alterflow_options = '{\"cutOver\": \"manual\"}'";
  private static final String DROP = "DROP TABLE t";

  private final TestGateway gateway = new TestGateway();

  @BeforeEach
  void createTable() {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
  }

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void killQueryCancelsIfMySqlAllowsIt() throws SQLException {
    try (Connection client = gateway.connect("");
        Gateway otherNode = gateway.another();
        Connection owner = TestGateway.connect(otherNode.port(), gateway.user, "");
        Connection reader = TestGateway.connect(gateway.port(), gateway.reader, "")) {
      String kill =
          "KILL QUERY "
              + client.unwrap(com.mysql.cj.jdbc.JdbcConnection.class).getSession().getThreadId();
      CompletableFuture<Integer> answer = send(client, HELD, DROP);
      Job job = awaitReady();
      assertError(1095, () -> execute(reader, kill));

      execute(owner, kill);
      assertThat(answer).succeedsWithin(Stack.TIMEOUT).isEqualTo(1317);
      assertThat(gateway.stack.await(job).state()).isEqualTo(JobState.CANCELLED);
      assertThat(rows(client, "SELECT * FROM t")).containsExactly("1");
    }
  }

  @Test
  void theSameStatementJoinsTheJobOfALostConnection() throws SQLException {
    String lock = "'" + gateway.database + "'";
    try (Gateway otherNode = gateway.another();
        Connection first = TestGateway.connect(otherNode.port(), gateway.user, gateway.database);
        Connection second = gateway.connect("");
        Connection watcher = gateway.connect("")) {
      CompletableFuture<Integer> lost = send(first, "DO GET_LOCK(" + lock + ", 0)", HELD, DROP);
      Job job = awaitReady();
      first.abort(Runnable::run);
      assertThat(lost).succeedsWithin(Stack.TIMEOUT).isNotEqualTo(-1);

      // As a migration tool does, the second client waits for the lock of the first.
      CompletableFuture<Integer> answer =
          send(
              second,
              "DO GET_LOCK(" + lock + ", 180)",
              "SET wait_timeout = 6",
              DROP,
              "SET wait_timeout = DEFAULT");
      String outlasted =
          "SELECT 1 FROM information_schema.processlist WHERE id = IS_USED_LOCK("
              + lock
              + ") AND info LIKE '%waiting\\_for\\_alterflow%' AND time > 6";
      Awaitility.await().atMost(Stack.TIMEOUT).until(() -> !rows(watcher, outlasted).isEmpty());
      gateway.stack.act(job, JobAction.CUT_OVER);
      assertThat(answer).succeedsWithin(Stack.TIMEOUT).isEqualTo(-1);
      assertThat(rows(second, "SELECT IS_USED_LOCK(" + lock + ") = CONNECTION_ID()"))
          .containsExactly("1");
      assertThat(gateway.jobs()).extracting(Job::state).containsExactly(JobState.DONE);
    }
  }

  @Test
  void adminStatementsReachOnlyTheAccountsOwnDatabases() throws SQLException {
    try (Connection client = gateway.connect("");
        Connection owner = TestGateway.connect(gateway.port(), gateway.user, "");
        Connection reader = TestGateway.connect(gateway.port(), gateway.reader, "")) {
      CompletableFuture<Integer> answer = send(client, HELD, DROP);
      Job job = awaitReady();
      assertThat(rows(owner, "ADMIN SHOW DDL JOBS 0"))
          .singleElement()
          .asString()
          .startsWith(job.id() + " " + gateway.database + " t drop_table ")
          .contains(" ready ");
      assertThat(rows(reader, "admin show ddl jobs")).isEmpty();
      assertError(1227, () -> execute(reader, "ADMIN CANCEL DDL JOBS " + job.id()));
      assertError(1064, () -> execute(owner, "ADMIN CANCEL DDL JOBS"));

      assertThat(control(owner, "PAUSE", job)).isEqualTo("successful");
      gateway.stack.await(job, JobState.PAUSED);
      assertThat(control(owner, "RESUME", job)).isEqualTo("successful");
      assertThat(control(owner, "CANCEL", job)).isEqualTo("successful");
      assertThat(answer).succeedsWithin(Stack.TIMEOUT).isEqualTo(1317);
      assertThat(control(owner, "CANCEL", job)).startsWith("error: Cannot cancel");
      assertThat(rows(owner, "ADMIN SHOW DDL JOBS"))
          .singleElement()
          .asString()
          .contains(" cancelled ");
    }
  }

  private static String control(Connection connection, String action, Job job) throws SQLException {
    return rows(connection, "ADMIN " + action + " DDL JOBS " + job.id())
        .get(0)
        .replace(job.id() + " ", "");
  }

  private Job awaitReady() {
    List<Job> jobs =
        Awaitility.await().atMost(Stack.TIMEOUT).until(gateway::jobs, found -> !found.isEmpty());
    return gateway.stack.await(jobs.get(0), JobState.READY);
  }

  /** Completes with the number of the first error, or with -1. */
  private static CompletableFuture<Integer> send(Connection client, String... statements) {
    CompletableFuture<Integer> answer = new CompletableFuture<>();
    CompletableFuture<Void> unused =
        Background.run(
            "client",
            () -> {
              try {
                execute(client, statements);
                answer.complete(-1);
              } catch (SQLException e) {
                answer.complete(e.getErrorCode());
              }
            });
    return answer;
  }
}
