package dev.alterflow.activities.jobs.rights;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Account;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Judges each line of statements.txt, then has the same connection run it, and compares. */
class RightsDifferentialTest {
  private static final Set<Integer> DENIED =
      Set.of(1044, 1045, 1142, 1143, 1227, 1290, 1370, 1419, 1792, 3826, 3827);
  private static final Set<Integer> SERVER_WIDE = Set.of(1045, 1227, 1419, 3826, 3827);
  private static final List<String> ON_TABLES =
      List.of(
          "SELECT",
          "INSERT",
          "UPDATE",
          "DELETE",
          "CREATE",
          "DROP",
          "REFERENCES",
          "INDEX",
          "ALTER",
          "CREATE VIEW",
          "TRIGGER");
  private static final List<String> ON_SCHEMAS =
      Stream.concat(
              ON_TABLES.stream(), Stream.of("CREATE ROUTINE", "ALTER ROUTINE", "EXECUTE", "EVENT"))
          .toList();

  private static RightsServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new RightsServer();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void resetSettings() {
    server.run(
        "SET GLOBAL read_only = OFF, mandatory_roles = '', log_bin_trust_function_creators = ON, table_encryption_privilege_check = OFF");
  }

  /** More seeds run with -Dseeds=200. The last two add up roles in ways that MySQL gets wrong. */
  static IntStream seeds() {
    return IntStream.concat(
        IntStream.range(0, Integer.getInteger("seeds", 6)), IntStream.of(41, 43));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void refusesWhatMySqlRefuses(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    boolean revokes = seed % 4 == 3;
    server.run(
        "SET GLOBAL partial_revokes = " + revokes,
        "SET GLOBAL log_bin_trust_function_creators = " + random.nextBoolean(),
        "SET GLOBAL table_encryption_privilege_check = " + random.nextBoolean());
    List<String> grants =
        new ArrayList<>(
            List.of(
                "CREATE ROLE $_role, $_idle, $_all",
                "GRANT $_role, $_idle TO $",
                "GRANT ALL ON *.* TO $_idle"));
    List<String> holders = seed % 2 == 0 ? List.of("$") : List.of("$", "$_role", "$_all");
    holders.forEach(
        holder -> grants.addAll(randomGrants(random, holder, revokes, 1.0 / holders.size())));
    // MySQL lets no mandatory role have SYSTEM_USER.
    grants.removeIf(grant -> grant.equals("GRANT SYSTEM_USER ON *.* TO $_all"));
    grants.add("SET GLOBAL mandatory_roles = '$_all'");
    grants.add(
        holders.size() == 1
            ? "GRANT ALL ON shop.* TO $_all"
            : "SET DEFAULT ROLE " + (random.nextBoolean() ? "$_role" : "$_role, $_all") + " TO $");
    try (TestClient client = server.client(grants)) {
      client.query(
          "SET sql_quote_show_create = "
              + random.nextBoolean()
              + ", sql_mode = '"
              + (random.nextBoolean() ? "ANSI" : "")
              + "'");
      try {
        System.out.println(
            "G "
                + seed
                + " "
                + String.join(
                    "\nG " + seed + " ",
                    Iterables.concat(grants, Iterables.concat(client.query("SHOW GRANTS")))));
        List<String> differences = differences(client, false);
        assertThat(differences)
            .withFailMessage("%s%nwith %s", differences, client.query("SHOW GRANTS"))
            .isEmpty();
      } finally {
        // partial_revokes cannot be switched off while an account has one.
        String user = Account.parse(client.query("SELECT CURRENT_USER()").get(0).get(0)).user();
        server.run(
            "SET GLOBAL mandatory_roles = ''",
            "DROP USER $, $_role, $_idle, $_all".replace("$", user),
            "SET GLOBAL partial_revokes = OFF");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALL ON shop.*",
        "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, REFERENCES, INDEX, ALTER, CREATE VIEW, TRIGGER, CREATE ROUTINE, ALTER ROUTINE, EVENT ON `sh%`.*"
      })
  void allowsOrdinaryMigrations(String grant) throws Exception {
    try (TestClient client = server.client(List.of("GRANT " + grant + " TO $"))) {
      assertThat(differences(client, true)).isEmpty();
    }
  }

  @Test
  void refusesOnReadOnlyServer() throws Exception {
    try (TestClient client =
        server.client(
            List.of(
                "GRANT ALL ON *.* TO $",
                "REVOKE CONNECTION_ADMIN, SUPER ON *.* FROM $",
                "SET GLOBAL read_only = ON"))) {
      assertThat(differences(client, false)).isEmpty();
    }
  }

  private static List<String> randomGrants(
      Random random, String holder, boolean revokes, double share) {
    List<String> grants = new ArrayList<>();
    BiConsumer<List<String>, String> some =
        (privileges, statement) -> {
          double density =
              random.nextDouble() * (statement.startsWith("GRANT") ? Math.sqrt(share) : 0.5);
          privileges.stream()
              .filter(privilege -> random.nextDouble() < density)
              .forEach(privilege -> grants.add(statement.replace("?", privilege) + holder));
        };
    some.accept(
        List.of("SUPER", "FILE", "CREATE TABLESPACE", "SYSTEM_USER", "TABLE_ENCRYPTION_ADMIN"),
        "GRANT ? ON *.* TO ");
    some.accept(
        server.mysql.version() < 80200
            ? List.of("SET_USER_ID")
            : List.of("SET_ANY_DEFINER", "ALLOW_NONEXISTENT_DEFINER"),
        "GRANT ? ON *.* TO ");
    if (revokes) {
      for (String privilege : ON_SCHEMAS) {
        if (random.nextBoolean()) {
          grants.add("GRANT " + privilege + " ON *.* TO " + holder);
          some.accept(List.of(privilege), "REVOKE ? ON payroll.* FROM ");
          some.accept(List.of(privilege), "REVOKE ? ON shop.* FROM ");
        }
      }
    }
    for (String schema :
        List.of(
            "shop",
            "payroll",
            "`sh%`",
            "`sho_`",
            "`%`",
            "`pay%l`",
            "SHOP",
            "`SH%`",
            "shop_2",
            "`shop\\_2`")) {
      if (random.nextInt(3) == 0) {
        some.accept(ON_SCHEMAS, "GRANT ? ON " + schema + ".* TO ");
      }
    }
    for (String table : List.of("t", "spare", "parts", "payroll.wage", "payroll.old")) {
      some.accept(ON_TABLES, "GRANT ? ON " + table + " TO ");
    }
    some.accept(
        List.of("SELECT (id)", "UPDATE (a)", "REFERENCES (id)", "INSERT (a)"),
        "GRANT ? ON payroll.wage TO ");
    some.accept(List.of("EXECUTE", "ALTER ROUTINE"), "GRANT ? ON FUNCTION payroll.rate TO ");
    some.accept(List.of("ALTER ROUTINE"), "GRANT ? ON PROCEDURE tidy TO ");
    return grants;
  }

  private static List<String> differences(TestClient client, boolean ordinary) throws IOException {
    List<String> differences = new ArrayList<>();
    for (String line : Iterables.skip(RightsServer.lines("statements.txt"), 1)) {
      List<String> parts = Splitter.on(" => ").splitToList(line.substring(2));
      SQLException ours = null;
      SQLException theirs = null;
      try {
        server.rights().authorize(client, "main", "shop", parts.get(0));
      } catch (SQLException e) {
        ours = e;
      }
      try {
        client.query(parts.get(0));
        parts.stream().skip(1).forEach(server::run);
      } catch (SQLException e) {
        theirs = e;
      }
      if (!agree(ours, theirs, ordinary) || (ordinary && line.startsWith("+") && ours != null)) {
        differences.add(
            "\n%s\n  Alterflow: %s\n  MySQL: %s"
                .formatted(parts.get(0), describe(ours), describe(theirs)));
      }
    }
    return differences;
  }

  /** Alterflow may refuse more than MySQL does. */
  private static boolean agree(SQLException ours, SQLException theirs, boolean ordinary) {
    if (theirs == null || !DENIED.contains(theirs.getErrorCode())) {
      return true;
    }
    if (ours == null) {
      return false;
    }
    // If a server-wide privilege is missing as well as another, versions differ in which they name.
    boolean either =
        SERVER_WIDE.contains(ours.getErrorCode()) || SERVER_WIDE.contains(theirs.getErrorCode());
    return (either && !ordinary)
        || (ours.getErrorCode() == theirs.getErrorCode()
            && ours.getSQLState().equals(theirs.getSQLState()));
  }

  private static String describe(SQLException error) {
    return error == null ? "allowed" : error.getErrorCode() + " " + error.getMessage();
  }
}
