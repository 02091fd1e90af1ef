package dev.alterflow.activities.mysql.binlog;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.StoredCode;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a statement in the log can write to tables that it does not name: through a trigger
 * on a table that it writes, a stored function, or a view, which may call a function even when it
 * is only read. Their bodies are not examined, so any of them counts.
 *
 * <p>The catalog shows the present, while the statement ran in the past. If a trigger fired and was
 * dropped before we looked, the statement passes for harmless. So the names that passed are kept
 * until the reader reaches the moment of the look-up, and DDL that removes one of them meanwhile
 * ends the stream.
 */
final class IndirectWrites {
  private static final int MAX_REMEMBERED = 10_000;
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

  private record FoldedNames(Set<String> views, Set<String> functions, Set<String> triggered) {}

  private final Target target;
  private final Map<String, FoldedNames> bySchema = new HashMap<>();
  private final Set<String> trusted = new HashSet<>();

  /** Where the log ended at the last look-up in the catalog. */
  private @Nullable LogPosition catalogPosition;

  IndirectWrites(Target target) {
    this.target = target;
  }

  boolean mayHappen(LoggedStatement statement, Set<TableName> written) {
    return LoggedName.readAll(statement.cursor(), statement.schema())
        .distinct()
        .anyMatch(found -> runsStoredCode(found, written.contains(found.name())));
  }

  /** Forgets the catalog, and returns whether this DDL ran before the last look-up. */
  boolean noteDdl(Boundary at) {
    bySchema.clear();
    if (catalogPosition != null && catalogPosition.isAfter(at.file(), at.offset())) {
      return true;
    }
    trusted.clear();
    return false;
  }

  /** Whether a statement that used this name may have passed for harmless. */
  boolean wasTrusted(LoggedName found) {
    return trusted.size() >= MAX_REMEMBERED || trusted.contains(fold(found.name().name()));
  }

  private boolean runsStoredCode(LoggedName found, boolean written) {
    if (bySchema.size() > MAX_REMEMBERED) {
      bySchema.clear();
    }
    FoldedNames stored = bySchema.computeIfAbsent(found.name().schema(), this::lookUp);
    String name = fold(found.name().name());
    if (trusted.size() < MAX_REMEMBERED) {
      trusted.add(name);
      trusted.add(fold(found.name().schema()));
    }
    return stored.views().contains(name)
        || (found.called() && stored.functions().contains(name))
        || (written && stored.triggered().contains(name));
  }

  private FoldedNames lookUp(String schema) {
    try (TargetSession session = target.borrow()) {
      StoredCode code = StoredCode.read(session, schema);
      catalogPosition = BinaryLog.end(session);
      return new FoldedNames(
          fold(code.views()), fold(code.functions()), fold(code.tablesWithTriggers()));
    }
  }

  private static Set<String> fold(List<String> names) {
    return names.stream().map(IndirectWrites::fold).collect(toSet());
  }

  /** MySQL compares the names of functions without regard to case or accents. */
  private static String fold(String name) {
    return ACCENTS
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFD))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }
}
