package dev.alterflow.activities.change.cascade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.ParentTable;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table, and all tables whose changes can cascade into it. The table itself has the number 0.
 * Keys with RESTRICT or NO ACTION change no rows, and are left out.
 */
public final class Ancestry {
  static final int TABLE = 0;

  private final RowKey key;
  private final Function<TableName, Optional<TableDefinition>> catalog;
  private final boolean foldsNames;
  private final List<TableDefinition> tables = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();

  private Ancestry(
      RowKey key, Function<TableName, Optional<TableDefinition>> catalog, boolean foldsNames) {
    this.key = key;
    this.catalog = catalog;
    this.foldsNames = foldsNames;
  }

  /** Whether a parent's change can delete or update rows of the table. */
  public static boolean receivesCascades(TableDefinition table) {
    return table.foreignKeys().stream()
        .anyMatch(key -> Link.cascadesDeletes(key) || Link.rewritesColumns(key));
  }

  /** Whether a cascade can give a row of the table another key. */
  public static boolean cascadesInto(RowKey key, TableDefinition table) {
    return table.foreignKeys().stream()
        .filter(Link::cascadesUpdates)
        .anyMatch(found -> !Collections.disjoint(columns(table, found.columns()), key.columns()));
  }

  /**
   * Finds the ancestry, or throws UNSUPPORTED_TABLE if its cascades cannot be followed exactly.
   *
   * @param key by which the copy tells the table's rows apart
   */
  public static Ancestry of(
      TableDefinition table,
      RowKey key,
      Function<TableName, Optional<TableDefinition>> catalog,
      boolean foldsNames) {
    Ancestry ancestry = new Ancestry(key, catalog, foldsNames);
    ancestry.tables.add(table);
    // A new link can make a foreign key matter that was passed over before.
    for (int known = -1; known < ancestry.links.size(); ) {
      known = ancestry.links.size();
      for (int child = 0; child < ancestry.tables.size(); child++) {
        for (ForeignKey candidate : ancestry.tables.get(child).foreignKeys()) {
          if (ancestry.matters(child, candidate)) {
            ancestry.link(child, candidate);
          }
        }
      }
    }
    // Refuses a table in between whose rows cannot be told apart.
    ancestry.mirrored().forEach(ancestry::key);
    return ancestry;
  }

  /** The tables whose row events the copy has to read as well. */
  public List<ParentTable> parents() {
    return IntStream.range(0, tables.size())
        .filter(table -> !linksFrom(table).isEmpty())
        .mapToObj(
            table ->
                new ParentTable(
                    table,
                    tables.get(table),
                    columns(table),
                    keyColumns(table).size(),
                    referenced(table)))
        .toList();
  }

  /** Changes with anything that the mirrors' layout or the way of a cascade depends on. */
  public String fingerprint() {
    StringBuilder text = new StringBuilder();
    for (int table = 0; table < tables.size(); table++) {
      text.append(tables.get(table).name()).append(keyColumns(table).size());
      columns(table)
          .forEach(each -> text.append(each.name() + each.columnType() + each.collation()));
    }
    for (Link link : links) {
      ForeignKey rule = link.key();
      text.append(List.of(link.child(), link.parent(), rule.columns(), rule.parentColumns()));
      text.append(rule.onUpdate()).append(rule.onDelete());
    }
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  /** The numbers of the tables that cascades change, each of which needs a {@link Mirror}. */
  List<Integer> mirrored() {
    return links.stream().map(Link::child).distinct().sorted().toList();
  }

  TableDefinition definition(int table) {
    return tables.get(table);
  }

  /** The links in which the table is the parent. */
  List<Link> linksFrom(int table) {
    return links.stream().filter(link -> link.parent() == table).toList();
  }

  /** The links in which the table is the child. */
  List<Link> linksInto(int table) {
    return links.stream().filter(link -> link.child() == table).toList();
  }

  RowKey key(int table) {
    try {
      return table == TABLE ? key : RowKey.clustered(tables.get(table));
    } catch (AlterflowException e) {
      throw refusal(
          "cascades reach it through %s, which has no primary key that a copy can use"
              .formatted(tables.get(table).name()));
    }
  }

  /** The columns that decide which rows a cascade reaches. The key comes first. */
  List<Column> columns(int table) {
    return Stream.of(
            keyColumns(table).stream(),
            linksInto(table).stream().flatMap(link -> link.columns().stream()),
            referenced(table).stream())
        .flatMap(part -> part)
        .distinct()
        .toList();
  }

  private List<Column> keyColumns(int table) {
    return linksInto(table).isEmpty()
        ? List.of()
        : columns(tables.get(table), key(table).columns().stream().map(Column::name).toList());
  }

  private List<Column> referenced(int table) {
    return linksFrom(table).stream()
        .flatMap(link -> link.parentColumns().stream())
        .distinct()
        .toList();
  }

  /** Whether the foreign key is not linked yet, and what it does can reach the table. */
  private boolean matters(int child, ForeignKey candidate) {
    if (linksInto(child).stream().anyMatch(link -> link.key().equals(candidate))) {
      return false;
    } else if (child == TABLE) {
      return Link.cascadesDeletes(candidate) || Link.rewritesColumns(candidate);
    }
    return (Link.cascadesDeletes(candidate)
            && linksFrom(child).stream().anyMatch(link -> Link.actsOnDelete(link.key())))
        || (Link.rewritesColumns(candidate)
            && !Collections.disjoint(
                columns(tables.get(child), candidate.columns()), columns(child)));
  }

  private void link(int child, ForeignKey found) {
    String subject = "the foreign key " + found.name() + " of " + tables.get(child).name();
    int parent = Iterables.indexOf(tables, table -> isSame(table.name(), found.parent()));
    if (parent < 0) {
      parent = tables.size();
      tables.add(
          catalog
              .apply(found.parent())
              .orElseThrow(
                  () -> refusal(subject + " refers to " + found.parent() + ", which is missing")));
    }
    Link link =
        new Link(
            found,
            child,
            columns(tables.get(child), found.columns()),
            parent,
            columns(tables.get(parent), found.parentColumns()));
    Optional<String> obstacle = link.obstacle();
    if (obstacle.isPresent()) {
      throw refusal("the cascades of " + subject + " cannot be followed, as " + obstacle.get());
    }
    links.add(link);
  }

  private boolean isSame(TableName one, TableName other) {
    return foldsNames ? one.quoted().equalsIgnoreCase(other.quoted()) : one.equals(other);
  }

  private static List<Column> columns(TableDefinition table, List<String> names) {
    return names.stream().map(name -> table.column(name).orElseThrow()).toList();
  }

  /** The planner adds the way out, as only it knows which other method would do the change. */
  private AlterflowException refusal(String reason) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_TABLE, "Cannot copy " + tables.get(TABLE).name() + ": " + reason);
  }
}
