package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.Scripts.SESSION;
import static dev.alterflow.activities.mysql.sql.Scripts.VERSION;
import static dev.alterflow.activities.mysql.sql.Scripts.one;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class StatementReaderTest {
  /** Statement | type | the database that it relies on | what it changes | what it reads. */
  private static final String CASES =
      """
      CREATE SCHEMA IF NOT EXISTS x | CREATE_DATABASE | - | x | -
      ALTER DATABASE COLLATE utf8mb4_bin | ALTER_DATABASE | shop | shop | -
      ALTER DATABASE charset CHARSET latin1 READ ONLY = 0 | ALTER_DATABASE | - | charset | -
      DROP DATABASE `a``b` | DROP_DATABASE | - | a`b | -
      CREATE TABLE a.select (LIKE u) | CREATE_TABLE | shop | a.select | shop.u
      CREATE TABLE a.1t (i INT) ENGINE=MERGE UNION=(a.u, v) | CREATE_TABLE | shop | a.1t | a.u shop.v
      ALTER TABLE a.t RENAME TO u | ALTER_TABLE | shop | a.t shop.u | -
      ALTER TABLE a.t EXCHANGE PARTITION p WITH TABLE u | ALTER_TABLE | shop | a.t shop.u | -
      RENAME TABLE t TO x, u TO t, x TO u | RENAME_TABLE | shop | shop.t shop.x shop.u | -
      DROP TABLES a . t, a.t CASCADE | DROP_TABLE | - | a.t a.t | -
      TRUNCATE t | TRUNCATE_TABLE | shop | shop.t | -
      ANALYZE TABLE t, a.u | ANALYZE_TABLE | shop | shop.t a.u | -
      CREATE UNIQUE INDEX i ON a.t (c) | CREATE_INDEX | - | a.t | -
      DROP INDEX i ON t | DROP_INDEX | shop | shop.t | -
      CREATE OR REPLACE DEFINER=u@127.0.0.1 VIEW a.v AS SELECT COUNT(*) FROM a.t | CREATE_VIEW | - | a.v | a.t
      ALTER ALGORITHM=MERGE DEFINER=CURRENT_USER() SQL SECURITY INVOKER VIEW a.v AS TABLE t | ALTER_VIEW | shop | a.v | shop.t
      DROP VIEW IF EXISTS v, a.w | DROP_VIEW | shop | shop.v a.w | -
      CREATE DEFINER='u'@'%' TRIGGER a.g AFTER DELETE ON t FOR EACH ROW DO 1 | CREATE_TRIGGER | - | a.g a.t | -
      CREATE TRIGGER g AFTER DELETE ON a.t FOR EACH ROW DO 1 | CREATE_TRIGGER | shop | shop.g a.t | -
      DROP TRIGGER g | DROP_TRIGGER | shop | shop.g | -
      CREATE PROCEDURE a.p() SELECT * FROM t | CREATE_PROCEDURE | - | a.p | -
      ALTER PROCEDURE p COMMENT 'x' | ALTER_PROCEDURE | shop | shop.p | -
      DROP PROCEDURE p | DROP_PROCEDURE | shop | shop.p | -
      CREATE FUNCTION f() RETURNS INT RETURN 1 | CREATE_FUNCTION | shop | shop.f | -
      ALTER FUNCTION a.f NO SQL | ALTER_FUNCTION | - | a.f | -
      DROP FUNCTION f | DROP_FUNCTION | shop | shop.f | -
      CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO RENAME TABLE a TO b | CREATE_EVENT | shop | shop.e | -
      ALTER EVENT a.e RENAME TO f DO ALTER TABLE t RENAME TO u | ALTER_EVENT | shop | a.e shop.f | -
      DROP EVENT a.e | DROP_EVENT | - | a.e | -
      INSERT INTO a.t TABLE u | DATA | shop | a.t | shop.u
      DELETE /*+ BATCHED */ t FROM t JOIN u | BATCHED_DATA | shop | shop.t | shop.u
      """;

  @Test
  void findsTheTypeAndTheNamesOfEveryKind() {
    Set<StatementType> seen = EnumSet.noneOf(StatementType.class);
    for (String line : CASES.lines().toList()) {
      Statement statement = one(line.substring(0, line.indexOf(" | ")));
      assertThat(
              String.join(
                  " | ",
                  statement.sql(),
                  statement.type().name(),
                  requireNonNullElse(statement.database(), "-"),
                  listed(statement.changes()),
                  listed(statement.reads())))
          .isEqualTo(line);
      assertThat(Script.reread(statement.sql(), statement.database(), SESSION, VERSION))
          .isEqualTo(statement);
      seen.add(statement.type());
    }
    assertThat(seen).containsExactly(StatementType.values());
  }

  @Test
  void findsParentsInTheSchemaOfTheChild() {
    Statement statement =
        one(
            """
            CREATE TABLE IF NOT EXISTS a.t (i INT CONSTRAINT c CHECK (i > 0), CONSTRAINT u UNIQUE (i),
              CONSTRAINT FOREIGN KEY k (i) REFERENCES p (i),
              CONSTRAINT f FOREIGN KEY (i) REFERENCES b.q (i))
            """);
    assertThat(statement.database()).isNull();
    assertThat(statement.ifExists()).isTrue();
    assertThat(listed(statement.parents())).isEqualTo("a.p b.q");
    assertThat(statement.constraints())
        .containsExactly(
            new ObjectName(ObjectName.Kind.CHECK, "a", "c"),
            new ObjectName(ObjectName.Kind.FOREIGN_KEY, "a", "f"));
  }

  @Test
  void namesAForeignKeyAfterItsIndexOnOldServers() {
    String sql = "ALTER TABLE t ADD FOREIGN KEY k (i) REFERENCES p (i)";
    assertThat(listed(Script.reread(sql, "a", SESSION, 80013).constraints())).isEqualTo("a.k");
  }

  private static String listed(List<?> names) {
    return names.isEmpty() ? "-" : names.stream().map(Object::toString).collect(joining(" "));
  }
}
