package dev.alterflow.activities.mysql.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * InnoDB's record of a table or of one partition. Reading it scans all tables of the server.
 *
 * @param stored InnoDB's spelling of the schema and table, as in the names of files
 * @param partition the rest of InnoDB's name for it; empty if the table has no partitions
 * @param rowVersions how many instant changes of columns it has had since it was built
 */
public record InnoDbTable(String stored, String partition, long id, long space, long rowVersions) {
  /** Returns nothing if the table is not InnoDB's, or cannot be told from another. */
  public static List<InnoDbTable> find(TargetSession session, TableName table) {
    boolean folds = session.one("SELECT @@lower_case_table_names").number(0) != 0;
    String schema = folds ? table.schema().toLowerCase(Locale.ROOT) : table.schema();
    String name = folds ? table.name().toLowerCase(Locale.ROOT) : table.name();
    Pattern spelling =
        Pattern.compile("(" + spelling(schema) + "/" + spelling(name) + ")(#[pP]#.*)?");
    boolean exact = (schema + name).chars().allMatch(c -> c < 128);
    List<InnoDbTable> found = new ArrayList<>();
    // Older servers lack the column of row versions, hence the star.
    for (Row row :
        session.querySlowly(
            "SELECT * FROM information_schema.innodb_tables WHERE name LIKE ?",
            roughly(schema) + "/" + roughly(name))) {
      Matcher parts = spelling.matcher(row.text("name"));
      if (parts.matches()) {
        found.add(
            new InnoDbTable(
                parts.group(1),
                requireNonNullElse(parts.group(2), ""),
                row.number("table_id"),
                row.number("space"),
                row.number("total_row_versions")));
      }
    }
    if (!exact && !found.isEmpty()) {
      dropNamesakes(session, found, schema + "/" + name);
    }
    return found.stream().map(InnoDbTable::stored).distinct().count() == 1 ? found : List.of();
  }

  /** A table's own tablespace has its name in plain text, which tells café from cafè. */
  private static void dropNamesakes(TargetSession session, List<InnoDbTable> found, String plain) {
    Pattern own = Pattern.compile(Pattern.quote(plain) + "(?s)(#[pP]#.*)?");
    String spaces = found.stream().map(part -> Long.toString(part.space)).collect(joining(","));
    Set<Long> others =
        session
            .querySlowly(
                "SELECT space, name FROM information_schema.innodb_tablespaces"
                    + (" WHERE space_type = 'Single' AND space IN (" + spaces + ")"))
            .stream()
            .filter(row -> !own.matcher(row.text(1)).matches())
            .map(row -> row.number(0))
            .collect(toSet());
    found.removeIf(part -> others.contains(part.space));
  }

  /**
   * Returns a pattern for a name in MySQL's file name encoding. Many letters beyond ASCII have a
   * code of two characters from a table that SQL cannot reach, so any such code matches.
   */
  private static String spelling(String name) {
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c < 128 && (Character.isLetterOrDigit(c) || c == '_')) {
        pattern.append(c);
      } else {
        String code = "@" + HexFormat.of().toHexDigits(c);
        pattern.append(c < 128 ? code : "(?:" + code + "|@(?![0-9a-f]{2})..)");
      }
    }
    // Names that Windows reserves, such as "aux", get this ending on every system.
    return pattern + "(?:@@@)?";
  }

  private static String roughly(String name) {
    return (name + "%").replaceAll("\\W+", "%");
  }
}
