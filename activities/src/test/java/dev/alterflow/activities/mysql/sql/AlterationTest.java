package dev.alterflow.activities.mysql.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AlterationTest {
  private static final String TABLE =
      " (id INT PRIMARY KEY, a INT, b INT, algorithm INT, KEY k (a))";
  private static final String RANGES =
      " PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (5), PARTITION q VALUES LESS THAN (9))";

  @Test
  void setsRenameAndModifiersApartAlsoInVersionComments() {
    Alteration alteration =
        alteration(
            """
            ALTER TABLE t /*!50000 CHANGE COLUMN A `New a` INT, lock = none, */ RENAME AS x.u,
              /*!99999 DROP z, */ DROP/**/B -- gone
              , DROP KEY k, RENAME COLUMN c TO d, RENAME INDEX i TO j, ALGORITHM `inplace`,
              ENGINE=InnoDB AUTO_INCREMENT 5 /*!50100 PARTITION BY KEY ALGORITHM=2 (a, b) */
            """);
    assertThat(alteration)
        .isEqualTo(
            new Alteration(
                new TableName("shop", "t"),
                new TableName("x", "u"),
                "CHANGE COLUMN A `New a` INT, DROP B, DROP KEY k, RENAME COLUMN c TO d,"
                    + " RENAME INDEX i TO j, ENGINE=InnoDB AUTO_INCREMENT 5",
                "PARTITION BY KEY ALGORITHM=2 (a, b)",
                "INPLACE",
                "NONE",
                Map.of("a", "New a", "c", "d"),
                Set.of("b"),
                Set.of(),
                true,
                null));
  }

  @Test
  void tellsOptionsFromColumnsOfTheirName() {
    Alteration alteration =
        alteration(
            "ALTER TABLE t MODIFY id INT AUTO_INCREMENT, ADD CHECK (auto_increment = 1),"
                + " LOCK DEFAULT, ORDER BY a, algorithm");
    assertThat(alteration.setsAutoIncrement()).isFalse();

    assertThat(alteration.lock()).isNull();
    assertThat(alteration.clauses()).endsWith("ORDER BY a, algorithm");
  }

  @Test
  void namesAClauseThatStandsAlone() {
    Alteration alteration = alteration("ALTER TABLE t LOCK=SHARED, drop partition p, q");
    assertThat(alteration.command()).isEqualTo("DROP PARTITION");
    assertThat(alteration.droppedColumns()).isEmpty();
    assertThat(alteration("ALTER TABLE t DISCARD TABLESPACE").command())
        .isEqualTo("DISCARD TABLESPACE");
  }

  @Test
  void doesToAnotherTableWhatTheStatementDoesToItsOwn() {
    MySqlServer server = MySqlServer.shared();
    String database = server.newDatabase();
    try (TargetSession session = server.session()) {
      session.execute("USE " + database);
      session.execute("CREATE TABLE plain" + TABLE);
      for (String sql :
          List.of(
              "ALTER TABLE t",
              "ALTER TABLE t ADD (x INT, y INT DEFAULT -1), /*!50000 DROP b */ # no more",
              "ALTER TABLE t ADD x DOUBLE DEFAULT 1.5e-3 COMMENT 'a, b', ALTER a SET DEFAULT .5e1",
              "ALTER TABLE t ALGORITHM=COPY, ORDER BY a, algorithm",
              "ALTER TABLE t REMOVE PARTITIONING",
              "ALTER TABLE t FORCE PARTITION BY HASH (id) PARTITIONS 3",
              "ALTER TABLE t ADD PARTITION (PARTITION r VALUES LESS THAN MAXVALUE)",
              "ALTER TABLE t REORGANIZE PARTITION p, q INTO (PARTITION r VALUES LESS THAN (9))",
              "ALTER TABLE t TRUNCATE PARTITION p, q",
              "ALTER TABLE t EXCHANGE PARTITION p WITH TABLE plain WITHOUT VALIDATION",
              "CREATE UNIQUE INDEX i USING BTREE ON t(id, algorithm DESC) COMMENT 'x' LOCK NONE",
              "CREATE INDEX i ON t ((a + 1)) /*!80000 INVISIBLE */ ALGORITHM=COPY LOCK=SHARED",
              "DROP INDEX `PRIMARY` ON t ALGORITHM=COPY")) {
        session.execute("DROP TABLE IF EXISTS t, u");
        session.execute("CREATE TABLE t" + TABLE + RANGES);
        session.execute("CREATE TABLE u LIKE t");
        Statement statement =
            Statements.script(sql, database, Scripts.SESSION, server.version()).get(0);
        session.execute(statement.sql());
        session.execute(
            requireNonNull(statement.alteration())
                .on(new TableName(database, "u"), "ALGORITHM=DEFAULT", "LOCK=DEFAULT"));
        assertThat(session.one("SHOW CREATE TABLE u").text(1).replace("`u`", "`t`"))
            .as(sql)
            .isEqualTo(session.one("SHOW CREATE TABLE t").text(1));
      }
    }
  }

  private static Alteration alteration(String sql) {
    return requireNonNull(Scripts.one(sql).alteration());
  }
}
