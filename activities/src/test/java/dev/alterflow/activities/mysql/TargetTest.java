package dev.alterflow.activities.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.testing.MySqlServer;
import org.junit.jupiter.api.Test;

class TargetTest {
  @Test
  void pooledSessionOutlivesARefusedAlgorithm() {
    MySqlServer server = MySqlServer.shared();
    String table = server.newDatabase() + ".t";
    try (Target target = server.target();
        TargetSession session = target.borrow()) {
      session.execute("CREATE TABLE " + table + " (n INT)");
      assertThatThrownBy(
              () -> session.execute("ALTER TABLE " + table + " MODIFY n TEXT, ALGORITHM=INSTANT"))
          .hasMessageContaining("not supported");
      assertThat(session.one("SELECT 1").number(0)).isEqualTo(1);
    }
  }

  @Test
  void pooledSessionComesBackWithoutLocksOrSettings() {
    try (Target target = MySqlServer.shared().target()) {
      try (TargetSession session = target.borrow()) {
        session.change(
            "SET time_zone = '+05:00', autocommit = 0, @held = GET_LOCK('pool-test', 0)");
      }
      try (TargetSession session = target.borrow()) {
        assertThat(
                session
                    .one(
                        "SELECT CONCAT_WS(' ', @@time_zone, @@autocommit + 0, IS_FREE_LOCK('pool-test'))")
                    .text(0))
            .isEqualTo("+00:00 1 1");
      }
    }
  }
}
