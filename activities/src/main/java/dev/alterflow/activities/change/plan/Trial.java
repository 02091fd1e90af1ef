package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.StorageIds;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What MySQL made of an ALTER on an empty clone.
 *
 * @param cheapest INSTANT, METADATA, INPLACE, or BLOCKING if MySQL cannot do it beside writes
 * @param accepted the ALGORITHM and LOCK that it took; may be empty
 * @param keepsFullText whether the table has full-text indexes that MySQL leaves as they are
 */
record Trial(
    TableDefinition before,
    TableDefinition after,
    Method cheapest,
    String accepted,
    boolean keepsFullText) {
  private static final String INSTANT = "ALGORITHM=INSTANT";
  private static final String ONLINE = "ALGORITHM=INPLACE, LOCK=NONE";
  private static final Set<String> INDEX_WORDS =
      Set.of("INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "PRIMARY");

  /** Tries each algorithm, the cheapest first, and leaves the clone altered. */
  static Trial run(Sandbox sandbox, PlanRequest request, Optional<TableDefinition> before) {
    Alteration alteration = request.alteration();
    ScratchSchemas schemas = sandbox.schemas();
    boolean shared = before.filter(table -> sharesTablespace(sandbox.session(), table)).isPresent();
    List<Long> storage = storage(sandbox, alteration, shared);
    Optional<List<Long>> fullTextIn =
        before
            .filter(Trial::hasFullText)
            .map(
                table ->
                    StorageIds.tablespacesOf(sandbox.session(), schemas.of(alteration.table())));
    String accepted = firstAccepted(schemas, request);
    TableDefinition after = sandbox.definition(alteration.result()).orElseThrow();
    Method cheapest;
    if (request.command() != Command.NONE) {
      cheapest = ofCommand(sandbox, request, accepted);
    } else if (accepted.startsWith(INSTANT)) {
      cheapest = Method.INSTANT;
    } else if (!accepted.equals(ONLINE)) {
      cheapest = Method.BLOCKING;
    } else {
      boolean rebuilt = storage.isEmpty() || !storage.equals(storage(sandbox, alteration, shared));
      boolean builds = rebuilt || buildsIndex(request, before.orElseThrow(), after);
      cheapest = builds ? Method.INPLACE : Method.METADATA;
    }
    boolean keepsFullText =
        hasFullText(after)
            && !request.demands("COPY")
            && fullTextIn.equals(
                Optional.of(
                    StorageIds.tablespacesOf(sandbox.session(), schemas.of(alteration.result()))));
    return new Trial(before.orElseThrow(), after, cheapest, accepted, keepsFullText);
  }

  private static boolean hasFullText(TableDefinition table) {
    return table.indexes().stream().anyMatch(Index::fullText);
  }

  private static String firstAccepted(ScratchSchemas schemas, PlanRequest request) {
    for (String algorithm : online(request)) {
      try {
        attempt(schemas, request, algorithm);
        return algorithm;
      } catch (AlterflowException e) {
        if (!e.is(ErrorCode.MYSQL_ERROR)) {
          throw e;
        }
      }
    }
    // Only this error is the one that the statement itself would get.
    attempt(schemas, request, request.binding());
    return request.binding();
  }

  private static List<String> online(PlanRequest request) {
    if (request.demands("INSTANT") || request.asksToBlock()) {
      return List.of();
    }
    return switch (request.command()) {
      case NONE ->
          request.demands("INPLACE") || !request.allows(Method.INSTANT)
              ? List.of(ONLINE)
              : List.of(INSTANT, ONLINE);
      case ADD_PARTITION, DROP_PARTITION -> List.of(ONLINE);
      default -> List.of();
    };
  }

  private static void attempt(ScratchSchemas schemas, PlanRequest request, String algorithm) {
    Alteration alteration = request.alteration();
    SessionSettings settings = request.statement().session();
    Redirect redirect =
        schemas.redirect(alteration.clauses(), settings.sqlMode()).parents().members();
    request.exchanged().ifPresent(redirect::exchanged);
    TableName renamedTo = alteration.renamedTo();
    String sql =
        alteration
            .withClauses(redirect.text())
            .on(
                schemas.of(alteration.table()),
                algorithm,
                renamedTo == null ? "" : "RENAME TO " + schemas.of(renamedTo).quoted());
    if (!request.statement().parents().isEmpty() || request.exchanged().isPresent()) {
      schemas.requireContained(settings, alteration.table().schema(), sql);
    }
    schemas.run(settings, alteration.table().schema(), sql);
  }

  private static Method ofCommand(Sandbox sandbox, PlanRequest request, String accepted) {
    boolean quick =
        switch (request.command()) {
          case ADD_PARTITION -> accepted.equals(ONLINE);
          case DROP_PARTITION, TRUNCATE_PARTITION, ANALYZE_PARTITION -> true;
          // Validation reads the whole of the other table while both are locked.
          case EXCHANGE_PARTITION ->
              request.hasKeywords("WITHOUT")
                  || sandbox.size(request.exchanged().orElseThrow()).small();
          default -> false;
        };
    return quick && !request.asksToBlock() ? Method.METADATA : Method.BLOCKING;
  }

  /** Returns ids that a rebuild changes. The slow way serves only for shared tablespaces. */
  private static List<Long> storage(Sandbox sandbox, Alteration alteration, boolean shared) {
    return Stream.of(alteration.table().schema(), alteration.result().schema())
        .distinct()
        .map(sandbox.schemas()::of)
        .map(
            schema ->
                shared
                    ? StorageIds.tablesIn(sandbox.session(), schema)
                    : StorageIds.tablespacesIn(sandbox.session(), schema))
        .flatMap(List::stream)
        .sorted()
        .toList();
  }

  private static boolean sharesTablespace(TargetSession session, TableDefinition table) {
    return CreateText.parse(table.text()).options().contains("TABLESPACE")
        || session.one("SELECT @@innodb_file_per_table").number(0) == 0;
  }

  /** When in doubt it says yes, which only makes the job more careful. */
  private static boolean buildsIndex(
      PlanRequest request, TableDefinition before, TableDefinition after) {
    if (INDEX_WORDS.stream().anyMatch(word -> request.hasKeywords("ADD", word))) {
      return true;
    }
    List<String> old = new ArrayList<>();
    before.indexes().forEach(index -> old.add(shape(index, request.alteration().renamedColumns())));
    for (Index index : after.indexes()) {
      if (!old.remove(shape(index, Map.of()))) {
        return true;
      }
    }
    return request.hasKeywords("UNIQUE");
  }

  private static String shape(Index index, Map<String, String> renamed) {
    StringBuilder shape = new StringBuilder(index.type() + index.unique());
    for (Index.Part part : index.parts()) {
      String column = requireNonNullElse(part.column(), "").toLowerCase(Locale.ROOT);
      String now = renamed.getOrDefault(column, column).toLowerCase(Locale.ROOT);
      shape.append(new Index.Part(now, part.expression(), part.prefix(), part.descending()));
    }
    return shape.toString();
  }
}
