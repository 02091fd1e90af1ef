package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies and reverts of tables with foreign keys and triggers end as MySQL's own ALTER would. */
class FamilySwapTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";
  private static final String NARROW = "ALTER TABLE t MODIFY n INT";

  private final MySqlServer server = MySqlServer.shared();

  @Test
  void childKeepsItsKeysAndIndexesAndItsKeptTableBlocksNothing() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE p (id INT PRIMARY KEY)",
            "CREATE TABLE $other.q (a INT, b CHAR(2), PRIMARY KEY (a, b))",
            "CREATE TABLE t (id INT PRIMARY KEY, n INT, p INT, a INT, b CHAR(2), up INT,"
                + " CONSTRAINT small CHECK (n < 9), FOREIGN KEY (p) REFERENCES p (id), KEY (n),"
                + " CONSTRAINT `to q` FOREIGN KEY (a, b) REFERENCES $other.q (a, b) ON DELETE RESTRICT,"
                + " FOREIGN KEY (up) REFERENCES t (id))",
            "INSERT INTO p VALUES (1), (2)",
            "SET foreign_key_checks = 0",
            "INSERT INTO t (id, n, p, up) VALUES (1, 1, 1, NULL), (2, 2, 2, 1), (3, 3, 99, 99)",
            "SET foreign_key_checks = 1")) {
      // MySQL 9.6 would otherwise refuse to alter the twin, because of its orphan.
      family.alterTwin("SET foreign_key_checks = 0");
      family.alterTwin(WIDEN);
      family.alterTwin("SET foreign_key_checks = 1");
      Copier copy = family.copier(WIDEN);
      Applied applied = copy.finish();
      family.run(
          "DELETE FROM t WHERE id = 1", "DELETE FROM t WHERE id = 2", "DELETE FROM p WHERE id = 2");
      family.run("DELETE FROM p", "INSERT INTO t (id, a, b) VALUES (4, 4, 'x')");
      family.assertLikeTwin();

      copy.revert(applied).finish();
      family.alterTwin("SET foreign_key_checks = 0");
      family.alterTwin(NARROW);
      family.alterTwin("SET foreign_key_checks = 1");
      family.run("DELETE FROM p", "INSERT INTO t (id, up) VALUES (5, 1), (6, 5)");
      family.assertLikeTwin();
    }
  }

  @Test
  void childrenAreEnforcedWhileTheyReferToTheShadowAndAfterwards() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
            "CREATE TABLE goes (id INT PRIMARY KEY, t INT,"
                + " FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE ON UPDATE CASCADE)",
            "CREATE TABLE $other.holds (id INT PRIMARY KEY, t INT, u INT,"
                + " CONSTRAINT one FOREIGN KEY (t) REFERENCES $own.t (id),"
                + " CONSTRAINT two FOREIGN KEY (u) REFERENCES $own.t (id) ON DELETE SET NULL)",
            "CREATE TRIGGER adopts AFTER INSERT ON t FOR EACH ROW INSERT INTO goes VALUES (NEW.id, NEW.id)",
            "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 40",
            "INSERT INTO $other.holds SELECT id, 1, id FROM t")) {
      AtomicInteger next = new AtomicInteger(1);
      Runnable writes =
          () -> {
            int id = next.addAndGet(3);
            family.run(
                "DELETE FROM t WHERE id = 1",
                "DELETE FROM t WHERE id = " + id,
                "UPDATE goes SET t = " + id,
                "INSERT INTO t VALUES (100 + " + id + ", 0)",
                "UPDATE t SET id = -id WHERE id = 100 + " + id);
            family.runOrBeRefused("DELETE IGNORE FROM t WHERE id = 1", 1451);
          };
      Copier copy = family.copier(WIDEN);
      copy.supervisor.actions.put("before-lock", writes);
      Applied applied = copy.finish();
      family.alterTwin(WIDEN);
      writes.run();
      family.assertLikeTwin();

      Copier revert = copy.revert(applied);
      revert.supervisor.actions.put("before-lock", writes);
      revert.finish();
      family.alterTwin(NARROW);
      writes.run();
      family.assertLikeTwin();
    }
  }

  @Test
  void parentOfManyChildrenGetsItsKeysNamesAfterTheSwap() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE p (id INT PRIMARY KEY)",
            "CREATE TABLE t (id INT PRIMARY KEY, n INT, CONSTRAINT up FOREIGN KEY (id) REFERENCES p (id))")) {
      for (int child = 0; child < 6; child++) {
        family.run("CREATE TABLE c" + child + " (id INT KEY, FOREIGN KEY (id) REFERENCES t (id))");
      }

      family.copier(WIDEN).finish();

      family.alterTwin(WIDEN);
      family.assertLikeTwin();
    }
  }

  @Test
  void keyThatChangesDuringTheRevertOfADroppedColumnKeepsItsChildren() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 7)",
            "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE ON UPDATE CASCADE)",
            "INSERT INTO t VALUES (1, 1)",
            "INSERT INTO c VALUES (1)")) {
      Copier copy = family.copier("ALTER TABLE t DROP n");
      Copier revert = copy.revert(copy.finish());
      AtomicInteger locks = new AtomicInteger();
      revert.supervisor.actions.put(
          "before-lock",
          () -> {
            // The first lock builds the bridge. Before the second, the child has moved.
            if (locks.incrementAndGet() > 1) {
              family.run("UPDATE t SET id = id + 1");
            }
          });

      revert.finish();

      family.alterTwin("UPDATE t SET n = DEFAULT");
      family.assertLikeTwin();
    }
  }

  /** MySQL 9.6 keeps the cascades to the children that come before the one that refuses. */
  @Test
  void childrenKeepTheirOrder() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
            "CREATE TABLE z (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
            "CREATE TABLE a (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id))",
            "INSERT INTO t VALUES (1, 1)",
            "INSERT INTO z VALUES (1)",
            "INSERT INTO a VALUES (1)")) {
      family.copier(WIDEN).finish();
      family.alterTwin(WIDEN);

      family.run("DELETE IGNORE FROM t");

      family.assertLikeTwin();
    }
  }

  @Test
  void replaceCascadesDuringTheSwapOrRulesItOutWhereMySqlItselfWouldNotCascade() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
            "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
            "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 9",
            "INSERT INTO c SELECT id FROM t",
            "REPLACE INTO t VALUES (1, 0)")) {
      if (family.root.first("SELECT 1 FROM c WHERE id = 1").isPresent()) {
        assertThatThrownBy(() -> family.copier(WIDEN))
            .hasMessageContaining("REPLACE")
            .matches(
                e ->
                    e instanceof AlterflowException known
                        && known.is(ErrorCode.UNSUPPORTED_SERVER));
        return;
      }
      Copier copy = family.copier(WIDEN);
      AtomicInteger id = new AtomicInteger(1);
      copy.supervisor.actions.put(
          "before-lock",
          () -> family.run("REPLACE INTO t VALUES (" + id.incrementAndGet() + ", 0)"));

      copy.finish();

      family.alterTwin(WIDEN);
      family.assertLikeTwin();
    }
  }

  @Test
  void childrenFollowARenamedColumnAndTable() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, up INT, FOREIGN KEY (up) REFERENCES t (id))",
            "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (code))",
            "INSERT INTO t VALUES (1, 7, 1)")) {
      String rename = "ALTER TABLE t RENAME COLUMN code TO Number, RENAME TO u";
      Copier copy = family.copier(rename);
      Applied applied = copy.finish();
      family.alterTwin(rename);
      family.run("INSERT INTO c VALUES (7)", "INSERT INTO c VALUES (8)");
      family.assertLikeTwin();

      copy.revert(applied).finish();
      family.alterTwin("ALTER TABLE u RENAME COLUMN Number TO code, RENAME TO t");
      family.assertLikeTwin();
    }
  }

  @Test
  void copiesOfAParentAndItsChildAreRevertedInAnyOrder() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
            "CREATE TABLE c (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES t (id))",
            "INSERT INTO t VALUES (1, 1), (2, 2)")) {
      Copier parent = family.copier(WIDEN);
      Applied parentApplied = parent.finish();
      Copier child = family.copier("ALTER TABLE c MODIFY n BIGINT");
      Applied childApplied = child.finish();
      family.run("INSERT INTO c VALUES (1, 1)");

      parent.revert(parentApplied).finish();
      child.revert(childApplied).finish();

      family.run("DELETE FROM t WHERE id = 1", "INSERT INTO c VALUES (3, 3)");
      family.assertLikeTwin();
    }
  }

  @Test
  void missingRightsAreNamedWithTheirGrantBeforeAnyWork() {
    try (Family family =
            new Family(
                server,
                "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE $other.c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES $own.t (id))",
                "CREATE TRIGGER by_root BEFORE INSERT ON t FOR EACH ROW DO 1");
        Target limited =
            new Target(
                TargetSettings.withDefaults(
                    "main", new Login(server.login().url(), family.schema, "")))) {
      String account = family.schema;
      family.root.execute("CREATE USER " + account);
      family.root.execute(
          "GRANT REPLICATION SLAVE, REPLICATION CLIENT, PROCESS, XA_RECOVER_ADMIN, REFERENCES, SELECT ON *.* TO "
              + account);
      for (String schema : List.of(family.schema, "_alterflow", "\\_af\\_%")) {
        family.root.execute("GRANT ALL ON `" + schema + "`.* TO " + account);
      }

      for (String lacking : List.of("_other", "SYSTEM_USER")) {
        AlterflowException refusal =
            catchThrowableOfType(
                AlterflowException.class, () -> Copier.of(limited, family.schema, WIDEN));
        assertThat(refusal.problem().code()).isEqualTo("UNSUPPORTED_SERVER");
        assertThat(refusal).hasMessageContaining(lacking);
        Pattern.compile("Run: (GRANT .*? TO `\\w+`@`%`)")
            .matcher(refusal.getMessage())
            .results()
            .forEach(fix -> family.root.execute(fix.group(1)));
        limited.reconnect();
      }
      Copier.of(limited, family.schema, WIDEN).finish();

      family.alterTwin(WIDEN);
      family.assertLikeTwin();
    }
  }

  @Test
  void triggersKeepTheirTextOrderAndSettings() {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT, note VARCHAR(20))",
            "CREATE TRIGGER `a é` BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n * 2",
            "CREATE DEFINER = `no@body`@localhost TRIGGER gone AFTER DELETE ON t FOR EACH ROW DO 1",
            "SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT', character_set_client = latin1,"
                + " collation_connection = latin1_german2_ci",
            "CREATE TRIGGER `z ü` BEFORE INSERT ON t FOR EACH ROW  SET NEW.n = NEW.n + 1",
            "CREATE TRIGGER noted BEFORE UPDATE ON t FOR EACH ROW"
                + " BEGIN /* ; */ SET NEW.\"note\" = 'it''s\\\\ é' || _utf8mb4'😀' || OLD.id; END",
            "SET character_set_client = utf8mb4",
            "CREATE TRIGGER first BEFORE INSERT ON t FOR EACH ROW PRECEDES `a é` SET NEW.note = NEW.n",
            "INSERT INTO t VALUES (1, 1, '')")) {
      Copier copy = family.copier(WIDEN).makeReady();
      family.run("INSERT INTO t VALUES (2, 2, '')");
      Applied applied = copy.finish();
      family.alterTwin(WIDEN);
      family.run("INSERT INTO t VALUES (3, 3, '')", "UPDATE t SET n = 5 WHERE id = 1");
      family.assertLikeTwin();

      copy.revert(applied).finish();
      family.alterTwin(NARROW);
      family.run("INSERT INTO t VALUES (4, 4, '')", "UPDATE t SET n = 6 WHERE id = 2");
      family.assertLikeTwin();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1 | DROP n | trigger x cannot be created",
        "CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW DO 1 | RENAME TO $other.t | another schema",
        "ALTER TABLE t ADD FOREIGN KEY (n) REFERENCES nowhere (id) | ADD m INT | does not exist",
        "ALTER TABLE t ADD CONSTRAINT t_ibfk_with_a_very_long_end_to_its_name FOREIGN KEY (n) REFERENCES t (id)"
            + " | ADD m INT | too long"
      })
  void swapThatCouldNotBeExactIsRefusedWhenPlanned(String setUp, String clause, String cause) {
    try (Family family =
        new Family(
            server,
            "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
            "SET foreign_key_checks = 0",
            setUp)) {
      assertThatThrownBy(() -> family.copier("ALTER TABLE t " + clause))
          .hasMessageContaining(cause)
          .matches(
              e -> e instanceof AlterflowException known && known.is(ErrorCode.UNSUPPORTED_TABLE));
    }
  }
}
