package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.testing.MySqlServer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Stops a cut-over after each of its statements. Until the next attempt, a write of the application
 * is either refused or right; and that attempt ends with the old tables or the new ones.
 */
class SwapFaultTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";
  private static final String NARROW = "ALTER TABLE t MODIFY n INT";

  /** The guard's error, and that of a key which a stale working table still has. */
  private static final Integer[] REFUSALS = {1205, 1451};

  private static MySqlServer server;

  @BeforeAll
  static void startServer() {
    server = MySqlServer.startLikeShared();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  /**
   * Each swap that is finished is followed by its revert, so faults hit both directions in turn.
   */
  @ParameterizedTest
  @CsvSource({
    "bridge, ''",
    "move-child, ''",
    "rename, ''",
    "rename, ', CONSTRAINT positive CHECK (n >= 0)'"
  })
  void everyStatementMayBeTheLast(String point, String check) {
    try (Family family = family(server, check)) {
      String change = WIDEN;
      Copier copy = family.copier(change);
      boolean more = true;
      for (int done = 0; more; done++) {
        more = cutShort(copy, point, done);
        write(family, 20 * done + 10);

        // As after a pause or a cancel.
        Optional<Applied> applied = copy.steps.removeBridge();
        if (applied.isPresent()) {
          family.alterTwin(change);
        }
        family.run(writes(20 * done + 20));
        family.assertLikeTwin();

        if (applied.isPresent()) {
          change = change.equals(WIDEN) ? NARROW : WIDEN;
          boolean reverts = change.equals(NARROW) && check.isEmpty();
          copy = reverts ? copy.revert(applied.get()) : family.copier(change);
        }
      }
      copy.finish();
      family.alterTwin(change);
      family.assertLikeTwin();
    }
  }

  @Test
  void swapIsFinishedAfterMySqlWasKilledAndAReplicaEndsTheSame() {
    try (MySqlServer primary = MySqlServer.startLikeShared();
        MySqlServer replica = primary.replica();
        Family family = family(primary, "")) {
      Copier copy = family.copier(WIDEN);
      // The guard stands, and one of the user's triggers is on neither table.
      cutShort(copy, "rename", 5);
      primary.restart();
      family.reconnect();
      write(family, 10);
      copy.finish();
      family.alterTwin(WIDEN);
      family.run(writes(20));
      family.assertLikeTwin();

      LogPosition end = BinaryLog.end(family.root);
      try (TargetSession there = replica.root()) {
        Awaitility.await()
            .pollInSameThread()
            .until(
                () ->
                    there
                            .one("SELECT MASTER_POS_WAIT(?, ?, 1) >= 0", end.file(), end.offset())
                            .number(0)
                        == 1);
        family.assertLikeTwin(there);
      }
    }
  }

  @Test
  void parentThatIsRenamedUnderTheBridgeGetsItsChildrenBackAndLosesTheBridge() {
    try (Family family = family(server, "")) {
      Copier copy = family.copier(WIDEN);
      cutShort(copy, "move-child", 2);
      family.run("RENAME TABLE t TO u");

      assertThat(copy.steps.removeBridge()).isEmpty();

      family.run("INSERT INTO u VALUES (10, 1)", "DELETE FROM u WHERE id = 1");
      family.assertLikeTwin();
    }
  }

  /** Runs that many statements of one batch, cuts the connection, and says whether it has more. */
  private static boolean cutShort(Copier copy, String point, int done) {
    AtomicBoolean more = new AtomicBoolean();
    copy.supervisor.actions.put(
        "before-" + point,
        () -> {
          TargetSession fenced = copy.supervisor.fenced;
          StatementBatch batch;
          try (TargetSession reader = copy.tables.context().target().borrow()) {
            batch = batchAt(point, copy.tables, reader);
          }
          batch.first(done).run(fenced);
          more.set(done < batch.commits());
          fenced.abort();
          throw new IllegalStateException("a crash");
        });
    assertThatThrownBy(copy::finish).hasMessage("a crash");
    copy.supervisor.actions.clear();
    return more.get();
  }

  private static StatementBatch batchAt(String point, CopyTables tables, TargetSession reader) {
    return switch (point) {
      case "bridge" -> new Bridge(tables).build(tables.mapping(reader));
      case "move-child" ->
          new Children(tables)
              .statements(reader, tables.attachments().childTables().get(0), tables.shadow());
      default -> new Handover(tables).statements(reader);
    };
  }

  private static Family family(MySqlServer on, String check) {
    return new Family(
        on,
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES p (id)"
            + check
            + ")",
        "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
        "CREATE TRIGGER doubles BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 2 * NEW.n",
        "CREATE TRIGGER adopts AFTER INSERT ON t FOR EACH ROW INSERT INTO c VALUES (NEW.id)",
        "INSERT INTO p SELECT n FROM util.seq WHERE n <= 400",
        "INSERT INTO t SELECT id, id FROM p WHERE id % 10 <> 0");
  }

  private static void write(Family family, int id) {
    for (String sql : writes(id)) {
      family.runOrBeRefused(sql, REFUSALS);
    }
  }

  private static String[] writes(int id) {
    return Stream.of(
            "INSERT INTO t VALUES (?, 1)",
            "INSERT INTO t VALUES (? + 100, 1)",
            "INSERT INTO c VALUES (? + 100)",
            "UPDATE t SET n = 0 WHERE id = ? + 1",
            "DELETE FROM t WHERE id = ? + 2",
            "DELETE FROM p WHERE id = ? + 2",
            "DELETE FROM p WHERE id = ? + 3")
        .map(sql -> sql.replace("?", Integer.toString(id)))
        .toArray(String[]::new);
  }
}
