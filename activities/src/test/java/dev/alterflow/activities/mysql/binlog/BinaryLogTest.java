package dev.alterflow.activities.mysql.binlog;

import static dev.alterflow.activities.mysql.binlog.Watch.TIMEOUT;
import static dev.alterflow.activities.mysql.binlog.Watch.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs a server of its own: settings, purges, crashes and a failover. */
class BinaryLogTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

  private static MySqlServer server;

  @BeforeAll
  static void start() {
    server =
        MySqlServer.start(
            "--gtid-mode=ON",
            "--enforce-gtid-consistency=ON",
            "--lower-case-table-names=1",
            "--secure-file-priv=");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aStreamGoesOnOnAnotherServerByItsGtids() {
    try (Watch purge = new Watch(server, TABLE)) {
      reset(purge);
    }
    try (Watch watch = new Watch(server, TABLE);
        MySqlServer replica = server.replica()) {
      ChangeStream stream = watch.open();
      String tagged = server.version() >= 80300 ? "'AUTOMATIC:some_tag'" : "AUTOMATIC";
      watch.run(
          "INSERT INTO t VALUES (1)",
          "SET gtid_next = 'ffeeddcc-0000-1111-2222-333344445555:5000000000'",
          "INSERT INTO t VALUES (2)",
          "SET gtid_next = " + tagged,
          "INSERT INTO t VALUES (3)",
          "FLUSH BINARY LOGS",
          "INSERT INTO t VALUES (4)");
      watch.catchUp(stream);
      LogPosition checkpoint = stream.take(3).position();
      assertSameGtids(watch.writer, stream.take(1).position(), watch.end());
      // The replica's own log must show these writes to a working table as the job's, too.
      try (TargetSession own = server.session()) {
        OwnWrites.markSession(own);
        own.execute("USE " + watch.schema);
        own.execute("CREATE TABLE _af_7_new LIKE t");
        own.execute("INSERT INTO _af_7_new VALUES (4)");
      }
      watch.run(
          "CREATE TRIGGER _af_7_del AFTER DELETE ON t FOR EACH ROW DELETE FROM _af_7_new",
          "DELETE FROM t WHERE id = 4");

      try (Target promoted = replica.target();
          TargetSession session = replica.session()) {
        await().atMost(TIMEOUT).until(() -> BinaryLog.isAvailable(session, watch.end()));
        LogPosition there;
        try (ChangeStream resumed =
            ChangeStream.open(promoted, watch.table, watch.key, checkpoint, watch.own())) {
          assertThat(resumed.awaitPosition(BinaryLog.end(session), TIMEOUT)).isTrue();
          there = resumed.take(0).position();
          Changes rest = resumed.take(9);
          assertThat(rest.keys()).containsExactlyElementsOf(ids(4));
          assertSameGtids(session, rest.position(), BinaryLog.end(session));
        }
        // A checkpoint from early in the new stream: its offset is before CREATE TABLE.
        LogPosition early = new LogPosition(there.serverUuid(), there.file(), 4, there.gtids());
        try (ChangeStream again =
            ChangeStream.open(promoted, watch.table, watch.key, early, watch.own())) {
          assertThat(again.awaitPosition(BinaryLog.end(session), TIMEOUT)).isTrue();
          assertThat(again.take(9).keys()).containsExactlyElementsOf(ids(4));
        }
        assertThat(BinaryLog.isAvailable(session, withGtids(checkpoint, null))).isFalse();
        assertThat(
                BinaryLog.isAvailable(
                    session, withGtids(checkpoint, checkpoint.serverUuid() + ":9999")))
            .isFalse();
      }
    }
  }

  @Test
  void aPositionIsAvailableBeforeItsLastTransactionIsVisible() throws Exception {
    try (Watch watch = new Watch(server, TABLE);
        TargetSession held = server.root()) {
      ChangeStream stream = watch.open();
      watch.run(
          "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'",
          "SET GLOBAL rpl_semi_sync_source_timeout = 600000, GLOBAL rpl_semi_sync_source_enabled = 1");
      held.setTimeout(TIMEOUT);
      CompletableFuture<Long> insert =
          CompletableFuture.supplyAsync(
              () -> held.execute("INSERT INTO " + watch.table.name().quoted() + " VALUES (1)"));
      try {
        await().atMost(TIMEOUT).until(() -> stream.pending() == 1);
        LogPosition read = watch.drain(stream).position();
        assertThat(watch.writer.query("SELECT id FROM t")).isEmpty();
        assertThat(watch.end().gtids()).isEqualTo(watch.start.gtids());
        assertThat(BinaryLog.isAvailable(watch.writer, read)).isTrue();
      } finally {
        watch.run("SET GLOBAL rpl_semi_sync_source_enabled = 0");
      }
      assertThat(insert.get()).isEqualTo(1);
    }
  }

  @Test
  void theNextFileClosesAGapInTheGtidsOfTheStart() {
    try (Watch watch = new Watch(server, TABLE)) {
      ChangeStream stream = watch.open(withGtids(watch.start, ""), 9);
      watch.run("FLUSH BINARY LOGS");
      assertSameGtids(watch.writer, watch.drain(stream).position(), watch.end());
    }
  }

  @Test
  void aPurgedOrResetPositionIsLost() {
    try (Watch watch = new Watch(server, TABLE)) {
      assertThat(BinaryLog.isAvailable(watch.writer, watch.start)).isTrue();
      watch.run("INSERT INTO t VALUES (1)", "FLUSH BINARY LOGS");
      LogPosition start = watch.start;
      LogPosition askew =
          new LogPosition(start.serverUuid(), start.file(), start.offset() + 3, null);
      assertThat(BinaryLog.isAvailable(watch.writer, askew)).isFalse();

      LogPosition end = watch.end();
      await()
          .atMost(TIMEOUT)
          .until(
              () -> {
                watch.run("PURGE BINARY LOGS TO '" + end.file() + "'");
                return !BinaryLog.isAvailable(watch.writer, start);
              });
      assertThatThrownBy(watch::open)
          .isInstanceOf(PositionLostException.class)
          .hasMessageContaining("purged");
      assertThat(BinaryLog.isAvailable(watch.writer, end)).isTrue();
      reset(watch);
      assertThat(BinaryLog.isAvailable(watch.writer, end)).isFalse();
    }
  }

  @Test
  void checksumsMayComeAndGo() {
    try (Watch watch = new Watch(server, TABLE)) {
      ChangeStream stream = watch.open();
      watch.run(
          "INSERT INTO t VALUES (1)",
          "SET GLOBAL binlog_checksum = NONE",
          "INSERT INTO t VALUES (2)");
      LogPosition without = watch.end();
      watch.run(
          "INSERT INTO t VALUES (3)",
          "SET GLOBAL binlog_checksum = CRC32",
          "INSERT INTO t VALUES (4)");
      assertThat(watch.drain(stream).keys()).containsExactlyElementsOf(ids(1, 2, 3, 4));
      assertThat(watch.since(without).keys()).containsExactlyElementsOf(ids(3, 4));
    }
  }

  @Test
  void namesFoldWhereTheServerFoldsThem() {
    try (Watch watch = new Watch(server, TABLE)) {
      watch.run("INSERT INTO T VALUES (1)");
      TableDefinition capitals =
          watch.table.at(new TableName(watch.schema.toUpperCase(Locale.ROOT), "T"));
      try (ChangeStream stream =
          ChangeStream.open(watch.target, capitals, watch.key, watch.start, watch.own())) {
        assertThat(watch.drain(stream).keys()).containsExactlyElementsOf(ids(1));
      }
      watch.run("TRUNCATE T");
      watch.assertFails(watch.open(), ErrorCode.OUTSIDE_CHANGE, "TRUNCATE");
    }
  }

  @Test
  void loadDataLoggedAsAStatementEndsTheStream(@TempDir Path folder) throws IOException {
    Path rows = Files.writeString(folder.resolve("rows"), "1\n2\n");
    try (Watch watch = new Watch(server, TABLE, "CREATE TABLE other LIKE t")) {
      ChangeStream stream = watch.open();
      watch.run("SET binlog_format = STATEMENT, transaction_isolation = 'REPEATABLE-READ'");
      watch.writer.execute("LOAD DATA INFILE ? INTO TABLE other", rows.toString());
      watch.catchUp(stream);
      watch.writer.execute("LOAD DATA INFILE ? INTO TABLE t", rows.toString());
      watch.assertFails(stream, ErrorCode.OUTSIDE_CHANGE, "logged as a statement");
    }
  }

  @Test
  void anIncidentEndsTheStream() {
    try (Watch watch = new Watch(server, TABLE, "CREATE TABLE plain (n INT) ENGINE = MyISAM")) {
      watch.run(
          "SET GLOBAL binlog_stmt_cache_size = 4096, GLOBAL max_binlog_stmt_cache_size = 4096");
      try (TargetSession writer = server.root()) {
        assertThatThrownBy(
                () ->
                    writer.execute("INSERT INTO " + watch.schema + ".plain SELECT n FROM util.seq"))
            .isInstanceOf(MySqlException.class);
      } finally {
        watch.run(
            "SET GLOBAL max_binlog_stmt_cache_size = DEFAULT, GLOBAL binlog_stmt_cache_size = DEFAULT");
      }
      watch.assertFails(watch.open(), ErrorCode.UNSUPPORTED_SERVER, "failed to log a change");
    }
  }

  @Test
  void anUnknownOrDamagedEventEndsTheStream() throws IOException {
    try (Watch watch = new Watch(server, TABLE)) {
      watch.run("INSERT INTO t VALUES (1)");
      LogPosition end = watch.end();
      Path file = Path.of(watch.writer.one("SELECT @@datadir").text(0), end.file());
      // The last event is the commit: a header of 19 bytes, 8 of its own and a checksum of 4.
      long commit = end.offset() - 31;
      try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "rw")) {
        log.seek(commit + 4);
        log.write(28);
        try {
          watch.assertFails(
              watch.open(), ErrorCode.UNSUPPORTED_SERVER, "does not match its checksum");
          log.seek(commit + 4);
          log.write(99);
          watch.assertFails(watch.open(), ErrorCode.UNSUPPORTED_SERVER, "unknown type 99");
        } finally {
          log.seek(commit + 4);
          log.write(16);
        }
      }
    }
  }

  @Test
  void theReaderConnectsAsTheUrlSays() {
    try (Watch watch = new Watch(server, TABLE)) {
      watch.run(
          "CREATE USER secure IDENTIFIED WITH caching_sha2_password BY 'sécret' REQUIRE SSL",
          "CREATE USER plain IDENTIFIED WITH caching_sha2_password BY 'sécret'",
          "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO secure, plain",
          "INSERT INTO t VALUES (1)");
      assertThat(readAs(watch, "secure", "sslMode=REQUIRED&useCompression=true")).isEqualTo(1);
      assertThat(readAs(watch, "plain", "sslMode=DISABLED&allowPublicKeyRetrieval=true"))
          .isEqualTo(1);
      assertThatThrownBy(() -> readAs(watch, "plain", "sslMode=VERIFY_CA"))
          .isInstanceOf(MySqlException.class);
    }
  }

  @Test
  void aFrozenServerIsNoticedAndACrashedOneIsReadOn() {
    LogPosition start;
    try (Watch watch = new Watch(server, TABLE)) {
      start = watch.start;
      ChangeStream stream = watch.open();
      ChangeStream closed = watch.open();
      watch.run("INSERT INTO t VALUES (1)");
      watch.catchUp(stream);
      server.freeze();
      closed.close();
      await()
          .atMost(TIMEOUT)
          .untilAsserted(
              () ->
                  assertThatThrownBy(stream::pending)
                      .isInstanceOfSatisfying(
                          MySqlException.class, e -> assertThat(e.isConnectionLoss()).isTrue()));
      server.restart();
      try (TargetSession root = server.root()) {
        root.execute("INSERT INTO " + watch.table.name().quoted() + " VALUES (2)");
        ChangeStream resumed = watch.open(start, 9);
        assertThat(resumed.awaitPosition(BinaryLog.end(root), TIMEOUT)).isTrue();
        assertThat(resumed.take(9).keys()).containsExactlyElementsOf(ids(1, 2));
      }
    }
  }

  private static int readAs(Watch watch, String user, String parameters) {
    Login login = new Login(server.login().url() + "?" + parameters, user, "sécret");
    try (Target target = new Target(TargetSettings.withDefaults("main", login));
        ChangeStream stream =
            ChangeStream.open(target, watch.table, watch.key, watch.start, watch.own())) {
      return watch.drain(stream).keys().size();
    }
  }

  private static void reset(Watch watch) {
    watch.run(server.version() >= 80200 ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
  }

  private static LogPosition withGtids(LogPosition position, String gtids) {
    return new LogPosition(position.serverUuid(), position.file(), position.offset(), gtids);
  }

  private static void assertSameGtids(TargetSession session, LogPosition ours, LogPosition theirs) {
    assertThat(session.one("SELECT GTID_SUBTRACT(?, '')", ours.gtids()).text(0).replace("\n", ""))
        .isEqualTo(theirs.gtids());
  }
}
