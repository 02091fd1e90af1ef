package dev.alterflow.activities.mysql.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerChecksTest {
  private static final AtomicInteger ACCOUNTS = new AtomicInteger();
  private static MySqlServer server;

  private final TargetSession root = server.root();
  private final String user = "user" + ACCOUNTS.incrementAndGet();
  private final Target target =
      new Target(
          TargetSettings.withDefaults("main", new Login(server.login().url(), user, "hush")));

  @BeforeAll
  static void start() {
    server = MySqlServer.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void createAccount() {
    root.execute("CREATE USER " + user + " IDENTIFIED BY 'hush'");
  }

  @AfterEach
  void close() {
    // MySQL keeps partial_revokes on while any account has such a revoke.
    root.execute("DROP USER IF EXISTS " + user);
    root.execute("SET GLOBAL partial_revokes = OFF");
    target.close();
    root.close();
  }

  @Test
  void theListedGrantsPassEveryCheck() {
    grantAll(user);
    assertThat(ServerChecks.all(target))
        .hasSizeGreaterThan(15)
        .allSatisfy(
            check -> assertThat(check.ok() && check.fix() == null).as("%s", check).isTrue());
    requireForCopy("shop");
  }

  @Test
  void theFixesMendAnAccountWithoutGrants() {
    assertThat(failed(target))
        .contains("grant:log_stream", "grant:locks", "grant:tables", "foreign_keys_visible");
    assertRefused("shop", "needs XA_RECOVER_ADMIN", "Run: GRANT PROCESS ON *.* TO `" + user);
    ServerChecks.all(target).forEach(this::mend);
    assertThat(ServerChecks.all(target)).allMatch(check -> check.ok() && check.fix() == null);
  }

  @Test
  void anAncestorThatCascadesMustBeReadable() {
    TableName ancestor = new TableName(server.newDatabase(), "owner");
    root.execute("CREATE TABLE " + ancestor.quoted() + " (id INT PRIMARY KEY)");
    root.execute("GRANT REFERENCES, REPLICATION CLIENT ON *.* TO " + user);
    Runnable check =
        () -> {
          try (TargetSession session = target.connect()) {
            ServerChecks.requireForAncestor(session, ancestor);
          }
        };

    assertFails(ErrorCode.UNSUPPORTED_SERVER, check, "cannot read it", "Run: GRANT SELECT ON");
    root.execute("GRANT SELECT ON " + ancestor.quoted() + " TO " + user);
    check.run();
  }

  @Test
  void grantsThroughARoleCountOnceItIsActive() {
    root.execute("CREATE ROLE changer");
    grantAll("changer");
    root.execute("GRANT changer TO " + user);
    assertThat(failed(target)).isNotEmpty();
    root.execute("SET DEFAULT ROLE changer TO " + user);
    assertThat(failed(target)).isEmpty();
    requireForCopy("shop");
  }

  @Test
  void theGrantsOfTheManualSufficeForTheirSchemaAlone() throws IOException {
    String page = Files.readString(Path.of("../docs/production.md"));
    String account = page.substring(page.indexOf("CREATE USER"), page.indexOf("### Optional"));
    List<String> grants =
        Pattern.compile("(?ms)^GRANT .*?;").matcher(account).results().map(r -> r.group()).toList();
    grants.forEach(grant -> root.execute(grant.replace("'alterflow'@'%'", user)));

    assertThat(failed(target)).isEmpty();
    requireForCopy("shop");
    assertRefused("shops", "TRIGGER on shops");
    root.execute("CREATE DATABASE unseen");
    root.execute("CREATE DATABASE shop");
    root.execute("CREATE TABLE shop.t (id INT PRIMARY KEY)");
    root.execute("CREATE TABLE unseen.c (id INT, FOREIGN KEY (id) REFERENCES shop.t (id))");
    root.execute("CREATE TRIGGER shop.fire BEFORE INSERT ON shop.t FOR EACH ROW SET @a = 1");
    try (TargetSession session = target.connect()) {
      assertThat(Catalog.foreignKeys(session, new TableName("shop", "t"))).hasSize(1);
      assertThat(Catalog.triggers(session, new TableName("shop", "t"))).hasSize(1);
      session.execute("CREATE DATABASE _af_12_side");
      session.execute("CREATE DATABASE _alterflow");
      session.query("XA RECOVER");
    }
  }

  @Test
  void aGrantOnTheSchemaItselfHidesAPattern() {
    grantAll(user);
    root.execute("REVOKE TRIGGER ON *.* FROM " + user);
    root.execute("GRANT TRIGGER ON `%`.* TO " + user);
    requireForCopy("a_b");
    root.execute("GRANT SELECT ON `a\\_b`.* TO " + user);
    assertRefused("a_b", "needs TRIGGER on a_b", "ON `a\\_b`.*");
    requireForCopy("axb");
  }

  @Test
  void seesPartialRevokes() {
    root.execute("SET GLOBAL partial_revokes = ON");
    grantAll(user);
    root.execute("REVOKE TRIGGER ON `o``d d`.* FROM " + user);
    requireForCopy("shop");
    assertRefused("o`d d", "needs TRIGGER on o`d d");
    root.execute(
        "REVOKE SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES ON hr.* FROM "
            + user);
    assertRefused("shop", "hides the foreign keys of hr");
    ServerChecks.all(target).forEach(this::mend);
    requireForCopy("shop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "read_only | SET GLOBAL super_read_only = ON",
        "binlog_format | SET GLOBAL binlog_format = 'MIXED'",
        "binlog_order_commits | SET GLOBAL binlog_order_commits = OFF",
        "lock_instrumentation | UPDATE performance_schema.setup_instruments SET enabled = 'NO'"
            + " WHERE name LIKE '%/mdl'",
        "transaction_instrumentation | UPDATE performance_schema.setup_instruments SET enabled = 'NO'"
            + " WHERE name = 'transaction'",
        "transaction_instrumentation | UPDATE performance_schema.setup_consumers SET enabled = 'NO'"
            + " WHERE name = 'events_transactions_current'",
        "transaction_instrumentation | UPDATE performance_schema.setup_actors SET enabled = 'NO'",
        "transaction_instrumentation | DELETE FROM performance_schema.setup_actors"
      })
  void aWrongSettingRefusesACopyUntilItsFixIsRun(String name, String spoil) {
    grantAll(user);
    root.execute(spoil);
    assertThat(failed(target)).containsExactly(name);
    assertRefused("shop", "Cannot copy a table of shop on target main", "Run: ");
    ServerChecks.all(target).forEach(this::mend);
    requireForCopy("shop");
  }

  @Test
  void aShortRetentionWarnsButRefusesNothing() {
    grantAll(user);
    root.execute("SET GLOBAL binlog_expire_logs_seconds = 600");
    assertThat(failed(target)).containsExactly("log_retention");
    requireForCopy("shop");
    assertThat(ServerChecks.retentionWarning(root, 100_000, 0)).isEmpty();
    assertThat(ServerChecks.retentionWarning(root, 100_000, 100).map(Warning::code))
        .contains("LOG_RETENTION");
    assertThat(ServerChecks.retentionWarning(root, 100_000_000, 0)).isPresent();
    ServerChecks.all(target).forEach(this::mend);
    assertThat(failed(target)).isEmpty();
    root.execute("SET GLOBAL binlog_expire_logs_seconds = 0");
    assertThat(ServerChecks.retentionWarning(root, Long.MAX_VALUE / 4, 1)).isEmpty();
  }

  @Test
  void triggersAndFunctionsNeedTheServersTrust() {
    grantAll(user);
    root.execute("SET GLOBAL log_bin_trust_function_creators = OFF");
    String create = "CREATE FUNCTION util.one() RETURNS INT DETERMINISTIC RETURN 1";
    try (TargetSession session = target.connect()) {
      assertThat(failed(target)).isEmpty();
      assertThatThrownBy(() -> session.execute(create)).hasMessageContaining("SUPER");
      ServerChecks.all(target).forEach(this::mend);
      session.execute(create);
      session.execute("CREATE DEFINER = root@localhost VIEW util.roots AS SELECT 1");
      session.execute("CREATE DEFINER = nobody@localhost VIEW util.orphan AS SELECT 1");
    }
  }

  @Test
  void findsWhatOnlyARestartMends() {
    try (MySqlServer other = MySqlServer.start("--binlog-do-db=shop", "--performance-schema=OFF");
        Target filtered = other.target()) {
      assertThat(failed(filtered))
          .containsExactly("log_filters", "lock_instrumentation", "transaction_instrumentation");
    }
    try (MySqlServer other = MySqlServer.start("--binlog-ignore-db=shop");
        Target filtered = other.target();
        TargetSession session = other.session()) {
      assertThat(failed(filtered)).isEmpty();
      assertThatThrownBy(() -> ServerChecks.requireForCopy(filtered, session, "shop"))
          .hasMessageContaining("without binlog-ignore-db=shop");

      TableName table = new TableName("util", "seq");
      UnloggedWrites.Baseline before = UnloggedWrites.requireNone(session, table, null);
      assertThat(UnloggedWrites.requireNone(session, table, before)).isEqualTo(before);
      session.execute("CREATE DATABASE shop");
      session.execute("USE shop");
      LogPosition end = BinaryLog.end(session);
      session.execute("TRUNCATE util.seq");
      assertThat(BinaryLog.end(session)).isEqualTo(end);
      assertFails(
          ErrorCode.OUTSIDE_CHANGE,
          () -> UnloggedWrites.requireNone(session, table, before),
          "truncated");
    }
    try (MySqlServer other = MySqlServer.start("--skip-log-bin");
        Target unlogged = other.target()) {
      assertThat(failed(unlogged)).containsExactly("log_bin");
      other.kill();
      assertThat(failed(unlogged)).containsExactly("connection");
    }
  }

  @Test
  void refusesAServerThatReplicatesWithoutLoggingEvenForAMoment() {
    TableName table = new TableName("util", "seq");
    try (MySqlServer other = MySqlServer.start("--log-slave-updates=OFF");
        Target unlogged = other.target()) {
      UnloggedWrites.Baseline before;
      try (TargetSession session = other.session();
          TargetSession admin = other.root()) {
        assertThat(failed(unlogged)).isEmpty();
        before = UnloggedWrites.requireNone(session, table, null);
        UnloggedWrites.requireNone(session, table, before);

        admin.execute(
            "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'nobody', SOURCE_PORT = "
                + server.port());
        admin.execute("START REPLICA SQL_THREAD");
        assertThat(failed(unlogged)).containsExactly("unlogged_writes");
        assertFails(
            ErrorCode.UNSUPPORTED_SERVER,
            () -> ServerChecks.requireForCopy(unlogged, session, "util"),
            "log_replica_updates=ON");
        assertFails(
            ErrorCode.UNSUPPORTED_SERVER,
            () -> UnloggedWrites.requireNone(session, table, null),
            "replication channel");

        admin.execute("STOP REPLICA");
        admin.execute("RESET REPLICA ALL");
        assertThat(failed(unlogged)).isEmpty();
        assertFails(
            ErrorCode.UNSUPPORTED_SERVER,
            () -> UnloggedWrites.requireNone(session, table, before),
            "started or stopped");
        UnloggedWrites.requireNone(
            session, table, UnloggedWrites.requireNone(session, table, null));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | SET sql_log_bin = 0",
        "false | SET NAMES utf8mb4; set @@SESSION.SQL_LOG_BIN:=off",
        "true  | SET sql_log_bin = 0; DO 1; SET sql_log_bin = 1"
      })
  void refusesAnInitConnectThatLeavesLoggingOff(boolean accepted, String initConnect) {
    root.execute("SET GLOBAL init_connect = ?", initConnect);
    try {
      assertThat(UnloggedWritesCheck.run(ServerState.read(root)).ok()).isEqualTo(accepted);
    } finally {
      root.execute("SET GLOBAL init_connect = ''");
    }
  }

  @Test
  void refusesClustersWhoseOtherMembersWrite() {
    String group = "group_replication_group_name";
    String single = "group_replication_single_primary_mode";
    assertThat(UnloggedWritesCheck.run(serverWith(Map.of(group, "g", single, "ON"))).ok()).isTrue();
    assertThat(UnloggedWritesCheck.run(serverWith(Map.of(group, "g", single, "OFF"))).ok())
        .isFalse();
    assertThat(
            UnloggedWritesCheck.run(
                    serverWith(
                        Map.of(
                            "wsrep_on",
                            "ON",
                            "log_replica_updates",
                            "OFF",
                            "log_slave_updates",
                            "OFF")))
                .ok())
        .isFalse();
  }

  @Test
  void givesFixesThatWorkOnRds() {
    ServerState rds = serverWith(Map.of("basedir", "/rdsdbbin/mysql/", "binlog_format", "MIXED"));
    root.execute(
        "CREATE TABLE mysql.rds_configuration SELECT 'binlog retention hours' AS name, CAST(NULL AS CHAR(9)) AS value");

    List<TargetCheck> failed =
        ServerChecks.all(target, rds).stream().filter(check -> !check.ok()).toList();

    assertThat(failed)
        .extracting(TargetCheck::fix)
        .containsExactly(null, "CALL mysql.rds_set_configuration('binlog retention hours', 24)");
    assertThat(failed.get(0).message())
        .endsWith("in the DB parameter group, set binlog_format = 'ROW'");
    root.execute("UPDATE mysql.rds_configuration SET value = '24'");
    assertThat(LogRetentionCheck.run(rds, Duration.ofHours(24)).ok()).isTrue();
  }

  @Test
  void namesUnlistedReplicasAndChecksListedOnes() {
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        Target alone = primary.target();
        TargetSession session = primary.session();
        TargetSession admin = replica.root();
        Target listing =
            new Target(
                new TargetSettings(
                    "main",
                    primary.login(),
                    Map.of("east", new Login(replica.login().url(), "watcher", "hush")),
                    2,
                    TargetSettings.Limits.DEFAULT,
                    Duration.ofHours(1),
                    false,
                    JobOptions.NONE))) {
      String named = ":" + replica.port() + " (server_id " + replica.port() + ")";
      assertThat(ServerChecks.all(alone))
          .allMatch(TargetCheck::ok)
          .anyMatch(check -> check.message().contains(named));

      assertThat(ServerChecks.unlistedReplicaWarning(alone, session))
          .hasValueSatisfying(warning -> assertThat(warning.message()).contains(named));

      admin.execute("CREATE USER watcher IDENTIFIED BY 'hush'");
      admin.execute("GRANT REPLICATION CLIENT ON *.* TO watcher");
      admin.execute(
          "UPDATE performance_schema.setup_instruments SET enabled = 'NO' WHERE name = 'transaction'");
      assertThat(ServerChecks.unlistedReplicaWarning(listing, session)).isEmpty();
      for (List<String> missing :
          List.of(
              List.of("SELECT ON performance_schema", "cannot read _alterflow"),
              List.of("setup_instruments"))) {
        assertFails(
            ErrorCode.UNSUPPORTED_SERVER,
            () -> ServerChecks.requireForCopy(listing, session, "util"),
            missing.toArray(String[]::new));
        ServerChecks.all(listing).stream()
            .filter(check -> !check.ok())
            .forEach(check -> Splitter.on("; ").split(check.fix()).forEach(admin::execute));
      }
      assertThat(failed(listing)).isEmpty();

      // A copy waits for a replica that is away, so its plan must not refuse.
      replica.kill();
      ServerChecks.requireForCopy(listing, session, "util");
    }
  }

  @Test
  void aRefusedLoginIsAFailedCheckWithoutThePassword() {
    root.execute("ALTER USER " + user + " IDENTIFIED BY 'another'");
    assertThat(ServerChecks.all(target))
        .singleElement()
        .satisfies(check -> assertThat(check.message()).contains("denied").doesNotContain("hush"));
  }

  @Test
  void refusesOldAndForeignServers() {
    assertThat(VersionCheck.run("8.0.13", 80013).ok()).isTrue();
    assertThat(VersionCheck.run("8.0.12", 80012).ok()).isFalse();
    assertThat(VersionCheck.run("10.11.6-MariaDB", 101106).ok()).isFalse();
  }

  private void grantAll(String account) {
    Grant.statements(account, server.version()).forEach(root::execute);
  }

  private void mend(TargetCheck check) {
    if (check.fix() != null) {
      Splitter.on("; ").split(check.fix()).forEach(root::execute);
    }
  }

  private static List<String> failed(Target checked) {
    return ServerChecks.all(checked).stream()
        .filter(one -> !one.ok())
        .map(TargetCheck::name)
        .toList();
  }

  private void requireForCopy(String schema) {
    try (TargetSession session = target.connect()) {
      ServerChecks.requireForCopy(target, session, schema);
    }
  }

  private void assertRefused(String schema, String... parts) {
    assertFails(ErrorCode.UNSUPPORTED_SERVER, () -> requireForCopy(schema), parts);
  }

  private static void assertFails(ErrorCode code, Runnable call, String... parts) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(AlterflowException.class, e -> assertThat(e.is(code)).isTrue())
        .hasMessageContainingAll(parts);
  }

  /** The real server, with the variables of a kind of server that a test cannot start. */
  private ServerState serverWith(Map<String, String> variables) {
    ServerState real = ServerState.read(root);
    Map<String, String> values = new HashMap<>(real.variables().values());
    values.putAll(variables);
    return new ServerState(root, real.facts(), new Variables(values), real.privileges());
  }
}
