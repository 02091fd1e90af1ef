package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.RowUses;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what else MySQL touches when a statement uses a table or a routine: through views,
 * triggers, routines and foreign keys. Each name is looked up once.
 */
public final class IndirectUses {
  private static final String FOREIGN_KEYS =
      """
      SELECT unique_constraint_schema, referenced_table_name, FALSE
      FROM information_schema.referential_constraints WHERE constraint_schema = ? AND table_name = ?
      UNION
      SELECT constraint_schema, table_name,
        update_rule IN ('CASCADE', 'SET NULL') OR delete_rule IN ('CASCADE', 'SET NULL')
      FROM information_schema.referential_constraints
      WHERE %s = ? AND referenced_table_name = ?
      """
          .formatted(Constraints.PARENT_SCHEMA);

  /**
   * What lies directly behind one use.
   *
   * @param engine that of a base table, and otherwise empty
   * @param code the view, routine or triggers that MySQL runs for it
   * @param hidden whether the account may not read that code, so that {@code uses} lacks some
   */
  public record Behind(String engine, List<Use> uses, List<StoredSql> code, boolean hidden) {
    private static final Behind NOTHING = new Behind("", List.of(), List.of(), false);
    private static final Behind HIDDEN = new Behind("", List.of(), List.of(), true);
  }

  private final TargetSession session;
  private final Map<Use, Behind> known = new HashMap<>();

  public IndirectUses(TargetSession session) {
    this.session = session;
  }

  /** Returns the uses that a statement on rows names itself. */
  public static List<Use> namedBy(Statement statement) {
    return Stream.concat(
            statement.changes().stream().map(name -> new Use(name, true)),
            statement.reads().stream().map(name -> new Use(name, false)))
        .toList();
  }

  public Behind behind(Use use) {
    return known.computeIfAbsent(
        use, key -> key.name().kind() == ObjectName.Kind.TABLE ? table(key) : routine(key.name()));
  }

  /** Returns these uses and all that they lead to. The objects that exist bound the search. */
  public Map<Use, Behind> all(Collection<Use> direct) {
    Map<Use, Behind> found = new LinkedHashMap<>();
    Deque<Use> open = new ArrayDeque<>(direct);
    while (!open.isEmpty()) {
      Use use = open.remove();
      if (found.putIfAbsent(use, behind(use)) == null) {
        open.addAll(behind(use).uses());
      }
    }
    return found;
  }

  private Behind table(Use use) {
    TableName table = use.name().asTable();
    String engine = Catalog.engine(session, table).orElse(null);
    if (engine == null) {
      return Behind.NOTHING;
    }
    if (engine.isEmpty()) {
      return view(use);
    }
    List<Use> uses = new ArrayList<>();
    List<StoredSql> triggers = use.writes() ? triggers(table) : List.of();
    triggers.forEach(trigger -> uses.addAll(usesOf(trigger)));
    if (use.writes()) {
      // A write looks at its parents and children, and changes the children that it cascades to.
      for (Row row :
          session.query(FOREIGN_KEYS, table.schema(), table.name(), table.schema(), table.name())) {
        uses.add(new Use(ObjectName.of(row.tableName(0)), row.number(2) != 0));
      }
    }
    return new Behind(engine, uses, triggers, false);
  }

  private Behind view(Use use) {
    String query =
        session
            .first(
                "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                use.name().schema(),
                use.name().name())
            .map(row -> row.textOrNull(0))
            .orElse("");
    if (query.isEmpty()) {
      return Behind.HIDDEN;
    }
    StoredSql code = new StoredSql(use.name(), null, query, Dialect.SHOW_CREATE);
    List<Use> uses =
        usesOf(code).stream()
            .map(
                used ->
                    new Use(
                        used.name(), use.writes() && used.name().kind() == ObjectName.Kind.TABLE))
            .toList();
    return new Behind("", uses, List.of(code), false);
  }

  private Behind routine(ObjectName name) {
    Optional<Row> routine =
        session.first(
            "SELECT sql_mode, routine_definition IS NULL FROM information_schema.routines"
                + " WHERE routine_schema = ? AND routine_name = ? AND routine_type = ?",
            name.schema(),
            name.name(),
            name.kind().name());
    if (routine.isEmpty() || routine.get().number(1) != 0) {
      return routine.isEmpty() ? Behind.NOTHING : Behind.HIDDEN;
    }
    return stored(name, null, routine.get().text(0))
        .map(code -> new Behind("", List.copyOf(usesOf(code)), List.of(code), false))
        .orElse(Behind.NOTHING);
  }

  /** The triggers that a copy has for its last seconds write only to its own shadow. */
  private List<StoredSql> triggers(TableName table) {
    return session
        .query(
            "SELECT trigger_name, sql_mode FROM information_schema.triggers"
                + " WHERE event_object_schema = ? AND event_object_table = ?",
            table.schema(),
            table.name())
        .stream()
        .filter(row -> !row.text(0).startsWith(Target.WORKING_PREFIX))
        .flatMap(
            row ->
                stored(
                    new ObjectName(ObjectName.Kind.TRIGGER, table.schema(), row.text(0)),
                    table,
                    row.text(1))
                    .stream())
        .toList();
  }

  /**
   * The text in information_schema has lost the escapes of its strings, so this asks SHOW CREATE.
   */
  private Optional<StoredSql> stored(ObjectName name, @Nullable TableName table, String sqlMode) {
    return Definitions.read(session, name)
        .map(sql -> new StoredSql(name, table, sql, Dialect.of(Dialect.ANY_VERSION, sqlMode)));
  }

  private static Set<Use> usesOf(StoredSql code) {
    return RowUses.ofDefinition(code.name(), code.cursor());
  }
}
