package dev.alterflow.activities.mysql.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what a target knows of its tables. This package is the one reader of information_schema, so
 * that its quirks are dealt with once.
 */
public final class Catalog {
  /** The table options start a line with ") ENGINE="; a line break in a comment is escaped. */
  private static final Pattern AUTO_INCREMENT =
      Pattern.compile(
          "(?m)^(\\)(?: /\\*!\\d+ TABLESPACE .*? \\*/)? ENGINE=\\w+) AUTO_INCREMENT=(\\d+)");

  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

  private Catalog() {}

  /** Estimates from the table's statistics, which may lag behind. */
  public record Size(long rows, long dataBytes, long indexBytes) {
    public long bytes() {
      return dataBytes + indexBytes;
    }
  }

  /** Returns the base table of that name; a view does not count. */
  public static Optional<TableDefinition> table(TargetSession session, TableName name) {
    return session
        .first(
            "SELECT engine, create_options FROM information_schema.tables"
                + OF_TABLE
                + " AND table_type = 'BASE TABLE'",
            name.schema(),
            name.name())
        .map(
            row -> {
              String text = withoutAutoIncrement(showCreate(session, name));
              return new TableDefinition(
                  name,
                  text,
                  requireNonNullElse(row.textOrNull(0), ""),
                  requireNonNullElse(row.textOrNull(1), "").contains("partitioned"),
                  columns(session, name),
                  indexes(session, name),
                  // Most tables have neither, and servers before 8.0.16 cannot be asked for CHECKs.
                  text.contains(" FOREIGN KEY (")
                      ? Constraints.foreignKeys(session, name)
                      : List.of(),
                  StoredPrograms.triggers(session, name),
                  hasChecks(text) ? Constraints.checks(session, name) : List.of());
            });
  }

  /** Whether a table or a view has that name. */
  public static boolean exists(TargetSession session, TableName name) {
    return session
        .first("SELECT 1 FROM information_schema.tables" + OF_TABLE, name.schema(), name.name())
        .isPresent();
  }

  /** Returns the table's engine, an empty text for a view, or nothing if neither has that name. */
  public static Optional<String> engine(TargetSession session, TableName name) {
    return session
        .first(
            "SELECT engine FROM information_schema.tables" + OF_TABLE, name.schema(), name.name())
        .map(row -> requireNonNullElse(row.textOrNull(0), ""));
  }

  public static String showCreate(TargetSession session, TableName name) {
    return session.one("SHOW CREATE TABLE " + name.quoted()).text(1);
  }

  public static String withoutAutoIncrement(String showCreate) {
    return AUTO_INCREMENT.matcher(showCreate).replaceFirst("$1");
  }

  /** Returns the next AUTO_INCREMENT value. SHOW CREATE TABLE never serves it from a cache. */
  public static BigInteger autoIncrement(String showCreate) {
    Matcher matcher = AUTO_INCREMENT.matcher(showCreate);
    return matcher.find() ? new BigInteger(matcher.group(2)) : BigInteger.ONE;
  }

  public static Size size(TargetSession session, TableName name) {
    return session
        .first(
            "SELECT table_rows, data_length, index_length FROM information_schema.tables"
                + OF_TABLE,
            name.schema(),
            name.name())
        .map(row -> new Size(row.number(0), row.number(1), row.number(2)))
        .orElse(new Size(0, 0, 0));
  }

  /** Returns the names of the table's triggers. */
  public static List<String> triggers(TargetSession session, TableName name) {
    return StoredPrograms.triggers(session, name).stream().map(Trigger::name).toList();
  }

  /** Returns the names of the foreign keys that have the table at either end. */
  public static List<String> foreignKeys(TargetSession session, TableName name) {
    return Constraints.links(session, name).stream().map(ForeignKeyLink::name).toList();
  }

  /** Returns the pattern for LIKE ... ESCAPE '|' that matches all that starts with the text. */
  static String likePrefix(String text) {
    return text.replaceAll("[|_%]", "|$0") + "%";
  }

  private static boolean hasChecks(String showCreate) {
    return showCreate.contains("\n  CONSTRAINT `") && showCreate.contains("` CHECK (");
  }

  private static List<Column> columns(TargetSession session, TableName name) {
    List<Column> columns = new ArrayList<>();
    for (Row row :
        session.query(
            "SELECT * FROM information_schema.columns" + OF_TABLE + " ORDER BY ordinal_position",
            name.schema(),
            name.name())) {
      columns.add(
          new Column(
              row.text("column_name"),
              columns.size(),
              row.text("data_type"),
              row.text("column_type"),
              row.text("is_nullable").equals("YES"),
              row.textOrNull("column_default"),
              requireNonNullElse(row.textOrNull("extra"), ""),
              requireNonNullElse(row.textOrNull("generation_expression"), ""),
              row.textOrNull("character_set_name"),
              row.textOrNull("collation_name"),
              row.number("character_maximum_length"),
              row.number("character_octet_length"),
              (int) row.number("numeric_precision"),
              (int) row.number("numeric_scale"),
              (int) row.number("datetime_precision")));
    }
    return columns;
  }

  /** SHOW INDEX lists the indexes in their real order, which information_schema does not give. */
  private static List<Index> indexes(TargetSession session, TableName name) {
    Map<String, List<Row>> byName = new LinkedHashMap<>();
    for (Row row : session.query("SHOW INDEX FROM " + name.quoted())) {
      byName.computeIfAbsent(row.text("key_name"), key -> new ArrayList<>()).add(row);
    }
    return byName.values().stream().map(Catalog::index).toList();
  }

  private static Index index(List<Row> rows) {
    Row first = rows.get(0);
    return new Index(
        first.text("key_name"),
        first.number("non_unique") == 0,
        first.text("index_type"),
        first.text("visible").equals("YES"),
        rows.stream()
            .map(
                row ->
                    new Index.Part(
                        row.textOrNull("column_name"),
                        row.textOrNull("expression"),
                        (int) row.number("sub_part"),
                        "D".equals(row.textOrNull("collation"))))
            .toList());
  }
}
