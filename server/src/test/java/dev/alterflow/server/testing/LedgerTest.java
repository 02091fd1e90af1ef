package dev.alterflow.server.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The ledger and the snapshot are the judges of other tests, so they must be able to say no. */
class LedgerTest {
  private final MySqlServer server = MySqlServer.shared();

  @Test
  void noticesALostWrite() {
    Ledger ledger = Ledger.create(server, 300).startTransactions();
    await().atMost(Duration.ofMinutes(1)).until(() -> ledger.writes() >= 20);
    ledger.close();
    try (TargetSession session = ledger.connect()) {
      session.execute("UPDATE ledger SET amount = amount - 1 WHERE amount > 0 LIMIT 1");
    }
    assertThatThrownBy(() -> ledger.verify(server))
        .hasMessageContaining("differ from the acknowledged writes");
  }

  @Test
  void aSnapshotSeesTheLastBitOfAFloat() {
    String database = server.newDatabase();
    try (TargetSession session = Application.connect(server, database)) {
      session.execute("CREATE TABLE t (id INT PRIMARY KEY, f FLOAT)");
      session.execute("INSERT INTO t VALUES (1, 1)");
      Snapshot before = Snapshot.of(server, database);
      assertThat(Snapshot.of(server, database).difference(before)).isEmpty();
      session.execute("UPDATE t SET f = 1.0000001");
      assertThat(Snapshot.of(server, database).difference(before)).isPresent();
    }
  }
}
