package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobDetail;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.jooq.DSLContext;
import org.junit.jupiter.api.Test;

class MetadataStoreTest {
  private final MySqlServer server = MySqlServer.shared();

  @Test
  void nodesMayCreateTheTablesAtOnce() {
    Login login = login(server.newDatabase());
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<CompletableFuture<MetadataStore>> opening =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> MetadataStore.open(login, Timings.NONE, List.of()), threads))
            .limit(3)
            .toList();
    threads.shutdown();
    for (CompletableFuture<MetadataStore> opened : opening) {
      try (MetadataStore store = opened.join()) {
        store.write("add", session -> TargetTable.register(session, "main"));
        assertThat(store.read("get", TargetTable::versions)).isEqualTo(Map.of("main", 0L));
      }
    }
  }

  @Test
  void nodeDoesNotLookAtTheSchemaWhileAnotherIsCreatingIt() {
    Login login = login(server.newDatabase());
    CompletableFuture<MetadataStore> opening;
    try (TargetSession other = TargetSession.open(login)) {
      assertThat(other.one(Migrations.TAKE_LOCK).number(0)).isOne();
      opening =
          CompletableFuture.supplyAsync(
              () -> MetadataStore.open(login, Timings.NONE, List.of()),
              work -> new Thread(work).start());
      String waiters =
          "SELECT 1 FROM performance_schema.processlist WHERE db = DATABASE() AND state = 'User lock'";
      Awaitility.await()
          .pollInSameThread()
          .atMost(Duration.ofSeconds(30))
          .until(() -> !other.query(waiters).isEmpty());
      assertThat(other.query("SHOW TABLES")).isEmpty();
    }
    try (MetadataStore store = opening.join()) {
      assertThat(store.read("get", TargetTable::versions)).isEmpty();
    }
  }

  @Test
  void transactionThatFailsLeavesNothingAndRunsNoAction() {
    AtomicBoolean acted = new AtomicBoolean();
    try (MetadataStore store =
        MetadataStore.open(login(server.newDatabase()), Timings.NONE, List.of())) {
      assertThatThrownBy(
              () ->
                  store.write(
                      "add",
                      session -> {
                        TargetTable.register(session, "main");
                        session.afterCommit(() -> acted.set(true));
                        JobTable.request(session, 404);
                      }))
          .hasMessage("There is no job 404");
      assertThat(store.read("get", TargetTable::versions)).isEmpty();
      assertThat(acted).isFalse();
    }
  }

  @Test
  void serverWideDefaultsDoNotReachItsConnections() {
    try (MySqlServer odd = MySqlServer.start("--autocommit=0", "--binlog-format=STATEMENT");
        TargetSession root = odd.root()) {
      root.execute("SET GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 1");
      String schema = odd.newDatabase();
      Login login =
          new Login(odd.login().url() + schema, odd.login().user(), odd.login().password());
      assertThatThrownBy(() -> MetadataStore.open(login, Timings.NONE, List.of()))
          .hasMessageContaining("SESSION_VARIABLES_ADMIN");
      // A job's control row needs no such grant.
      try (TargetSession session = odd.session()) {
        assertThat(session.execute("DELETE FROM util.seq WHERE n = 1")).isOne();
      }

      root.execute("GRANT SESSION_VARIABLES_ADMIN ON *.* TO " + login.user());
      try (MetadataStore store = MetadataStore.open(login, Timings.NONE, List.of())) {
        assertThat(
                store.<Object>read(
                    "get",
                    session ->
                        session
                            .sql()
                            .fetchValue(
                                "SELECT CONCAT(@@autocommit + 0, @@transaction_isolation)")))
            .isEqualTo("1READ-COMMITTED");
        store.write(
            "add",
            session -> Stream.of("a", "b").forEach(name -> TargetTable.register(session, name)));
        assertThat(store.read("get", TargetTable::versions)).containsOnlyKeys("a", "b");
      }
    }
  }

  @Test
  void firstTransactionIsRepeatedIfTheServerEndsIt() {
    AtomicBoolean slow = new AtomicBoolean(true);
    try (MetadataStore store =
            MetadataStore.open(login(server.newDatabase()), Timings.NONE, List.of());
        TargetSession root = server.root()) {
      store.writeAtStartUp(
          "add",
          session -> {
            if (slow.getAndSet(false)) {
              // What wait_timeout does to a transaction that is silent for too long.
              root.execute("KILL " + session.sql().fetchValue("SELECT CONNECTION_ID()"));
            }
            TargetTable.register(session, "main");
          });
      assertThat(store.read("get", TargetTable::versions)).containsOnlyKeys("main");
    }
  }

  @Test
  void jobsRevertAndRetryAreFoundWithoutReadingTheHistory() {
    try (MetadataStore store =
        MetadataStore.open(login(server.newDatabase()), Timings.NONE, List.of())) {
      long rowsRead =
          store.read(
              "get",
              session -> {
                DSLContext sql = session.sql();
                sql.execute(
                    "INSERT IGNORE INTO ddl_statement (job_id) SELECT n FROM util.seq WHERE n <= 5000");
                sql.execute(
                    "INSERT IGNORE INTO ddl_history (job_id, state) SELECT job_id, 'done' FROM ddl_statement");
                sql.fetch("ANALYZE TABLE ddl_statement, ddl_history");
                long before = rowsRead(sql);
                sql.select(JobViews.REVERTED_BY, JobViews.RETRIED_BY)
                    .from(DDL_STATEMENT)
                    .where(DDL_STATEMENT.JOB_ID.in(7L, 8L))
                    .fetch();
                return rowsRead(sql) - before;
              });

      assertThat(rowsRead).isLessThan(1000);
    }
  }

  private static long rowsRead(DSLContext sql) {
    return sql.fetch("SHOW SESSION STATUS LIKE 'Handler_read_%'").stream()
        .mapToLong(row -> row.get(1, Long.class))
        .sum();
  }

  @Test
  void refusesAServerThatIsTooOld() {
    Migrations.requireVersion("8.0.19", 80019);
    assertThatThrownBy(() -> Migrations.requireVersion("8.0.18", 80018))
        .isInstanceOfSatisfying(
            AlterflowException.class, e -> assertThat(e.is(ErrorCode.UNSUPPORTED_SERVER)).isTrue());
  }

  @Test
  void rateSamplesOfAMonthStayFewAndSpanIt() {
    List<JobDetail.RateSample> rates = List.of();
    Instant end = Instant.EPOCH.plus(Duration.ofDays(30));
    for (Instant at = Instant.EPOCH; at.isBefore(end); at = at.plusSeconds(30)) {
      rates = ReorgTable.sampled(rates, new JobDetail.RateSample(at, 1));
    }
    assertThat(rates).hasSizeBetween(100, 241);
    assertThat(rates.get(0).at()).isEqualTo(Instant.EPOCH);
    assertThat(rates.get(rates.size() - 1).at()).isAfter(end.minus(Duration.ofDays(1)));
  }

  private Login login(String schema) {
    return new Login(
        server.login().url() + schema, server.login().user(), server.login().password());
  }

  @Test
  void nodeThatFreezesInATransactionLosesItsRows() {
    try (MetadataStore store =
        MetadataStore.open(login(server.newDatabase()), Timings.NONE, List.of())) {
      store.write("add", session -> TargetTable.register(session, "main"));
      AtomicBoolean otherGotIt = new AtomicBoolean();

      assertThatThrownBy(
              () ->
                  store.write(
                      "update",
                      frozen -> {
                        TargetTable.lock(frozen, "main");
                        store.write("update", other -> TargetTable.lock(other, "main"));
                        otherGotIt.set(true);
                      }))
          .hasMessageContaining("unavailable");

      assertThat(otherGotIt).isTrue();
    }
  }
}
