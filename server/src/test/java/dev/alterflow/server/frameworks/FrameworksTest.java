package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.server.frameworks.MigrationTool.Migration;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real migration tools give the same result through the gateway as on MySQL itself. */
class FrameworksTest {
  private static MySqlServer mysql;

  private final Database live = newDatabase(mysql.port());
  private final Database twin = newDatabase(mysql.port());
  private final Blog liveBlog = new Blog(mysql, live);
  private final Blog twinBlog = new Blog(mysql, twin);

  @BeforeAll
  static void start() {
    mysql = MySqlServer.startLikeShared();
    try (TargetSession root = mysql.root()) {
      root.execute("CREATE USER %s IDENTIFIED BY '%s'".formatted(Database.USER, Database.PASSWORD));
    }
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
    tool.assertSeesNoDifference(live, twin);

    migrateBoth(tool, Migration.DROP);
    assertAlike(tool);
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
