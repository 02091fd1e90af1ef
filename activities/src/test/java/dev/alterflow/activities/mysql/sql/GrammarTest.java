package dev.alterflow.activities.mysql.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A statement that MySQL takes must never be refused for its syntax. */
class GrammarTest {
  private static final String VALID =
      """
      CREATE TABLE t (log TEXT, url TEXT, online BOOL, vector INT, engine_attribute INT, gtids INT)
      CREATE TABLE t (größe INT, 1st INT, $a INT, _latin1x INT, count INT, `a\\` INT, now DATE)
      CREATE TABLE t (a BIT DEFAULT b'1', b BINARY DEFAULT x'FF', c CHAR DEFAULT N'a', d BLOB DEFAULT (0xFF))
      CREATE TABLE t (a CHAR DEFAULT _utf8mb4'a' "b", b CHAR DEFAULT _binary 0x41, c BINARY(1) DEFAULT '')
      CREATE TABLE t (a DOUBLE DEFAULT -1.E+3, b DOUBLE DEFAULT .5, c FLOAT(7,4) DEFAULT 1e3, d DEC DEFAULT 1.)
      CREATE TABLE t (j JSON, a INT AS (j->>'$.a'), KEY ((CAST(j->'$.b' AS UNSIGNED ARRAY))))
      CREATE TABLE t (a DATETIME(6) DEFAULT NOW(6) ON UPDATE CURRENT_TIMESTAMP(6), b DATE DEFAULT (CURDATE()))
      CREATE TABLE t (a DATE DEFAULT (CURRENT_DATE), b TIME DEFAULT (CURRENT_TIME), c DATETIME DEFAULT LOCALTIME)
      CREATE TABLE t (a INT1, b MIDDLEINT, c LONG VARCHAR, d NATIONAL CHAR VARYING(2), e SERIAL, f FLOAT8)
      CREATE TABLE t (a GEOMCOLLECTION, b CHAR(2) BYTE, c TEXT ASCII BINARY, d YEAR(4), e DOUBLE PRECISION)
      CREATE TABLE t (a INT ENGINE_ATTRIBUTE '{}') AUTOEXTEND_SIZE=4M, ENCRYPTION='N' STATS_PERSISTENT=DEFAULT
      CREATE TABLE t (a TEXT CHARSET binary COLLATE binary) DEFAULT CHARACTER SET = 'utf8' ENGINE 'InnoDB'
      CREATE TABLE t (a INT, b INT) PARTITION BY LIST COLUMNS (a, b) (PARTITION p VALUES IN ((1, 2), (3, NULL)))
      CREATE TABLE t (a INT) PARTITION BY RANGE (a) SUBPARTITION BY HASH (a) (PARTITION p VALUES LESS THAN MAXVALUE ENGINE=InnoDB)
      ALTER TABLE t ALTER a SET INVISIBLE, ALTER INDEX i INVISIBLE, ALTER CHECK c NOT ENFORCED, DROP CONSTRAINT c
      ALTER TABLE t ADD a INT NOT NULL CHECK (a > 0) NOT ENFORCED AFTER b, ALTER b SET DEFAULT (RAND())
      ALTER TABLE t ADD a INT NOT NULL REFERENCES p (a) ON DELETE SET DEFAULT FIRST
      ALTER TABLE t CONVERT TO CHARACTER SET DEFAULT, ALTER b SET DEFAULT NULL, ALTER c SET DEFAULT TRUE
      ALTER TABLE t ADD COLUMN (a INT, KEY (a)), ADD CONSTRAINT PRIMARY KEY USING BTREE (a), DISABLE KEYS
      ALTER TABLE t ADD CONSTRAINT `c` UNIQUE `u`(`a`(3) ASC) KEY_BLOCK_SIZE=4 VISIBLE, ALTER CONSTRAINT c ENFORCED
      ALTER TABLE t CHANGE`a``b` `c`INT, ADD FULLTEXT INDEX (a), ADD SPATIAL (b), WITHOUT VALIDATION
      ALTER TABLE t RENAME = u
      ALTER TABLE t ORDER BY t.a DESC
      ALTER TABLE t ADD KEY (a), ENGINE=InnoDB, ALGORITHM=INPLACE, ADD b INT, COMMENT='x'
      ALTER DATABASE d READ ONLY DEFAULT DEFAULT ENCRYPTION 'N'
      CREATE VIEW v (a) AS SELECT a FROM t WHERE a MEMBER OF ('[1]') AND a <=> 1 || !a WITH LOCAL CHECK OPTION
      CREATE VIEW v AS SELECT JSON_VALUE(j, '$.a' RETURNING DECIMAL(4,2) DEFAULT 1 ON EMPTY), LOG(2), t.* FROM t
      CREATE VIEW v AS SELECT SUM(a) OVER (ORDER BY a ROWS 1 PRECEDING), GROUP_CONCAT(a SEPARATOR ',') 'n' FROM t
      CREATE VIEW v AS SELECT CAST(a AS FLOAT), CONVERT(a USING utf8), a COLLATE utf8_bin, d + INTERVAL 1 DAY FROM t
      CREATE VIEW v AS SELECT COUNT (a), CURRENT_USER, DATE '2020-01-01', {d '2020-01-01'}, UTC_DATE() FROM t
      CREATE VIEW v AS SELECT 1 FROM t GROUP BY a WITH ROLLUP HAVING GROUPING(a) EXCEPT SELECT 2 LIMIT 1
      CREATE EVENT e ON SCHEDULE AT NOW() + INTERVAL 1 DAY ON COMPLETION PRESERVE DISABLE ON SLAVE DO DO 1
      CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW FOLLOWS h SET NEW.order = OLD.`order`, @a := @@session.sql_mode
      CREATE FUNCTION f(a INT) RETURNS TEXT CHARSET utf8 COLLATE utf8_bin DETERMINISTIC RETURN (SELECT 1)
      CREATE PROCEDURE p(OUT a INT) b: BEGIN DECLARE c CURSOR FOR SELECT 1; DECLARE EXIT HANDLER FOR SQLEXCEPTION, NOT FOUND RESIGNAL; SELECT 1 INTO a FROM t FOR UPDATE SKIP LOCKED; END b
      CREATE PROCEDURE p() BEGIN PREPARE s FROM @q; EXECUTE s USING @a; SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'x'; GET DIAGNOSTICS CONDITION 1 @e = MYSQL_ERRNO; END
      CREATE PROCEDURE p() BEGIN START TRANSACTION; INSERT INTO t (a) VALUES (1) AS n ON DUPLICATE KEY UPDATE a = n.a; SELECT a FROM t LIMIT 1 INTO @a; COMMIT; END
      CREATE PROCEDURE p() BEGIN SHOW MASTER STATUS; SHOW SLAVE STATUS; CREATE TEMPORARY TABLE t AS SELECT 1; END
      """;

  @Test
  void acceptsUncommonSyntax() {
    List<String> refusals = new ArrayList<>();
    for (String sql : VALID.lines().toList()) {
      try {
        Scripts.one(sql);
      } catch (AlterflowException refusal) {
        refusals.add(refusal.getMessage());
      }
    }
    assertThat(refusals).isEmpty();
  }

  @Test
  void acceptsTheSyntaxOfMySql9() {
    assertThat(
            Script.read(
                """
                CREATE TABLE t (vector VECTOR(3), other VECTOR);
                CREATE FUNCTION f() RETURNS INT LANGUAGE JAVASCRIPT AS $$ return "'"; $$
                """,
                "shop",
                Scripts.SESSION,
                90600))
        .hasSize(2);
  }

  @Test
  void acceptsEveryKeywordThatTheServerAllowsAsAName() {
    MySqlServer server = MySqlServer.shared();
    try (TargetSession session = server.session()) {
      String names =
          session.query("SELECT word FROM information_schema.keywords WHERE NOT reserved").stream()
              .map(row -> row.text(0))
              .collect(joining(",\n", "DROP TABLE ", ""));
      assertThatCode(() -> Script.read(names, "shop", Scripts.SESSION, server.version()))
          .doesNotThrowAnyException();
    }
  }
}
