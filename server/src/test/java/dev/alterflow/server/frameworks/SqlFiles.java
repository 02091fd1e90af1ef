package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The clients that send a file of SQL as it is. */
abstract class SqlFiles implements MigrationTool {
  static Path file(Migration migration) {
    return FILES
        .resolve("sql")
        .resolve(
            switch (migration) {
              case CREATE -> "V1__create.sql";
              case WIDEN -> "V2__widen.sql";
              case NARROW -> "V3__narrow.sql";
              case DROP -> "drop.sql";
            });
  }

  static final class MysqlClient extends SqlFiles {
    @Override
    public void migrate(Database database, Migration migration) {
      run("mysql", database, "--execute=source " + file(migration));
    }

    @Override
    public void assertSeesNoDifference(Database one, Database other) {
      assertThat(dump(one)).isEqualTo(dump(other));
    }

    private static String dump(Database database) {
      return run(
          "mysqldump",
          database,
          "--single-transaction",
          "--no-tablespaces",
          "--set-gtid-purged=OFF",
          "--skip-comments");
    }

    private static String run(String program, Database database, String... options) {
      List<String> command = new ArrayList<>();
      command.addAll(
          List.of(Programs.find(program), "--no-defaults", "--default-character-set=utf8mb4"));
      command.addAll(List.of("--host=" + ServerProcess.HOST, "--port=" + database.port()));
      command.addAll(List.of("--user=" + Database.USER, "--password=" + Database.PASSWORD));
      command.addAll(List.of(options));
      command.add(database.name());
      return Programs.run(command);
    }
  }

  /** Sends each file as one query of several statements. */
  static final class ConnectorJ extends SqlFiles {
    @Override
    public void migrate(Database database, Migration migration) {
      String url = database.url() + "?allowMultiQueries=true";
      try (Connection connection =
              DriverManager.getConnection(url, Database.USER, Database.PASSWORD);
          java.sql.Statement statement = connection.createStatement()) {
        statement.execute(Files.readString(file(migration)));
      } catch (SQLException | IOException e) {
        throw new AssertionError(e);
      }
    }
  }
}
