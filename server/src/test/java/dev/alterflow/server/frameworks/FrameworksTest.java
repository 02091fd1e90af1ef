package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobPatch;
import dev.alterflow.server.frameworks.MigrationTool.Migration;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real migration tools give the same result through the gateway as on MySQL itself. */
class FrameworksTest {
  private static final int GATEWAY_PORT = ServerProcess.freePort();

  private static Stack stack;
  private static MySqlServer mysql;
  private static NodeProcess node;

  private final Database live = newDatabase(GATEWAY_PORT);
  private final Database twin = newDatabase(mysql.port());
  private final Blog liveBlog = new Blog(mysql, live);
  private final Blog twinBlog = new Blog(mysql, twin);

  @BeforeAll
  static void start() {
    stack = Stack.builder().hideKeptTables().build();
    mysql = stack.mysql();
    try (TargetSession root = mysql.root()) {
      root.execute("CREATE USER %s IDENTIFIED BY '%s'".formatted(Database.USER, Database.PASSWORD));
    }
    node = stack.startProcess(GATEWAY_PORT, Database.USER);
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  static Stream<Named<MigrationTool>> tools() {
    return Stream.of(
        named("mysql", new SqlFiles.MysqlClient()),
        named("Connector/J", new SqlFiles.ConnectorJ()),
        named("Flyway", new FlywayTool()),
        named("Liquibase", new LiquibaseTool()),
        named("Django", new DjangoTool()),
        named("Knex", new KnexTool()));
  }

  @ParameterizedTest
  @MethodSource("tools")
  void migratesForwardsAndBackwardsUnderWrites(MigrationTool tool) {
    migrateBoth(tool, Migration.CREATE);
    liveBlog.fill();
    twinBlog.fill();

    for (Migration migration : List.of(Migration.WIDEN, Migration.NARROW)) {
      liveBlog.writeDuring(() -> migrateBoth(tool, migration));
      twinBlog.catchUpWith(liveBlog);
      assertAlike(tool);
    }
    assertThat(copies()).as("the type change and its reversal").hasSizeGreaterThanOrEqualTo(2);
    tool.assertSeesNoDifference(live, twin);

    migrateBoth(tool, Migration.DROP);
    assertAlike(tool);
  }

  @Test
  void flywaysSecondRunWaitsForTheJobOfTheRunWhoseNodeWasKilled() {
    FlywayTool flyway = new FlywayTool();
    migrateBoth(flyway, Migration.CREATE);
    liveBlog.fill();
    twinBlog.fill();

    Future<?> first = Background.run("first run", () -> FlywayTool.slowlyUpTo(live, 2).migrate());
    await(
        "the copy",
        () ->
            copies().stream()
                .anyMatch(job -> job.progress() != null && job.progress().rowsCopied() > 0));
    Job copy = Iterables.getOnlyElement(copies());
    node.kill();
    assertThatThrownBy(() -> Background.join(first, Stack.TIMEOUT))
        .isInstanceOf(FlywayException.class);
    // MySQL may take a while to notice that the gateway has gone, and holds Flyway's lock
    // meanwhile.
    await("the first run's sessions to end", () -> sessions("TRUE") == 0);
    node.restart();

    Future<?> second = Background.run("second run", () -> flyway.migrate(live, Migration.WIDEN));
    await("the second run to wait", () -> sessions("info LIKE '%waiting_for_alterflow%'") == 1);
    node.client().tune(copy.id(), new JobPatch(null, 5000, 0L, null));
    Background.join(second, Stack.TIMEOUT);

    Instant ended = node.client().job(copy.id()).finishedAt();
    assertThat(jobs())
        .filteredOn(job -> job.sql().equals(copy.sql()) && job.createdAt().isBefore(ended))
        .extracting(Job::id)
        .containsExactly(copy.id());
    // MySQL cannot roll a migration back, so the statement before the interrupted one ran twice.
    try (TargetSession session = stack.connect(twin.name())) {
      session.execute("UPDATE post SET views = views + 1000 WHERE id = 1");
    }
    flyway.migrate(twin, Migration.WIDEN);
    assertAlike(flyway);
  }

  private List<Job> jobs() {
    return node.client().jobs(JobFilter.ALL).stream()
        .filter(job -> live.name().equals(job.database()))
        .toList();
  }

  private List<Job> copies() {
    return jobs().stream().filter(job -> "copy".equals(job.method())).toList();
  }

  private static long sessions(String condition) {
    try (TargetSession root = mysql.root()) {
      return root.one(
              "SELECT COUNT(*) FROM information_schema.processlist WHERE user = ? AND " + condition,
              Database.USER)
          .number(0);
    }
  }

  private static void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .atMost(Stack.TIMEOUT)
        .until(condition);
  }

  private void migrateBoth(MigrationTool tool, Migration migration) {
    Future<?> direct = Background.run("twin", () -> tool.migrate(twin, migration));
    tool.migrate(live, migration);
    Background.join(direct, Stack.TIMEOUT);
  }

  private void assertAlike(MigrationTool tool) {
    Snapshot found = snapshot(tool, live);
    Snapshot wanted = snapshot(tool, twin);
    assertThat(found.difference(wanted)).isEmpty();
    assertThat(found.counters()).isEqualTo(wanted.counters());
    assertThat(found.workingTables()).isEmpty();
  }

  /** The tool's own tables also hold the times of its runs, which this leaves out. */
  private static Snapshot snapshot(MigrationTool tool, Database database) {
    Snapshot snapshot = Snapshot.of(mysql, database.name());
    try (TargetSession session = Application.connect(mysql, database.name())) {
      tool.bookkeeping()
          .forEach(
              (table, columns) ->
                  snapshot
                      .rows()
                      .computeIfPresent(
                          table,
                          (name, rows) ->
                              Snapshot.lines(session, "SELECT " + columns + " FROM " + name)));
    }
    return snapshot;
  }

  private static Database newDatabase(int port) {
    String name = mysql.newDatabase();
    try (TargetSession root = mysql.root()) {
      root.execute("GRANT ALL ON " + name + ".* TO " + Database.USER);
    }
    return new Database(port, name);
  }
}
