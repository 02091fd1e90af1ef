package dev.alterflow.server.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.server.testing.TemporalServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node from the archive, with the sample configuration, runs the manual's examples. */
class ArchiveIT {
  private static Installation installation;
  private static MySqlServer mysql;
  private static ServerProcess node;

  @BeforeAll
  static void install(@TempDir Path folder) throws Exception {
    installation = new Installation(folder);
    mysql = MySqlServer.start();
    createAccountsAsComposeDoes();
    int port = ServerProcess.freePort();
    installation.export("ALTERFLOW_URL", "http://127.0.0.1:" + port);
    installation.export("ALTERFLOW_TOKEN", "0f".repeat(24));
    Path sample = installation.home().resolve("conf/alterflow.yml");
    Map<String, String> addresses =
        Map.of(
            "127.0.0.1:7233", TemporalServer.shared().address(),
            "127.0.0.1:3306", "127.0.0.1:" + mysql.port(),
            "port: 8080}", "port: " + port + "}",
            "port: 8081}", "port: " + ServerProcess.freePort() + "}");
    String configuration = Files.readString(sample);
    for (Map.Entry<String, String> address : addresses.entrySet()) {
      assertThat(configuration).contains(address.getKey());
      configuration = configuration.replace(address.getKey(), address.getValue());
    }
    installation.write("node.yml", configuration);
    node =
        new ServerProcess(
            Scratch.create("archive"),
            installation.command("JAVA_OPTS=-Xmx512m exec alterflow server node.yml"));
    node.start(() -> ServerProcess.listens(port));
    installation.succeed(
        "alterflow target check main; alterflow submit 'CREATE DATABASE shop;"
            + " CREATE TABLE shop.orders (id INT PRIMARY KEY, total INT NOT NULL)'");
    installation.succeed("mysql -e 'INSERT INTO shop.orders VALUES (1, 5)'");
  }

  private static void createAccountsAsComposeDoes() throws Exception {
    installation.writeProgram(
        "links/mysql",
        "exec '%s' --no-defaults -h 127.0.0.1 -P %d -u root --default-character-set=utf8mb4 \"$@\""
            .formatted(Programs.find("mysql"), mysql.port()));
    installation.export("ALTERFLOW_MYSQL_PASSWORD", "it's \\ \"odd\" $HOME");
    installation.succeed(
        "mysql -e 'DROP USER IF EXISTS alterflow'\n"
            + "MYSQL_ROOT_PASSWORD= TEMPORAL_MYSQL_PASSWORD=other MIGRATOR_MYSQL_PASSWORD=third '"
            + Installation.CHECKOUT.resolve("deploy/compose/create-accounts.sh")
            + "'");
  }

  @AfterAll
  static void stop() {
    if (node != null) {
      node.close();
    }
    mysql.close();
  }

  @Test
  void runsTheFirstCommandsOfTheManual() throws Exception {
    String example = installation.example("cli.md", "alterflow plan");

    assertThat(installation.succeed(example.replaceFirst("export .*", ""))).contains("done in");
    assertThat(query("SELECT total FROM shop.orders")).isEqualTo("5.00");
  }

  @Test
  void runsThePipelineScriptsOfTheManualTwice() throws Exception {
    String folder = installation.example("pipelines.md", "migrations/*.sql");

    installation.write("migrations/010.ddl.sql", "ALTER TABLE orders ADD currency CHAR(3);");
    installation.succeed(folder);
    installation.write("migrations/011.dml.sql", "UPDATE orders SET currency = 'EUR';");
    installation.write(
        "migrations/012.ddl.sql", "ALTER TABLE orders MODIFY currency CHAR(3) NOT NULL");

    // A second ADD of the column would fail.
    installation.succeed(folder);

    assertThat(query("SHOW COLUMNS FROM shop.orders LIKE 'currency'")).contains("char(3)\tNO");
  }

  @Test
  void runsTheJavaProgramOfTheManual() throws Exception {
    installation.write("Migrate.java", installation.example("pipelines.md", "class Migrate"));

    installation.succeed(
        "\"$JAVA_HOME/bin/java\" -cp '" + installation.home() + "/lib/alterflow.jar' Migrate.java");

    assertThat(query("SHOW COLUMNS FROM shop.orders LIKE 'note'")).contains("text");
  }

  @Test
  void anArgumentInThePosixLocaleIsRightOrRefused() throws Exception {
    String submit = " submit -d shop 'CREATE TABLE größe_注文 (n INT)'";
    assertThat(installation.succeed("alterflow" + submit)).contains("größe_注文");

    Installation.Result bare =
        installation.run(
            "\"$JAVA_HOME/bin/java\" -jar '"
                + installation.home()
                + "/lib/alterflow.jar'"
                + submit);

    assertThat(bare.output()).containsAnyOf("not text in this locale", "'größe_注文' already exists");
    assertThat(query("SHOW TABLES FROM shop LIKE 'gr%'")).isEqualTo("größe_注文");
  }

  private static String query(String sql) throws Exception {
    return installation.succeed("mysql --skip-column-names -e \"" + sql + "\"").strip();
  }
}
