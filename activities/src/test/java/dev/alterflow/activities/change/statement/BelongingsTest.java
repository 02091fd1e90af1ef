package dev.alterflow.activities.change.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.copy.Family;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * DROP TABLE and TRUNCATE of tables with foreign keys, triggers and named CHECKs, and their
 * reverts.
 */
class BelongingsTest {
  private static final String UNCHECKED = "SET foreign_key_checks = 0";
  private static final String CHECKED = "SET foreign_key_checks = 1";

  private static final List<String> TABLE =
      List.of(
          "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, p INT, up INT, n INT, CONSTRAINT positive CHECK (n > 0), CHECK (n < 999),"
              + " FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE, CONSTRAINT t_up FOREIGN KEY (up) REFERENCES t (id) ON DELETE RESTRICT ON UPDATE CASCADE)",
          "CREATE TRIGGER doubles BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n * 2",
          "CREATE TRIGGER adds BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n + 1");

  private final Family family = family();

  @AfterEach
  void close() {
    family.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE t",
        "TRUNCATE t",
        "DROP TABLE c, t",
        "DROP TABLE p, t, c",
        "TRUNCATE c"
      })
  void endsAsMySqlsOwnStatement(String sql) {
    OneJob.of(family, UNCHECKED + ";" + sql).apply();

    onTwin(family, sql);
    family.run(writes(10));
    family.assertLikeTwin();
    if (sql.equals("DROP TABLE t")) {
      // The names are free again, and the child refers to the new table.
      family.run(TABLE.toArray(String[]::new));
      family.run(writes(20));
      family.assertLikeTwin();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE t",
        "TRUNCATE t",
        "DROP TABLE c, t",
        "DROP TABLE p, t, c",
        "TRUNCATE c"
      })
  void revertGivesAllBack(String sql) {
    OneJob job = OneJob.of(family, UNCHECKED + ";" + sql);
    OneJob revert = job.revert(job.apply());

    revert.apply();
    revert.apply();

    family.run(writes(10));
    family.assertLikeTwin();
    assertThat(Schemas.startingWith(family.root, job.context.mark())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"DROP TABLE t, 3730", "TRUNCATE t, 1701"})
  void parentGetsMySqlsOwnError(String sql, int errno) {
    assertThatThrownBy(() -> OneJob.of(family, sql))
        .isInstanceOfSatisfying(
            AlterflowException.class,
            e -> {
              assertThat(e.is(ErrorCode.MYSQL_ERROR)).isTrue();
              assertThat(e.problem().mysqlErrno()).isEqualTo(errno);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DELETE FROM p WHERE id = 2                               | INSERT INTO p VALUES (2) | (id = 2) has no parent
      CREATE TRIGGER adds AFTER DELETE ON p FOR EACH ROW DO 0  | DROP TRIGGER adds        | Trigger already exists
      """)
  void revertIsRefusedUntilItCanBeExact(String change, String remedy, String cause) {
    OneJob job = OneJob.of(family, "DROP TABLE t, c");
    Applied applied = job.apply();
    family.root.execute(change);

    job.revert(applied).assertFails(ErrorCode.NOT_REVERTIBLE, cause);
    family.root.execute(remedy);
    job.revert(applied).apply();

    family.assertLikeTwin();
  }

  @Test
  void revertOfADropDoesBeforeItsLockAllThatNeedsNone() {
    OneJob job = OneJob.of(family, "DROP TABLE t, c");
    OneJob revert = job.revert(job.apply());
    TableName kept = new TableName(family.schema, job.context.mark() + "_old0");
    revert.supervisor.actions.put(
        "before-lock",
        () -> {
          assertThat(Catalog.triggers(family.root, kept)).hasSize(2);
          assertThat(Constraints.links(family.root, kept))
              .extracting(ForeignKeyLink::name)
              .containsExactlyInAnyOrder("t_up", "c_ibfk_1");
          throw new IllegalStateException("a crash");
        });
    assertThatThrownBy(revert::apply).hasMessage("a crash");

    revert.supervisor.actions.clear();
    revert.apply();
    family.assertLikeTwin();
  }

  @Test
  void tableOfAnotherEngineKeepsItsNamedCheck() {
    family.run(
        "CREATE TABLE m (n INT, CONSTRAINT small CHECK (n < 9)) ENGINE=MyISAM",
        "INSERT INTO m VALUES (1)");
    OneJob job = OneJob.of(family, "TRUNCATE m");
    Applied applied = job.apply();
    family.run("INSERT INTO m VALUES (9)");
    job.revert(applied).apply();
    family.assertLikeTwin();
  }

  @Test
  void dropRunsAsWrittenIfARenameWouldMakeTheNameOfACheckTooLong() {
    family.run("CREATE TABLE m (n INT, CONSTRAINT m_chk_" + "x".repeat(50) + " CHECK (n < 9))");
    Plan plan = OneJob.of(family, "DROP TABLE m").plan;
    assertThat(plan).isInstanceOf(Plan.Native.class);
    assertThat(plan.summary().reason()).contains("keeps nothing", "too long");
  }

  /** Each state that a revert passes through, {@link Belongings#settle} passes through as well. */
  @Test
  void everyStatementOfARevertAndOfSettlingMayBeTheLast() {
    OneJob job = OneJob.of(family, UNCHECKED + "; TRUNCATE t");
    Applied applied = job.apply();
    onTwin(family, "TRUNCATE t");
    Belongings belongings =
        new Belongings((Plan.SetAside) job.plan, job.context.mark(), true, false);
    OneJob revert = job.revert(applied);
    int statements = belongings.bringBack(family.root).commits();

    for (int done = 1; done <= statements; done++) {
      try (TargetSession session = family.target.connect()) {
        belongings.bringBack(session).first(done).run(session);
        if (done == statements) {
          // One at a time, as if each attempt died after its first statement.
          for (int step = 0; step < 2 * statements; step++) {
            family.runOrBeRefused("INSERT INTO t VALUES (99, 1, NULL, -5)", 1205);
            belongings.settle(session).first(1).run(session);
          }
          assertThat(belongings.settle(session).isEmpty()).isTrue();
        }
        family.runOrBeRefused("INSERT INTO t VALUES (99, 1, NULL, -5)", 1205);
        family.runOrBeRefused("INSERT INTO t VALUES (99, 77, NULL, 5)", 1205);
      }
      revert.rollBack();
      family.assertLikeTwin();
    }
  }

  @Test
  void truncationThatLosesItsConnectionRefusesWritesUntilItIsFinished() {
    OneJob job = OneJob.of(family, UNCHECKED + "; TRUNCATE t");
    job.supervisor.actions.put(
        "after-rename",
        () ->
            family.root.execute(
                "KILL " + family.root.one("SELECT IS_USED_LOCK(?)", job.context.mark()).number(0)));
    assertThatThrownBy(job::apply).isInstanceOf(MySqlException.class);
    assertThatThrownBy(() -> family.root.execute("INSERT INTO t VALUES (9, 1, NULL, 1)"))
        .isInstanceOfSatisfying(MySqlException.class, e -> assertThat(e.errno()).isEqualTo(1205));

    job.apply();

    onTwin(family, "TRUNCATE t");
    family.run(writes(10));
    family.assertLikeTwin();
  }

  private static Family family() {
    Family family = new Family(MySqlServer.shared(), "CREATE TABLE p (id INT PRIMARY KEY)");
    family.run(TABLE.toArray(String[]::new));
    family.run(
        "CREATE TABLE c (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO p VALUES (1), (2)",
        "INSERT INTO t VALUES (1, 1, NULL, 1), (2, 2, 1, 1)",
        "INSERT INTO c VALUES (1, 1), (2, 2)");
    return family;
  }

  private static void onTwin(Family family, String sql) {
    Stream.of(UNCHECKED, sql, CHECKED).forEach(family::alterTwin);
  }

  private static String[] writes(int id) {
    return Stream.of(
            "INSERT INTO t VALUES (%1$d, 1, NULL, 3)",
            "INSERT INTO t VALUES (%1$d + 1, 1, NULL, -3)",
            "INSERT INTO t VALUES (%1$d + 2, 77, NULL, 3)",
            "INSERT INTO c VALUES (%1$d, %1$d)",
            "INSERT INTO c VALUES (%1$d + 1, 1)",
            "DELETE FROM t WHERE id = 1",
            "DELETE FROM p WHERE id = 2")
        .map(sql -> sql.formatted(id))
        .toArray(String[]::new);
  }
}
