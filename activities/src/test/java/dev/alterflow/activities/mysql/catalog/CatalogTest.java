package dev.alterflow.activities.mysql.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private final MySqlServer server = MySqlServer.shared();

  @Test
  void findingSchemasByPrefixReadsNoOthers() {
    String prefix = server.newDatabase() + "_";
    try (TargetSession root = server.root()) {
      for (int n = 10; n < 60; n++) {
        root.execute("CREATE DATABASE " + prefix + n);
      }
      String reads = "SHOW SESSION STATUS LIKE 'Handler_read_next'";
      long before = Long.parseLong(root.one(reads).text(1));
      assertThat(Schemas.startingWith(root, prefix + 42)).containsExactly(prefix + 42);
      assertThat(Long.parseLong(root.one(reads).text(1)) - before).isLessThan(50);
    }
  }

  @Test
  void findingATablesChildrenReadsNoOtherForeignKeys() {
    String schema = server.newDatabase();
    TableName parent = new TableName(schema, "parent");
    try (TargetSession root = server.root()) {
      root.execute("USE " + schema);
      root.execute("CREATE TABLE parent (id INT PRIMARY KEY)");
      root.execute(
          "CREATE TABLE child (id INT, CONSTRAINT z FOREIGN KEY (id) REFERENCES parent (id),"
              + " CONSTRAINT a FOREIGN KEY (id) REFERENCES parent (id))");
      root.execute("CREATE TABLE other (id INT PRIMARY KEY)");
      root.execute(
          "CREATE TABLE many (id INT"
              + ", FOREIGN KEY (id) REFERENCES other (id)".repeat(60)
              + ")");
      String reads = "SHOW SESSION STATUS LIKE 'Handler_read_rnd_next'";
      long before = Long.parseLong(root.one(reads).text(1));

      assertThat(Constraints.children(root, parent))
          .extracting(ForeignKeyLink::name)
          .containsExactly("z", "a");

      assertThat(Long.parseLong(root.one(reads).text(1)) - before).isLessThan(60);
    }
  }

  @Test
  void aDefinitionIncludesForeignKeysTriggersAndChecks() {
    String schema = server.newDatabase();
    try (TargetSession session = server.session()) {
      session.execute("USE " + schema);
      session.execute("CREATE TABLE parent (a INT, b INT, PRIMARY KEY (b, a))");
      session.execute(
          """
          CREATE TABLE child (x INT, y INT, note TEXT, UNIQUE KEY up (y, x),
            CONSTRAINT up FOREIGN KEY (y, x) REFERENCES parent (b, a) ON DELETE CASCADE,
            CONSTRAINT plain CHECK (note <> 'é') NOT ENFORCED)
          """);
      session.execute("CREATE TRIGGER a BEFORE INSERT ON child FOR EACH ROW SET @a = 1");
      session.execute("CREATE TRIGGER b BEFORE INSERT ON child FOR EACH ROW PRECEDES a SET @a = 2");
      TableName parent = new TableName(schema, "parent");

      TableDefinition child = Catalog.table(session, new TableName(schema, "child")).orElseThrow();

      assertThat(child.foreignKeys())
          .containsExactly(
              new ForeignKey(
                  "up", List.of("y", "x"), parent, List.of("b", "a"), "NO ACTION", "CASCADE"));
      assertThat(child.triggers())
          .containsExactly(
              new Trigger("b", "BEFORE", "INSERT"), new Trigger("a", "BEFORE", "INSERT"));
      assertThat(child.checks())
          .containsExactly(new Check("plain", "(`note` <> _utf8mb4'é')", false));
      assertThat(Constraints.links(session, parent))
          .containsExactly(new ForeignKeyLink("up", child.name(), parent));
      assertThat(Json.read(Json.write(child), TableDefinition.class)).isEqualTo(child);
    }
  }

  @Test
  void aDefinitionThatWasStoredWithoutThemStillOpens() {
    TableDefinition stored =
        Json.read(
            """
        {"name": {"schema": "shop", "name": "t"}, "text": "", "engine": "InnoDB",
         "partitioned": false, "columns": [], "indexes": []}
        """,
            TableDefinition.class);

    assertThat(stored.foreignKeys()).isEmpty();
    assertThat(stored.triggers()).isEmpty();
    assertThat(stored.checks()).isEmpty();
  }
}
