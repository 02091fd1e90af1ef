package dev.alterflow.activities.mysql.binlog;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a write that was logged as a statement can reach tables that it does not name:
 * through a view, a trigger or a stored function. It does not look into them.
 */
final class IndirectWrites {
  private static final int MOST_REMEMBERED = 10_000;
  private static final String GATEWAYS =
      "SELECT table_name FROM information_schema.views WHERE table_schema = ?"
          + " UNION ALL SELECT event_object_table FROM information_schema.triggers"
          + " WHERE event_object_schema = ?"
          + " UNION ALL SELECT routine_name FROM information_schema.routines"
          + " WHERE routine_schema = ? AND routine_type = 'FUNCTION'";

  private final Target target;
  private final Map<String, Set<String>> gatewaysBySchema = new HashMap<>();

  /** Names in the writes that were let through on the word of a catalog from their future. */
  private final Set<String> trusted = new HashSet<>();

  private @Nullable LogPosition catalogPosition;

  IndirectWrites(Target target) {
    this.target = target;
  }

  boolean mayHappen(Words write, String defaultSchema) {
    for (Words.Name name : write.names(1).distinct().toList()) {
      String schema = name.schemaOr(defaultSchema);
      // The digits around a decimal point would each cost a look into the catalog.
      if (isNumber(schema) && isNumber(name.name())) {
        continue;
      }
      if (gatewaysBySchema.size() > MOST_REMEMBERED) {
        gatewaysBySchema.clear();
      }
      if (gatewaysBySchema.computeIfAbsent(schema, this::gateways).contains(fold(name.name()))) {
        return true;
      }
      if (trusted.size() < MOST_REMEMBERED && !isNumber(name.name())) {
        trusted.add(fold(name.name()));
        trusted.add(fold(schema));
      }
    }
    return false;
  }

  /**
   * Notes DDL, and tells whether it may have removed what an earlier write went through before the
   * catalog was asked about that write.
   */
  boolean isOutdatedBy(Words definition, int object, Boundary at) {
    gatewaysBySchema.clear();
    if (catalogPosition == null || !catalogPosition.isAfter(at.file(), at.offset())) {
      trusted.clear();
      return false;
    }
    String verb = definition.keyword(0);
    boolean removes =
        verb.equals("DROP")
            || verb.equals("RENAME")
            || (verb.equals("ALTER") && definition.after("RENAME").findAny().isPresent());
    return removes
        && (definition.keyword(object).equals("TRIGGER")
            || trusted.size() >= MOST_REMEMBERED
            || definition.names(object + 1).anyMatch(name -> trusted.contains(fold(name.name()))));
  }

  private Set<String> gateways(String schema) {
    try (TargetSession session = target.borrow()) {
      List<Row> names = session.query(GATEWAYS, schema, schema, schema);
      catalogPosition = BinaryLog.end(session);
      return names.stream().map(row -> fold(row.text(0))).collect(toSet());
    }
  }

  private static boolean isNumber(String word) {
    return word.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** The names of functions compare without regard to case or accents. */
  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFD)
        .replaceAll("\\p{M}", "")
        .toLowerCase(Locale.ROOT);
  }
}
