package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.Scripts.assertRefused;
import static dev.alterflow.activities.mysql.sql.Scripts.one;
import static dev.alterflow.activities.mysql.sql.Scripts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.Lists;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class RowStatementsTest {
  @Test
  void aRunEndsOnlyAtAnotherJobAndReadsTheSameAgain() {
    List<Statement> jobs =
        read(
            """
            LOCK TABLES t WRITE; INSERT INTO t VALUES ('a;\\''); UNLOCK TABLES; COMMIT;
            SET sql_mode = 'NO_BACKSLASH_ESCAPES'; USE other
            SET @n = 'b\\'; DO 1;
            DELETE /*+ BATCHED */ FROM t; SELECT 1; DROP TABLE t
            """);
    assertThat(jobs)
        .extracting(Statement::type)
        .containsExactly(
            StatementType.DATA,
            StatementType.BATCHED_DATA,
            StatementType.DATA,
            StatementType.DROP_TABLE);
    Statement run = jobs.get(0);
    assertThat(run.sql()).contains("USE other").doesNotContain("LOCK");
    assertThat(RowRun.reread(run.sql(), run.run().segments(), Scripts.VERSION).parts())
        .extracting(part -> part.database() + " " + part.session().sqlMode() + " " + part.sql())
        .containsExactly(
            "shop STRICT_TRANS_TABLES INSERT INTO t VALUES ('a;\\'')",
            "other NO_BACKSLASH_ESCAPES SET @n = 'b\\'",
            "other NO_BACKSLASH_ESCAPES DO 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT IGNORE t (a, b) SELECT f(a), b FROM u, x.v ON DUPLICATE KEY UPDATE a = 1, b = 2 | shop.t | shop.f shop.u x.v
          REPLACE INTO t SET a = REPLACE(b, 'x', 'y'), b = (SELECT 1 FROM u)                     | shop.t | shop.u
          UPDATE t USE INDEX FOR JOIN (a, b) JOIN (u, v) USING (i) SET a = 1, b = x.f(2)         | shop.t shop.u shop.v | x.f
          DELETE a FROM t a WHERE EXTRACT(YEAR FROM d) IN (TABLE u) ORDER BY a, b                | shop.t | shop.u
          DELETE FROM a USING t AS a JOIN (SELECT i FROM u FOR UPDATE) d USING (i)               | shop.t | shop.u
          SELECT a, b INTO @a, @b FROM { OJ t LEFT JOIN u ON TRUE }, LATERAL (SELECT 1 FROM v) l | ''     | shop.t shop.u shop.v
          UPDATE t JOIN u ON t.i MEMBER OF (u.j) JOIN v USING (i) SET v.a = 1                    | shop.t shop.u shop.v | ''
          SET @a = (SELECT MAX(i) FROM t), @b = 2                                                | ''     | shop.t
          """)
  void findsWhatIsWrittenAndRead(String sql, String written, String read) {
    Statement statement = one(sql);
    assertThat(listed(statement.changes())).isEqualTo(written);
    assertThat(listed(statement.reads())).isEqualTo(read);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET @a = 1; DROP TABLE u; UPDATE t SET a = @A",
        "SELECT 1, 2 INTO @a, @b; DROP TABLE u; SET @b = @`b` + 1",
        "SET @a = @@sql_mode; INSERT INTO t VALUES (@a)",
        "INSERT INTO t VALUES (); DROP TABLE u; INSERT INTO v VALUES (LAST_INSERT_ID())",
        "DELETE FROM t; DROP TABLE u; SET @a = ROW_COUNT()",
        "SET @a = 1; UPDATE /*+ BATCHED */ t SET a = @a",
        "SET @a = 1, sql_log_bin = 0",
        "DO RELEASE_ALL_LOCKS()",
        "INSERT INTO t VALUES (); ROLLBACK",
        "CALL p()"
      })
  void refusesWhatNeedsOneConnection(String script) {
    assertRefused(script, ErrorCode.NOT_DDL, "line 1");
  }

  @Test
  void aVariableMayBeSetAgainInALaterRun() {
    String run =
        "SET @a = 1; INSERT INTO t VALUES (@a); SELECT @r := @r + LAST_INSERT_ID() FROM t, (SELECT @r := 0) i;";
    assertThat(read(run + "DROP TABLE u;" + run)).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE /*+ BATCHED */ FROM t LIMIT 5",
        "UPDATE /*+ BATCHED */ t SET a = 1 ORDER BY b",
        "UPDATE /*+ BATCHED */ t SET a = (SELECT MAX(a) FROM (TABLE t) d)",
        "UPDATE /*+ BATCHED */ t a JOIN t b ON a.p = b.i SET a.n = b.n",
        "UPDATE /*+ BATCHED */ t JOIN u USING (i) SET t.a = 1, u.a = 1",
        "DELETE /*+ BATCHED */ t, u FROM t JOIN u USING (i)",
        "DELETE /*+ BATCHED */ u FROM t JOIN u USING (i)",
        "UPDATE /*+ BATCHED */ (SELECT * FROM u) d JOIN t USING (i) SET a = 1",
        "UPDATE /*+ BATCHED */ t SET a = RAND(1)",
        "UPDATE IGNORE /*+ BATCHED */ t SET a = 1",
        "DO 1; -- fill\n/*+ BATCHED */ UPDATE t SET a = 1",
        "DELETE FROM t /*+ BATCHED */;",
        "DELETE /* old rows */ /*+ BATCHED */ FROM t",
        "WITH c AS (SELECT 1) UPDATE /*+ BATCHED */ t SET a = 1",
        "INSERT /*+ BATCHED */ INTO t TABLE u"
      })
  void refusesWhatChunksWouldChange(String sql) {
    assertRefused(sql, ErrorCode.INVALID_REQUEST, "cannot be BATCHED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t, `MySQL` /* */ . user",
        "DO sys.version_major()",
        "USE meta; DELETE FROM ddl_job",
        "UPDATE /*+ BATCHED */ t SET a = (SELECT 1 FROM _alterflow.job_control)",
        "INSERT INTO t TABLE _af_12_new",
        "SELECT 1 INTO OUTFILE 'a'",
        "SELECT 1 INTO DUMPFILE 'a'",
        "DO 1; SET @a = `load_file` ('a')"
      })
  void protectsObjectsAndFilesFromReadingToo(String script) {
    assertThatExceptionOfType(AlterflowException.class)
        .isThrownBy(() -> ProtectedObjects.require(one(script), Set.of("meta")))
        .matches(refusal -> refusal.is(ErrorCode.PROTECTED_OBJECT));
  }

  private static String listed(List<ObjectName> names) {
    return String.join(" ", Lists.transform(names, ObjectName::toString));
  }
}
