package dev.alterflow.server.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What an application can see of a database.
 *
 * @param definitions of the database, its tables, views and programs, less counters and definers
 * @param rows of each table, sorted, with every value as its exact bytes in hex
 * @param counters the AUTO_INCREMENT of each table that shows one
 * @param workingTables the names of Alterflow's own tables, which the other parts leave out
 */
public record Snapshot(
    Map<String, String> definitions,
    Map<String, List<String>> rows,
    Map<String, BigInteger> counters,
    List<String> workingTables) {
  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=(\\d+)");
  private static final List<String> PROGRAMS =
      List.of(
          "SELECT CONCAT('(trigger) ', trigger_name), event_object_table, action_timing,"
              + " event_manipulation, action_order, action_statement"
              + " FROM information_schema.triggers WHERE trigger_schema = DATABASE()",
          "SELECT CONCAT('(', LOWER(routine_type), ') ', routine_name), routine_definition"
              + " FROM information_schema.routines WHERE routine_schema = DATABASE()",
          "SELECT CONCAT('(event) ', event_name), event_definition"
              + " FROM information_schema.events WHERE event_schema = DATABASE()");

  /** A database that does not exist gives an empty snapshot. */
  public static Snapshot of(MySqlServer server, String database) {
    Snapshot snapshot =
        new Snapshot(new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
    try (TargetSession session = server.root()) {
      if (Application.errorOf(session, "USE " + Quote.identifier(database)) == 0) {
        snapshot.read(session);
      }
    }
    return snapshot;
  }

  /** The query's rows as sorted lines. */
  public static List<String> lines(TargetSession session, String query) {
    return session.query(query).stream().map(Snapshot::line).sorted().toList();
  }

  private static String line(Row row) {
    return IntStream.range(0, row.size()).mapToObj(row::textOrNull).toList().toString();
  }

  private void read(TargetSession session) {
    definitions.put("(database)", session.one("SELECT @@collation_database").text(0));
    for (Row table : session.query("SHOW FULL TABLES")) {
      String name = table.text(0);
      if (name.startsWith(Target.WORKING_PREFIX)) {
        workingTables.add(name);
        continue;
      }
      String text = session.one("SHOW CREATE TABLE " + Quote.identifier(name)).text(1);
      Matcher counter = COUNTER.matcher(text);
      if (counter.find()) {
        counters.put(name, new BigInteger(counter.group(1)));
      }
      definitions.put(name, counter.replaceFirst("").replaceFirst(" DEFINER=\\S+", ""));
      if (table.text(1).equals("BASE TABLE")) {
        rows.put(name, rowsOf(session, Quote.identifier(name)));
      }
    }
    for (String query : PROGRAMS) {
      session.query(query).forEach(program -> definitions.put(program.text(0), line(program)));
    }
  }

  private static List<String> rowsOf(TargetSession session, String table) {
    // A FLOAT prints with six digits, which would hide its last bits.
    String columns =
        session.query("SHOW COLUMNS FROM " + table).stream()
            .map(
                column ->
                    Quote.identifier(column.text(0))
                        + (column.text(1).startsWith("float") ? " + 0e0" : ""))
            .map(value -> "HEX(CAST(" + value + " AS BINARY))")
            .collect(joining(", "));
    return lines(session, "SELECT " + columns + " FROM " + table);
  }

  /** Says how the definitions or rows differ from those wanted, if they do. */
  public Optional<String> difference(Snapshot wanted) {
    for (String name : Sets.union(definitions.keySet(), wanted.definitions.keySet())) {
      String found = definitions.getOrDefault(name, "nothing");
      String expected = wanted.definitions.getOrDefault(name, "nothing");
      if (!found.equals(expected)) {
        return Optional.of("%s is%n%s%nand not%n%s".formatted(name, found, expected));
      }
    }
    for (String name : wanted.rows.keySet()) {
      List<String> found = rows.getOrDefault(name, List.of());
      List<String> expected = wanted.rows.get(name);
      if (!found.equals(expected)) {
        return Optional.of(
            "%s has %d rows for %d%n  unexpected: %.600s%n  missing:    %.600s"
                .formatted(
                    name,
                    found.size(),
                    expected.size(),
                    firstNotIn(found, expected),
                    firstNotIn(expected, found)));
      }
    }
    return Optional.empty();
  }

  private static String firstNotIn(List<String> lines, List<String> others) {
    Set<String> known = new HashSet<>(others);
    return lines.stream().filter(line -> !known.contains(line)).findFirst().orElse("none");
  }
}
