package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Histogram;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gives the table that is about to be swapped in the histograms that MySQL's own ALTER would keep.
 * Without them the application's queries could get worse plans after the swap.
 */
public final class Histograms {
  private static final int USING_DATA_SINCE = 80031;

  private Histograms() {}

  /**
   * Makes the successor's histograms equal to the live table's on each column that the ALTER leaves
   * alone. In a revert the successor is the kept table, which has its old histograms on the others.
   *
   * @param successor the definition, under the name that the table has before the swap
   */
  public static void carryOver(
      TargetSession session,
      TableDefinition live,
      TableDefinition successor,
      Alteration alteration) {
    Predicate<Histogram> survives =
        histogram -> survives(histogram.column(), live, successor, alteration);
    List<Histogram> wanted = Histogram.of(session, live.name()).stream().filter(survives).toList();
    for (Histogram old : Histogram.of(session, successor.name())) {
      if (survives.test(old)
          && wanted.stream().noneMatch(one -> one.column().equalsIgnoreCase(old.column()))) {
        analyze(session, successor.name(), "DROP HISTOGRAM ON " + Quote.identifier(old.column()));
      }
    }
    wanted.forEach(histogram -> write(session, successor.name(), histogram));
  }

  /** Gives an empty table all histograms of the one that it replaces, as TRUNCATE keeps them. */
  public static void copyAll(TargetSession session, TableName live, TableName successor) {
    Histogram.of(session, live).forEach(histogram -> write(session, successor, histogram));
  }

  /**
   * MySQL drops the histogram of a column that the statement drops, renames or modifies, even to
   * the same type; of text that gets another collation; and of a column that becomes unique.
   */
  private static boolean survives(
      String column, TableDefinition one, TableDefinition other, Alteration alteration) {
    String name = column.toLowerCase(Locale.ROOT);
    Column before = one.column(name).orElse(null);
    Column after = other.column(name).orElse(null);
    return before != null
        && after != null
        && !alteration.droppedColumns().contains(name)
        && !alteration.renamedColumns().containsKey(name)
        && !alteration.modifiedColumns().contains(name)
        && (Objects.equals(before.collation(), after.collation())
            || Set.of("enum", "set").contains(before.dataType()))
        && !isUnique(name, one)
        && !isUnique(name, other);
  }

  private static boolean isUnique(String column, TableDefinition table) {
    return table.indexes().stream()
        .anyMatch(
            index ->
                index.unique()
                    && index.parts().size() == 1
                    && column.equalsIgnoreCase(index.parts().get(0).column()));
  }

  private static void write(TargetSession session, TableName table, Histogram histogram) {
    String update = "UPDATE HISTOGRAM ON " + Quote.identifier(histogram.column());
    // This clause takes only a plain string, not the hexadecimal one of Quote.text.
    String data = "'" + histogram.json().replace("\\", "\\\\").replace("'", "''") + "'";
    boolean copied =
        ServerFacts.read(session).version() >= USING_DATA_SINCE
            && analyze(session, table, update + " USING DATA " + data);
    if (!copied) {
      // If this fails too, the table can have no histogram, as when it has become encrypted.
      analyze(
          session,
          table,
          update
              + " WITH "
              + histogram.buckets()
              + " BUCKETS"
              + (histogram.autoUpdate() ? " AUTO UPDATE" : ""));
    }
  }

  /** Returns whether it worked: ANALYZE TABLE reports most failures as a row of its result. */
  private static boolean analyze(TargetSession session, TableName table, String clause) {
    // Replication filters go by the default database.
    session.execute("USE " + Quote.identifier(table.schema()));
    return session.query("ANALYZE TABLE " + table.quoted() + " " + clause).stream()
        .noneMatch(row -> row.text("msg_type").equalsIgnoreCase("error"));
  }
}
