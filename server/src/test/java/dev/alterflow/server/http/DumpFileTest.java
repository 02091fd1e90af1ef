package dev.alterflow.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.Programs;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpFileTest {
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE shelf (id INT PRIMARY KEY, name VARCHAR(40) COMMENT 'café; -- no comment')",
          """
          CREATE TABLE book (id INT AUTO_INCREMENT PRIMARY KEY, shelf INT, title TEXT, n INT,
            FULLTEXT KEY (title), CONSTRAINT on_shelf FOREIGN KEY (shelf) REFERENCES shelf (id))
          """,
          "CREATE TABLE `odd ``name;` (d DATE NOT NULL) PARTITION BY HASH (YEAR(d)) PARTITIONS 2",
          "CREATE VIEW a_listing AS SELECT title, name FROM book JOIN shelf ON shelf.id = book.shelf",
          "CREATE TRIGGER counted BEFORE INSERT ON book FOR EACH ROW BEGIN SET NEW.n = 1; END",
          "CREATE PROCEDURE tidy() BEGIN DELETE FROM book WHERE n = 0; SELECT ';'; END");

  private final ApiNode node = ApiNode.shared();

  @Test
  void dumpLoadsAsThroughTheMySqlClientAlsoAsWindowsSavesIt(@TempDir Path folder)
      throws IOException {
    String origin = node.mysql.newDatabase();
    // As the node's account, which may not name another definer.
    try (TargetSession session =
        TargetSession.open(new Login(node.mysql.login().url(), "node", ApiNode.PASSWORD))) {
      session.execute("USE " + origin);
      SCHEMA.forEach(session::execute);
    }
    String dump = client("mysqldump", "--no-data", "--routines", "--set-gtid-purged=OFF", origin);
    String twin = node.mysql.newDatabase();
    client(
        "mysql", "--execute=source " + Files.writeString(folder.resolve("dump.sql"), dump), twin);
    Snapshot wanted = Snapshot.of(node.mysql, twin);
    assertThat(wanted.definitions()).hasSize(SCHEMA.size() + 1);

    for (String text : List.of(dump, "\ufeff" + dump.replace("\n", "\r\n"))) {
      String database = node.mysql.newDatabase();
      node.admin().run(new Submission("main", database, text, null));

      assertThat(Snapshot.of(node.mysql, database).difference(wanted)).isEmpty();
    }
  }

  private String client(String program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.find(program), "--no-defaults"));
    command.addAll(List.of("--host=127.0.0.1", "--port=" + node.mysql.port(), "--user=root"));
    command.addAll(List.of(arguments));
    return Programs.run(command);
  }
}
