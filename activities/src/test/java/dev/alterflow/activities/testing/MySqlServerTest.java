package dev.alterflow.activities.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MySqlServerTest {
  @Test
  void hasTheZoneAndTheSequenceButNoSuperPrivilege() {
    try (TargetSession session = MySqlServer.shared().session()) {
      assertThat(session.one("SELECT @@global.time_zone").text(0)).isEqualTo("Europe/Berlin");
      assertThat(session.one("SELECT COUNT(*) FROM util.seq").number(0)).isEqualTo(100_000);
      assertThat(session.one("SHOW GRANTS").text(0)).contains("TRIGGER").doesNotContain("SUPER");
    }
  }

  @Test
  void keepsCommitsOverAKillAndReplicatesThem() {
    try (MySqlServer primary = MySqlServer.start()) {
      String table = primary.newDatabase() + ".t";
      try (TargetSession session = primary.session()) {
        session.execute("CREATE TABLE " + table + " (id INT PRIMARY KEY)");
        session.execute("INSERT INTO " + table + " VALUES (7)");
      }
      primary.freeze();
      primary.thaw();
      primary.restart();
      try (MySqlServer replica = primary.replica();
          TargetSession session = replica.session()) {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(() -> session.one("SELECT id FROM " + table).number(0) == 7);
      }
    }
  }
}
