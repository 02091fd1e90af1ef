package dev.alterflow.activities.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds our reading of unqualified names against MySQL's. */
class NamesTest {
  private final MySqlServer server = MySqlServer.shared();
  private final String home = server.newDatabase();
  private final String other = server.newDatabase();

  @Test
  void resolvesRenamesParentsAndTriggersAsMySqlDoes() {
    try (TargetSession session = server.session()) {
      run(session, "CREATE TABLE $.p (i INT PRIMARY KEY)");
      Statement child = run(session, "CREATE TABLE $.t (i INT, FOREIGN KEY (i) REFERENCES p (i))");
      assertThat(child.parents()).containsExactly(new TableName(other, "p"));
      assertThat(run(session, "CREATE TRIGGER $.g AFTER INSERT ON p FOR EACH ROW DO 1").database())
          .isNull();
      Statement rename = run(session, "ALTER TABLE $.t RENAME TO u");
      assertThat(session.query("SELECT * FROM " + rename.renames().get(0).to().quoted())).isEmpty();
    }
  }

  @Test
  void findsWhatAViewUses() {
    try (TargetSession session = server.session()) {
      for (String table : List.of("a", "b", "c", "first", "$.d")) {
        run(session, "CREATE TABLE " + table + " (i INT, s TEXT, KEY k (i))");
      }
      run(session, "CREATE FUNCTION f(i INT) RETURNS INT NO SQL RETURN i");
      run(session, "CREATE FUNCTION `count`() RETURNS INT NO SQL RETURN 1");
      for (String query :
          List.of(
              "SELECT 1 FROM DUAL",
              "SELECT f(a.i), #.count() n FROM a, (b JOIN $.d USING (i)) WHERE a.i IN (1, 2)",
              "SELECT EXTRACT(DAY FROM i), TRIM('x' FROM s), CAST(i AS CHAR(2)) FROM a ORDER BY i, s",
              "WITH a AS (SELECT * FROM a), x (i) AS (SELECT 1 FROM b) SELECT x.i FROM x, a",
              "WITH RECURSIVE r AS (SELECT 1 n UNION SELECT n + 1 FROM r) SELECT n FROM r, a",
              "SELECT (WITH b AS (SELECT 1) SELECT 1 FROM b) n FROM b",
              "SELECT 1 FROM a USE INDEX FOR JOIN (k) IGNORE INDEX FOR ORDER BY (k), b",
              "SELECT STRAIGHT_JOIN a.i FROM a STRAIGHT_JOIN b ON a.i = b.i, c GROUP BY a.i, b.i",
              "SELECT n FROM a, LATERAL (SELECT a.i FROM b) x (n), (SELECT 1 FROM c) AS y (m)",
              "SELECT n FROM a, JSON_TABLE(s, '\\$' COLUMNS (n VARCHAR(3) PATH '\\$')) j, b",
              "SELECT NTH_VALUE(i, 1) FROM FIRST OVER w n FROM first WINDOW w AS (), v AS ()",
              "SELECT 1 FROM { OJ a LEFT OUTER JOIN b ON 1 }",
              "(SELECT 1. FROM a) UNION (SELECT IFNULL(i, 0) FROM b WHERE i = ANY (SELECT i FROM c))")) {
        Statement view = run(session, "CREATE OR REPLACE VIEW v AS " + query);
        assertThat(view.reads().stream().map(ObjectName::toString))
            .as(query)
            .containsExactlyInAnyOrderElementsOf(used(session));
      }
    }
  }

  private List<String> used(TargetSession session) {
    return Stream.of(
            "SELECT table_schema, table_name FROM information_schema.view_table_usage"
                + " WHERE view_schema = ?",
            "SELECT specific_schema, specific_name FROM information_schema.view_routine_usage"
                + " WHERE table_schema = ?")
        .flatMap(query -> session.query(query, home).stream())
        .map(row -> row.text(0) + "." + row.text(1))
        // MySQL lists a function once for each schema that has one of its name.
        .distinct()
        .toList();
  }

  private Statement run(TargetSession session, String sql) {
    String text = sql.replace("$.", other + ".").replace("#", home);
    Statement statement = Statements.script(text, home, Scripts.SESSION, server.version()).get(0);
    session.executeAs(statement.session(), home, statement.sql());
    return statement;
  }
}
