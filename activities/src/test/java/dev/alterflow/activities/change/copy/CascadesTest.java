package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies of a table that cascades reach through a middle table, from another schema. */
class CascadesTest {
  private static final String WIDEN = "ALTER TABLE parcel MODIFY grams BIGINT";

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final String other = server.newDatabase();
  private final String depot = other + ".depot";
  private final Target target = server.target();
  private final TargetSession root = server.root();

  /** Depot n has van n, which has the parcels n, n + 10 and so on up to 100. */
  @BeforeEach
  void createTables() {
    run(
        "USE " + schema,
        "CREATE TABLE " + depot + " (id INT PRIMARY KEY, code INT UNIQUE)",
        "CREATE TABLE van (id INT PRIMARY KEY, depot INT, FOREIGN KEY (depot) REFERENCES "
            + depot
            + " (id) ON DELETE CASCADE)",
        "CREATE TABLE parcel (id INT PRIMARY KEY, van INT, grams INT, memo CHAR(3) DEFAULT 'new', FOREIGN KEY (van) REFERENCES van (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "INSERT INTO " + depot + " SELECT n, n FROM util.seq WHERE n <= 10",
        "INSERT INTO van SELECT id, id FROM " + depot,
        "INSERT INTO parcel SELECT n, 1 + (n - 1) % 10, n, 'old' FROM util.seq WHERE n <= 100");
  }

  @AfterEach
  void disconnect() {
    root.close();
    target.close();
  }

  @Test
  void cascadeOfMoreRowsThanOneRoundTakesSurvivesACrash() {
    run(
        "INSERT INTO parcel (id, van) SELECT 1000 * a.n + b.n, 1 FROM util.seq a, util.seq b WHERE a.n <= 25 AND b.n <= 1000");
    Copier copy = copier(WIDEN).makeReady();
    run("DELETE FROM " + depot + " WHERE id = 1");
    AtomicInteger syncs = new AtomicInteger();
    copy.supervisor.actions.put(
        "before-sync",
        () -> {
          if (syncs.incrementAndGet() == 2) {
            throw new Stopped("a crash");
          }
        });
    assertThatThrownBy(copy::finish).hasMessage("a crash");

    assertFinishesWith(copy, 90);
  }

  /** The second column is the number of rows in the table's own mirror. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MODIFY id BIGINT | 0",
        "DROP KEY van, ADD KEY (grams), ADD KEY by_van (van, grams) | 0",
        "RENAME COLUMN van TO truck | 100",
        "RENAME COLUMN van TO grams, RENAME COLUMN grams TO van, ADD KEY other (van) | 100"
      })
  void shadowStandsInForTheMirrorOnlyIfItHasTheLinkAndItsIndex(String change, String mirrored) {
    Copier copy = copier("ALTER TABLE parcel " + change).makeReady();
    assertThat(value("SELECT COUNT(*) FROM " + copy.tables.working().mirror(0).quoted()))
        .isEqualTo(mirrored);

    run("UPDATE van SET id = 22, depot = 1 WHERE id = 2", "DELETE FROM " + depot + " WHERE id = 1");

    assertFinishesWith(copy, 80);
  }

  @Test
  void linksIndexServesTheBackfillAndEndsInItsPlace() {
    run(
        "DROP TABLE parcel",
        "CREATE TABLE parcel (id INT PRIMARY KEY, van INT, grams INT, KEY light (grams), KEY load_ (van, grams), KEY heavy (grams DESC), FOREIGN KEY (van) REFERENCES van (id) ON DELETE CASCADE)",
        "INSERT INTO parcel SELECT n, 1 + n % 10, n FROM util.seq WHERE n <= 100");
    String wanted =
        root.one("SHOW CREATE TABLE parcel").text(1).replace("`grams` int", "`grams` bigint");
    Copier copy = copier(WIDEN);
    copy.steps.prepare();
    copy.steps.backfill();
    assertThat(root.query("SHOW KEYS FROM " + copy.shadow()))
        .extracting(row -> row.text(2))
        .containsOnly("PRIMARY", "load_");
    run("DELETE FROM " + depot + " WHERE id = 1");

    assertFinishesWith(copy, 90);

    assertThat(root.one("SHOW CREATE TABLE parcel").text(1)).isEqualTo(wanted);
    assertThat(root.one("CHECK TABLE parcel").text(3)).isEqualTo("OK");
    run("DELETE FROM " + depot + " WHERE id = 2");
    for (String index : List.of("light", "load_", "heavy")) {
      assertThat(value("SELECT COUNT(*) FROM parcel FORCE INDEX (" + index + ") WHERE grams > 0"))
          .isEqualTo("80");
    }
  }

  @Test
  void swapWaitsForAGrandparentsOpenCascade() {
    Copier copy = copier(WIDEN).makeReady();
    AtomicInteger locks = new AtomicInteger();
    try (TargetSession application = server.root()) {
      copy.supervisor.actions.put(
          "before-lock",
          () -> {
            if (locks.incrementAndGet() == 1) {
              application.execute("BEGIN");
              application.execute("DELETE FROM " + depot + " WHERE id = 1");
            }
          });
      copy.supervisor.actions.put("after-lock", () -> assertThat(locks).hasValueGreaterThan(1));
      copy.supervisor.actions.put("before-round", () -> application.execute("COMMIT"));

      assertFinishesWith(copy, 90);
    }
  }

  @Test
  void cascadeThatWasPreparedBeforeARestartIsTracedAtItsCommit() {
    Copier copy = copier(WIDEN).makeReady();
    String xid = " '" + schema + "'";
    try (TargetSession application = server.root()) {
      application.execute("XA START" + xid);
      application.execute("DELETE FROM " + depot + " WHERE id = 1");
      application.execute("XA END" + xid);
      application.execute("XA PREPARE" + xid);
      copy.steps.follow();
      application.execute("XA COMMIT" + xid);
    }

    assertFinishesWith(copy, 90);
  }

  @Test
  void middleRowThatComesBackUnderTheLockHidesNoCascade() {
    run(
        "CREATE TABLE land (id INT PRIMARY KEY)",
        "CREATE TABLE region (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES land (id) ON DELETE CASCADE)",
        "INSERT INTO land SELECT id FROM van",
        "INSERT INTO region SELECT id FROM van",
        "ALTER TABLE "
            + depot
            + " ADD FOREIGN KEY (code) REFERENCES "
            + schema
            + ".region (id) ON DELETE CASCADE");
    Copier copy = copier(WIDEN).makeReady();
    copy.supervisor.actions.put(
        "before-lock", () -> run("DELETE FROM land WHERE id = 1", "INSERT INTO land VALUES (1)"));
    copy.supervisor.actions.put("after-lock", () -> run("INSERT IGNORE INTO region VALUES (1)"));

    assertFinishesWith(copy, 90);
  }

  @Test
  void snapshotFromUnderTheBridgeSeesTheCascadesOfItsTime() {
    Copier copy = copier(WIDEN).makeReady();
    try (TargetSession reader = server.root()) {
      reader.execute("SET transaction_isolation = 'REPEATABLE-READ'");
      copy.supervisor.actions.put(
          "before-lock",
          () -> {
            boolean bridged = !root.query("SHOW TRIGGERS").isEmpty();
            run("DELETE FROM " + depot + " WHERE id = " + (bridged ? 2 : 1));
            reader.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
            if (bridged) {
              run("UPDATE van SET id = 33 WHERE id = 3", "DELETE FROM " + depot + " WHERE id = 4");
            }
          });
      copy.supervisor.actions.put("after-bridge", () -> reader.execute("COMMIT"));

      assertFinishesWith(copy, 70);
      assertThat(value("SELECT COUNT(*) FROM parcel WHERE van = 33")).isEqualTo("10");
      Row seen = reader.one("SELECT COUNT(*), SUM(van = 3) FROM " + schema + ".parcel");
      assertThat(List.of(seen.number(0), seen.number(1))).containsExactly(80L, 10L);
    }
  }

  @Test
  void rowThatWasCopiedBetweenTwoUpdatesOfItsKeyIsRemoved() {
    run(
        "CREATE TABLE stop (n INT, van INT, grams INT, PRIMARY KEY (n, van), FOREIGN KEY (van) REFERENCES van (id) ON UPDATE CASCADE)",
        "INSERT INTO stop SELECT id, id, 0 FROM van");
    Copier copy = copier("ALTER TABLE stop MODIFY grams BIGINT");
    copy.supervisor.actions.put("before-chunks", () -> run("UPDATE van SET id = 21 WHERE id = 1"));
    copy.supervisor.actions.put("after-chunks", () -> run("UPDATE van SET id = 31 WHERE id = 21"));

    copy.finish();

    assertThat(value("SELECT GROUP_CONCAT(van) FROM stop WHERE n = 1")).isEqualTo("31");
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void rowThatWasComparedBetweenTwoUpdatesOfItsKeyNeedsNoRepair() {
    run(
        "CREATE TABLE route (code VARCHAR(9) PRIMARY KEY)",
        "CREATE TABLE stop (n INT, route VARCHAR(9), grams INT, PRIMARY KEY (n, route), FOREIGN KEY (route) REFERENCES route (code) ON UPDATE CASCADE)",
        "INSERT INTO route VALUES ('first')",
        "INSERT INTO stop VALUES (1, 'first', 0)");
    Copier copy = copier("ALTER TABLE stop MODIFY grams BIGINT");
    copy.supervisor.actions.put(
        "before-compare", () -> run("UPDATE route SET code = 'second' WHERE code = 'first'"));
    copy.supervisor.actions.put("after-compare", () -> run("UPDATE route SET code = 'third'"));

    copy.finish();

    assertThat(value("SELECT GROUP_CONCAT(route) FROM stop")).isEqualTo("third");
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void cascadeWhileTheMirrorsFillIsNoMisfitOfARevert() {
    Copier copy = copier("ALTER TABLE parcel MODIFY grams DECIMAL(20, 2)");
    Applied applied = copy.finish();
    run("UPDATE parcel SET grams = 7 WHERE id = 1");
    Copier revert = copy.revert(applied);
    slowDownTheFill(revert);
    revert.supervisor.actions.put(
        "after-sync", () -> run("DELETE FROM " + depot + " WHERE id = 1"));

    assertFinishesWith(revert, 90);
  }

  @Test
  void cascadeWhileTheMirrorsFillLeavesNoRowUnderAKeyThatSortsAnew() {
    run("ALTER TABLE parcel MODIFY id VARCHAR(9)");
    Copier copy = copier("ALTER TABLE parcel MODIFY id VARCHAR(9) COLLATE utf8mb4_bin");
    copy.steps.prepare();
    run("UPDATE parcel SET grams = 7 WHERE id = '1'");
    slowDownTheFill(copy);
    copy.supervisor.actions.put("after-sync", () -> run("DELETE FROM " + depot + " WHERE id = 1"));
    copy.supervisor.actions.put(
        "before-chunks", () -> run("DELETE FROM " + depot + " WHERE id = 1"));

    assertFinishesWith(copy, 90);
  }

  @Test
  void revertTakesOverTheCascadesSinceTheSwapAndKeepsDroppedValues() {
    Copier copy = copier(WIDEN + ", DROP memo");
    Applied applied = copy.finish();
    run(
        "DELETE FROM " + depot + " WHERE id > 2",
        "UPDATE van SET id = 22 WHERE id = 2",
        "INSERT INTO parcel VALUES (3, 22, 3)",
        "ALTER TABLE van ADD plate INT FIRST");
    Copier revert = copy.revert(applied).makeReady();
    run("DELETE FROM " + depot + " WHERE id = 1");

    assertFinishesWith(revert, 11);
    assertThat(
            value("SELECT GROUP_CONCAT(id, ':', van, memo ORDER BY id) FROM parcel WHERE id < 5"))
        .isEqualTo("2:22old,3:22new");
  }

  @Test
  void cascadeIntoTheKeyRulesOutARevertThatRestoresValues() {
    run(
        "CREATE TABLE stop (van INT PRIMARY KEY, grams INT, FOREIGN KEY (van) REFERENCES van (id) ON UPDATE CASCADE)");

    assertThat(copier("ALTER TABLE stop DROP grams").plan.revertible()).isFalse();
    assertThat(copier("ALTER TABLE stop MODIFY grams BIGINT").plan.revertible()).isTrue();
  }

  @Test
  void middleRowThatWasWrittenWithoutTheLogGetsIntoItsMirror() {
    Copier copy = copier(WIDEN).makeReady();
    run("SET sql_log_bin = 0", "UPDATE van SET depot = 2 WHERE id = 1", "SET sql_log_bin = 1");
    copy.supervisor.actions.put("before-lock", () -> run("DELETE FROM " + depot + " WHERE id = 2"));

    assertFinishesWith(copy, 80);
  }

  @Test
  void minimalRowImagesDoForPrimaryKeysOnly() {
    run("SET binlog_row_image = MINIMAL");
    Copier copy = copier(WIDEN).makeReady();
    run("UPDATE van SET depot = 2 WHERE id = 1", "DELETE FROM " + depot + " WHERE id = 2");
    assertFinishesWith(copy, 80);

    run(
        "ALTER TABLE van ADD FOREIGN KEY (depot) REFERENCES "
            + depot
            + " (code) ON DELETE CASCADE");
    Copier byCode = copier("ALTER TABLE parcel MODIFY grams INT").makeReady();
    run("DELETE FROM " + depot + " WHERE id = 3");
    assertFails(byCode::finish, ErrorCode.UNSUPPORTED_SERVER, "binlog_row_image");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ALTER TABLE van ADD plate INT | whose changes cascade into it",
        "ALTER TABLE van DROP FOREIGN KEY van_ibfk_1 | whose changes cascade into it",
        "DELETE FROM %s | working table",
        "TRUNCATE %s | working table",
        "DROP TABLE %s | working table"
      })
  void outsideChangeToAParentOrAMirrorEndsTheCopy(String change, String message) {
    Copier copy = copier(WIDEN).makeReady();
    run(change.formatted(copy.tables.working().mirror(1).quoted()));

    assertFails(copy::finish, ErrorCode.OUTSIDE_CHANGE, message);
    copy.tables.tidy(root, false);
    assertThat(root.query("SHOW TABLES"))
        .extracting(row -> row.text(0))
        .containsExactly("parcel", "van");
  }

  @Test
  void writeToAParentThatIsLoggedAsAStatementEndsTheCopy() {
    Copier copy = copier(WIDEN).makeReady();
    run("SET transaction_isolation = 'REPEATABLE-READ'");
    run("SET binlog_format = STATEMENT", "DELETE FROM van", "SET binlog_format = ROW");

    assertFails(copy::finish, ErrorCode.OUTSIDE_CHANGE, "logged as a statement");
  }

  @Test
  void parentMayGetAnotherChildAndATrigger() {
    Copier copy = copier(WIDEN).makeReady();
    run(
        "CREATE TABLE driver (van INT PRIMARY KEY, FOREIGN KEY (van) REFERENCES van (id))",
        "CREATE TRIGGER noted BEFORE INSERT ON van FOR EACH ROW SET @van = NEW.id");

    assertFinishesWith(copy, 100);
  }

  @Test
  void cascadesThatCannotBeTracedAreRefused() {
    run(
        "CREATE TABLE zone (lat DOUBLE PRIMARY KEY)",
        "CREATE TABLE pin (id INT PRIMARY KEY, lat DOUBLE, FOREIGN KEY (lat) REFERENCES zone (lat) ON DELETE CASCADE)",
        "CREATE TABLE tag (id INT UNIQUE, van INT, FOREIGN KEY (van) REFERENCES van (id) ON DELETE CASCADE)",
        "CREATE TABLE scan (id INT PRIMARY KEY, tag INT, FOREIGN KEY (tag) REFERENCES tag (id) ON DELETE CASCADE)");

    assertFails(
        () -> copier("ALTER TABLE pin ADD n INT"), ErrorCode.UNSUPPORTED_TABLE, "lat is a DOUBLE");
    assertFails(
        () -> copier("ALTER TABLE scan ADD n INT"),
        ErrorCode.UNSUPPORTED_TABLE,
        "tag, which has no primary key");
  }

  /** Gives the log reader time to deliver a write while the mirrors are still empty. */
  private void slowDownTheFill(Copier copy) {
    copy.supervisor.actions.put("before-round", () -> run("DO SLEEP(0.05)"));
  }

  private void assertFinishesWith(Copier copy, int parcels) {
    copy.finish();
    assertThat(value("SELECT COUNT(*) FROM parcel")).isEqualTo(Integer.toString(parcels));
    assertThat(copy.supervisor.messages).isEmpty();
  }

  private static void assertFails(Runnable work, ErrorCode code, String message) {
    assertThatThrownBy(work::run)
        .hasMessageContaining(message)
        .matches(e -> e instanceof AlterflowException known && known.is(code), code.name());
  }

  private Copier copier(String sql) {
    return Copier.of(target, schema, sql);
  }

  private void run(String... statements) {
    List.of(statements).forEach(root::execute);
  }

  private String value(String query) {
    return root.one(query).text(0);
  }
}
