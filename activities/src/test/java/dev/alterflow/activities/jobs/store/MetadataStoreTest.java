package dev.alterflow.activities.jobs.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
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
                        () -> MetadataStore.open(login, Timings.NONE), threads))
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
      assertThat(other.one(Migrations.TAKE_TURN).number(0)).isOne();
      opening =
          CompletableFuture.supplyAsync(
              () -> MetadataStore.open(login, Timings.NONE), work -> new Thread(work).start());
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
    try (MetadataStore store = MetadataStore.open(login(server.newDatabase()), Timings.NONE)) {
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
    try (MetadataStore store = MetadataStore.open(login(server.newDatabase()), Timings.NONE)) {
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
