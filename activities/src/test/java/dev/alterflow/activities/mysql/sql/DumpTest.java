package dev.alterflow.activities.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Statements;
import java.util.List;
import org.junit.jupiter.api.Test;

class DumpTest {
  private static final String SCHEMA =
      """
      CREATE TABLE shelf (id INT PRIMARY KEY, name VARCHAR(40) COMMENT 'café; -- no \\\\ comment',
        secret INT /*!80023 INVISIBLE */, place POINT NOT NULL SRID 4326, SPATIAL KEY (place));
      CREATE TABLE book (id INT AUTO_INCREMENT PRIMARY KEY, shelf INT, title TEXT, n INT,
        label VARCHAR(20) AS (CONCAT(_latin1'#', n)), FULLTEXT KEY (title) WITH PARSER ngram,
        CHECK (n >= 0), CONSTRAINT on_shelf FOREIGN KEY (shelf) REFERENCES shelf (id));
      CREATE TABLE `odd ``name;` (d DATE NOT NULL) PARTITION BY HASH (YEAR(d)) PARTITIONS 2;
      CREATE VIEW a_listing AS SELECT title, name FROM book JOIN shelf ON shelf.id = book.shelf;
      DELIMITER //
      CREATE TRIGGER counted BEFORE INSERT ON book FOR EACH ROW BEGIN SET NEW.n = 1; END//
      CREATE PROCEDURE tidy()
      BEGIN
        -- it's a comment;
        DELETE FROM book WHERE n = 0;
        SELECT ';
      ';
      END//
      SET time_zone = '+03:00', sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', NAMES latin1//
      CREATE FUNCTION "path"() RETURNS TEXT NO SQL RETURN 'c:' || '\\'//
      CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DISABLE DO BEGIN CALL tidy(); END//
      """;

  private final MySqlServer server = MySqlServer.shared();

  @Test
  void loadsADumpWithAnyLineEnds() {
    String origin = load(SCHEMA);
    String dump =
        Programs.run(
            List.of(
                Programs.find("mysqldump"),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + server.port(),
                "--user=root",
                "--default-character-set=utf8mb4",
                "--single-transaction",
                "--set-gtid-purged=OFF",
                "--no-data",
                "--routines",
                "--events",
                origin));
    List<String> expected = definitions(origin);
    assertThat(expected).hasSize(9);
    for (String text :
        List.of(dump, "\uFEFF" + dump.replace("\n", "\r\n"), dump.replace('\n', '\r'))) {
      assertThat(definitions(load(text))).isEqualTo(expected);
    }
  }

  private String load(String script) {
    String database = server.newDatabase();
    try (TargetSession root = server.root()) {
      for (Statement statement :
          Statements.script(script, database, Scripts.SESSION, server.version())) {
        root.executeAs(statement.session(), statement.database(), statement.sql());
      }
    }
    return database;
  }

  private List<String> definitions(String database) {
    try (TargetSession root = server.root()) {
      root.execute("USE " + database);
      return SchemaContents.of(root, database);
    }
  }
}
