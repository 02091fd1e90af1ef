package dev.alterflow.activities.jobs.claims;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClaimRulesTest {
  private static final SessionSettings SESSION =
      new SessionSettings("", SessionSettings.UTC, true, null, null);

  private final MySqlServer server = MySqlServer.shared();
  private final String database = server.newDatabase();
  private final String other = server.newDatabase();
  private final TargetSession session = server.session();

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void leavesTheNeighboursOfALongCopyFree() {
    given(
        """
        CREATE TABLE big (i INT, CHECK (i > 0)); CREATE VIEW v AS SELECT * FROM big;
        CREATE TABLE p (i INT PRIMARY KEY); CREATE TABLE c (i INT, FOREIGN KEY (i) REFERENCES p (i))
        """);
    for (String later :
        List.of(
            "CREATE TABLE t (i INT CHECK (i > 0), CONSTRAINT f FOREIGN KEY (i) REFERENCES p (i))",
            "RENAME TABLE c TO $.d",
            "DROP VIEW v",
            "CREATE TRIGGER g AFTER INSERT ON c FOR EACH ROW DELETE FROM big",
            "CREATE PROCEDURE big() DO 1",
            "DROP DATABASE $")) {
      assertThat(conflict("ALTER TABLE big MODIFY i BIGINT", later)).as(later).isFalse();
    }
    assertThat(
            conflict("ALTER TABLE c FORCE", "ALTER TABLE big ADD FOREIGN KEY (i) REFERENCES p (i)"))
        .isFalse();
  }

  @Test
  void ordersStatementsOnRowsByAllThatTheyReach() {
    given(
        """
        CREATE TABLE p (i INT PRIMARY KEY); CREATE TABLE log (i INT); CREATE TABLE rate (i INT);
        CREATE TABLE c (i INT, FOREIGN KEY (i) REFERENCES p (i) ON DELETE CASCADE);
        CREATE TABLE t (i INT); CREATE TABLE free (i INT); CREATE VIEW v AS SELECT * FROM t;
        CREATE FUNCTION f() RETURNS INT READS SQL DATA RETURN (SELECT MAX(i) FROM rate);
        CREATE PROCEDURE note() INSERT INTO log VALUES (f());
        CREATE TRIGGER g AFTER UPDATE ON t FOR EACH ROW CALL note()
        """);
    for (String later :
        List.of("SELECT * FROM log", "DELETE FROM rate", "DROP FUNCTION f", "DROP TRIGGER g")) {
      assertThat(conflict("UPDATE v SET i = 1", later)).as(later).isTrue();
    }
    assertThat(conflict("DELETE FROM p", "SELECT * FROM c")).isTrue();
    assertThat(conflict("INSERT INTO c VALUES (1)", "DELETE FROM p")).isTrue();
    assertThat(conflict("UPDATE v SET i = 1", "INSERT INTO free SELECT f()")).isFalse();
    assertThat(conflict("SELECT * FROM v", "DELETE FROM log")).isFalse();
  }

  @Test
  void followsTriggersAndViewsThatAnUnfinishedJobHasYetToCreate() {
    List<Statement> script =
        Statements.script(
            """
            CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW DO f();
            CREATE FUNCTION f() RETURNS INT RETURN (SELECT 1 FROM v);
            CREATE VIEW v AS SELECT * FROM far; RENAME TABLE t TO u; INSERT INTO u VALUES ()
            """,
            database,
            SESSION,
            80400);
    assertThat(ClaimRules.claim(script, List.of(), session, false).get(4).claims())
        .extracting(claim -> claim.name().name())
        .contains("u", "f", "v", "far");
  }

  @Test
  void ordersJobsThatOnlyATieLinks() {
    given(
        """
        CREATE TABLE p (i INT PRIMARY KEY); CREATE TABLE t (i INT); CREATE TABLE u (i INT);
        CREATE TABLE $.c (i INT, CONSTRAINT f FOREIGN KEY (i) REFERENCES #.p (i));
        CREATE TABLE k (i INT, CONSTRAINT t_chk_1 CHECK (i > 0), CONSTRAINT positive CHECK (i > 0));
        CREATE TRIGGER g AFTER INSERT ON u FOR EACH ROW DO 1;
        CREATE FUNCTION f() RETURNS INT NO SQL RETURN 1;
        CREATE VIEW $.v AS SELECT #.f() FROM t; CREATE VIEW w AS SELECT * FROM $.v
        """);
    for (String pair :
        List.of(
            "DROP TABLE $.c | DROP TABLE p",
            "DROP DATABASE $ | TRUNCATE p",
            "DROP TABLE $.c | DROP DATABASE #",
            "RENAME TABLE p TO q, $.c TO d; DROP TABLE d | DROP TABLE q",
            "DROP TABLE k | ALTER TABLE t ADD CONSTRAINT POSITIVE CHECK (i > 0)",
            "DROP TABLE k | ALTER TABLE t ADD CHECK (i > 0)",
            "RENAME TABLE k TO $.k; DROP TABLE $.k | CREATE TABLE $.n (i INT CONSTRAINT positive CHECK (i))",
            "DROP TABLE u | CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW DO 1",
            "ALTER TABLE u FORCE | DROP TRIGGER G",
            "DROP TABLE t | CREATE VIEW x AS SELECT * FROM w",
            "DROP FUNCTION f | CREATE VIEW x AS SELECT * FROM w")) {
      List<String> sides = Splitter.on(" | ").splitToList(pair);
      String before = sides.get(0).substring(0, sides.get(0).indexOf(';') + 1);
      String first = sides.get(0).substring(before.length());
      assertThat(conflict(before + first, sides.get(1))).as(pair).isTrue();
      assertThat(conflict(before + sides.get(1), first)).as("reversed: " + pair).isTrue();
    }
  }

  @Test
  void claimsTheChildrenAndAncestorsOfATableThatMayBeCopied() {
    given(
        """
        CREATE TABLE g (i INT KEY); CREATE TABLE q (i INT KEY); CREATE TABLE u (i INT KEY);
        CREATE TABLE $.p (i INT KEY, FOREIGN KEY (i) REFERENCES #.g (i) ON DELETE CASCADE);
        CREATE TABLE t (i INT KEY, FOREIGN KEY (i) REFERENCES $.p (i) ON DELETE CASCADE);
        CREATE TABLE $.c (i INT, FOREIGN KEY (i) REFERENCES #.t (i), FOREIGN KEY (i) REFERENCES #.q (i))
        """);
    assertThat(conflict("ALTER TABLE t FORCE", "RENAME TABLE g TO h")).isTrue();
    assertThat(conflict("ALTER TABLE t FORCE", "ALTER TABLE q FORCE")).isTrue();
    assertThat(
            conflict("ALTER TABLE u ADD FOREIGN KEY (i) REFERENCES t (i)", "RENAME TABLE g TO h"))
        .isTrue();
    assertThat(conflict("ALTER TABLE t FORCE", "ALTER TABLE u FORCE")).isFalse();
  }

  @Test
  void claimsTheFamilyOfATableThatTheSameScriptRenames() {
    given(
        """
        CREATE TABLE g (i INT KEY); CREATE TABLE q (i INT KEY);
        CREATE TABLE p (i INT KEY, FOREIGN KEY (i) REFERENCES g (i) ON DELETE CASCADE);
        CREATE TABLE t (i INT KEY, FOREIGN KEY (i) REFERENCES p (i) ON DELETE CASCADE);
        CREATE TABLE c (i INT, FOREIGN KEY (i) REFERENCES t (i), FOREIGN KEY (i) REFERENCES q (i))
        """);
    for (String later : List.of("RENAME TABLE g TO h", "ALTER TABLE q FORCE")) {
      assertThat(conflict("RENAME TABLE t TO u; ALTER TABLE u FORCE", later)).as(later).isTrue();
    }
  }

  @Test
  void claimsTheChildrenThatARunningSwapHasMovedToItsShadow() {
    given(
        """
        CREATE TABLE t (i INT KEY); CREATE TABLE shadow (i INT KEY);
        CREATE TABLE c (i INT, CONSTRAINT f FOREIGN KEY (i) REFERENCES t (i))
        """);
    Claimed running = claim("ALTER TABLE t FORCE", List.of()).get(0);
    given("ALTER TABLE c DROP FOREIGN KEY f, ADD FOREIGN KEY (i) REFERENCES shadow (i)");
    assertThat(claim("ALTER TABLE t FORCE", running.dependencies()).get(0).claims())
        .contains(new Claim(ObjectName.of(new TableName(database, "c")), true));
  }

  @Test
  void claimsTheTablesOfARevertAndTheirParents() {
    given("CREATE TABLE p (i INT KEY); CREATE TABLE c (i INT, FOREIGN KEY (i) REFERENCES p (i))");
    assertThat(
            ClaimRules.claimTables(
                    List.of(new TableName(database, "C")), List.of(), List.of(), session, true)
                .claims())
        .contains(
            new Claim(ObjectName.of(new TableName(database, "c")), true),
            new Claim(ObjectName.of(new TableName(database, "p")), false),
            new Claim(ObjectName.ofSchema(database), false));
  }

  @Test
  void asksNothingForAPlainCreateTable() {
    long before = questions();
    assertThat(claim("CREATE TABLE T (id INT PRIMARY KEY)", List.of()).get(0))
        .isEqualTo(
            new Claimed(
                List.of(
                    new Claim(ObjectName.of(new TableName(database, "T")), true),
                    new Claim(ObjectName.ofSchema(database), false)),
                List.of()));
    assertThat(questions() - before).isEqualTo(1);
  }

  @Test
  void claimsWholeSchemasRatherThanTheSquareOfAScript() {
    String script =
        "ALTER TABLE t0 ADD FOREIGN KEY (i) REFERENCES $.p (i);"
            + IntStream.range(1, 20_000)
                .mapToObj(n -> "RENAME TABLE t" + (n - 1) + " TO t" + n + ";")
                .collect(joining());
    long before = questions();
    List<Claimed> claimed = claim(script, List.of());
    assertThat(questions() - before).isLessThan(10);
    assertThat(claimed).allSatisfy(job -> assertThat(job.claims()).hasSizeLessThan(100));
    assertThat(Iterables.getLast(claimed).claims())
        .containsExactlyInAnyOrder(
            new Claim(ObjectName.ofSchema(database), true),
            new Claim(ObjectName.ofSchema(other), true));
  }

  @Test
  void foldsAllThatMySqlTakesForOneRoutineName() {
    Map<String, Set<String>> spellings = new HashMap<>();
    for (Row row :
        session.query(
            """
            SELECT n, HEX(WEIGHT_STRING(CONVERT(CHAR(n USING utf32) USING utf8) COLLATE utf8_general_ci))
            FROM util.seq WHERE n <= 0xFFFF AND n NOT BETWEEN 0xD800 AND 0xDFFF
            """)) {
      ObjectName name = new ObjectName(ObjectName.Kind.PROCEDURE, "s", (char) row.number(0) + "x");
      spellings
          .computeIfAbsent(row.text(1), weight -> new HashSet<>())
          .add(new NameFolding(false).name(name).name());
    }
    assertThat(spellings.values().stream().filter(folded -> folded.size() > 1)).isEmpty();
  }

  @Test
  void revertOfADropClaimsTheAncestorsAndTheKeysName() {
    given(
        """
        CREATE TABLE g (i INT KEY);
        CREATE TABLE p (i INT KEY, FOREIGN KEY (i) REFERENCES g (i) ON DELETE CASCADE);
        CREATE TABLE c (i INT, CONSTRAINT f FOREIGN KEY (i) REFERENCES p (i))
        """);
    TableDefinition dropped = Catalog.table(session, new TableName(database, "c")).orElseThrow();
    given("DROP TABLE c");

    assertThat(
            ClaimRules.claimTables(
                    List.of(dropped.name()), List.of(dropped), List.of(), session, false)
                .claims())
        .contains(
            new Claim(ObjectName.of(new TableName(database, "p")), false),
            new Claim(ObjectName.of(new TableName(database, "g")), false),
            new Claim(
                new NameFolding(false)
                    .name(new ObjectName(ObjectName.Kind.FOREIGN_KEY, database, "f")),
                true));
  }

  /** Whether the last job of the first script, still unfinished, holds up the second. */
  private boolean conflict(String earlier, String later) {
    List<Claimed> first = claim(earlier, List.of());
    Claimed second =
        claim(later, first.stream().flatMap(job -> job.dependencies().stream()).toList()).get(0);
    return Iterables.getLast(first).claims().stream()
        .anyMatch(
            claim ->
                second.claims().stream()
                    .anyMatch(
                        other ->
                            claim.name().equals(other.name())
                                && (claim.exclusive() || other.exclusive())));
  }

  private List<Claimed> claim(String script, List<Dependency> pending) {
    return ClaimRules.claim(read(script), pending, session, false);
  }

  private void given(String script) {
    read(script).forEach(each -> session.executeAs(SESSION, each.database(), each.sql()));
  }

  private List<Statement> read(String script) {
    String text = script.replace("$", other).replace("#", database);
    return Statements.script(text, database, SESSION, server.version());
  }

  private long questions() {
    return session.one("SHOW SESSION STATUS LIKE 'Questions'").number(1);
  }
}
