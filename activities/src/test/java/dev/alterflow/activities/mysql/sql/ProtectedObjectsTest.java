package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.Scripts.one;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class ProtectedObjectsTest {
  private static final Set<String> METADATA = Set.of("alterflow");

  @Test
  void refusesChangesAndForeignKeys() {
    for (String sql :
        List.of(
            "DROP TABLE MySQL.user",
            "DROP DATABASE ALTERFLOW",
            "ALTER DATABASE sys COLLATE utf8mb4_bin",
            "RENAME TABLE alterflow.ddl_job TO stolen",
            "ALTER TABLE t RENAME TO _alterflow.t",
            "ALTER TABLE t FORCE --\177 '\n, RENAME TO _alterflow.t -- '",
            "ALTER TABLE t EXCHANGE PARTITION p WITH TABLE _af_12_new",
            "DROP TABLE t /*!50000 , _AF_1_old */",
            "CREATE DATABASE _af_7_side",
            "CREATE PROCEDURE _af_7_side.p() DO 1",
            "CREATE TRIGGER g AFTER INSERT ON _af_3_new FOR EACH ROW DO 1",
            "CREATE INDEX i ON performance_schema.threads (name)",
            "CREATE VIEW information_schema.v AS SELECT 1",
            "CREATE TABLE t (j BIGINT, FOREIGN KEY (j) REFERENCES alterflow.ddl_job (job_id))")) {
      assertThatThrownBy(() -> ProtectedObjects.require(one("\n" + sql), METADATA), sql)
          .isInstanceOfSatisfying(
              AlterflowException.class,
              refusal -> assertThat(refusal.is(ErrorCode.PROTECTED_OBJECT)).isTrue())
          .hasMessageContainingAll("line 2", "is protected");
    }
  }

  @Test
  void allowsReadsAndSimilarNames() {
    for (String sql :
        List.of(
            "CREATE TABLE mysql LIKE mysql.db",
            "CREATE VIEW v AS SELECT * FROM information_schema.tables",
            "DROP TABLE _af_notes, _af_1, my_af_1_x, alterflow2.t")) {
      assertThatCode(() -> ProtectedObjects.require(one(sql), METADATA)).doesNotThrowAnyException();
    }
  }
}
