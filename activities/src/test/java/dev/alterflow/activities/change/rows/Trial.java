package dev.alterflow.activities.change.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table "t" in a schema of its own, a change to it, and the shadow that the change needs. */
final class Trial implements AutoCloseable {
  static final String STRICT = "STRICT_TRANS_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE";
  static final Instant START = Instant.parse("2024-07-01T10:20:30.654321Z");
  static final Consumer<Collection<Key>> NO_EVICTION =
      keys -> {
        throw new AssertionError("Evicted " + keys);
      };

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final Map<String, String> renamed = new HashMap<>();
  private final Set<String> dropped = new HashSet<>();
  private SessionSettings settings = new SessionSettings(STRICT, "Europe/Berlin", true, null, null);
  private String clauses = "";

  final TableName source = new TableName(schema, "t");
  final TableName shadow = new TableName(schema, "_af_1_new");

  /** Plays the application: in UTC, in a mode that stores anything. */
  final TargetSession application = server.root();

  final TargetSession session = server.session();

  Trial(String definition, String... statements) {
    run("USE " + schema, "SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'");
    run("CREATE TABLE t " + definition);
    run(statements);
  }

  Trial mode(String mode) {
    settings = new SessionSettings(mode, settings.timeZone(), true, null, null);
    return this;
  }

  Trial zone(String zone) {
    settings = settings.withTimeZone(zone);
    return this;
  }

  Trial renaming(String from, String to) {
    renamed.put(from, to);
    return this;
  }

  Trial dropping(String... columns) {
    dropped.addAll(List.of(columns));
    return this;
  }

  /** Makes the empty shadow. */
  Trial alter(String change) {
    clauses = change;
    run("DROP TABLE IF EXISTS _af_1_new", "CREATE TABLE _af_1_new LIKE t");
    session.executeAs(settings, schema, alteration().on(shadow));
    return this;
  }

  void run(String... statements) {
    for (String statement : statements) {
      application.execute(statement);
    }
  }

  Alteration alteration() {
    return new Alteration(
        source, null, clauses, "", null, null, renamed, dropped, Set.of(), false, null);
  }

  TableDefinition definition(TableName table) {
    return Catalog.table(application, table).orElseThrow();
  }

  RowMapping mapping() {
    return RowMapping.forward(
        session, definition(source), definition(shadow), alteration(), settings, START);
  }

  RowSync sync() {
    return new RowSync(mapping(), session, () -> {});
  }

  /** Fills the shadow, and checks that the comparison sees nothing wrong. */
  RowSync copy() {
    RowSync sync = sync();
    assertThat(sync.syncRange(KeyRange.ALL, NO_EVICTION)).isPresent();
    assertThat(differences()).isEmpty();
    return sync;
  }

  Set<Key> differences() {
    return new Comparison(mapping(), session).differences(KeyRange.ALL, 1000).keys();
  }

  /** Copies and swaps, and returns the mapping of the revert. The old table is now the shadow. */
  RowMapping swap() {
    copy();
    run("RENAME TABLE t TO swapping, _af_1_new TO t, swapping TO _af_1_new");
    return backward();
  }

  RowMapping backward() {
    TableName stash = new TableName(schema, "_af_1_stash");
    RowMapping mapping =
        RowMapping.backward(
            session, definition(source), definition(shadow), alteration(), settings, START, stash);
    mapping.prepare(session);
    return mapping;
  }

  /** Returns the rows that MySQL's own copy gives at the start of the job. */
  List<String> altered() {
    String stored =
        KeyedTable.names(
            definition(source).columns().stream().filter(column -> !column.generated()).toList());
    run("DROP TABLE IF EXISTS twin", "CREATE TABLE twin LIKE t");
    run("INSERT INTO twin (%s) SELECT %s FROM t".formatted(stored, stored));
    TableName twin = new TableName(schema, "twin");
    try (TargetSession own = server.root()) {
      own.execute("SET timestamp = %d.654321".formatted(START.getEpochSecond()));
      own.executeAs(settings, schema, alteration().on(twin, "ALGORITHM=COPY"));
    }
    return rows(twin);
  }

  /** Returns every column of every row, byte for byte. */
  List<String> rows(TableName table) {
    String columns =
        definition(table).columns().stream()
            .map(column -> "CAST(" + Quote.identifier(column.name()) + " AS BINARY)")
            .collect(Collectors.joining(", "));
    return query("SELECT " + columns + " FROM " + table.quoted()).stream().sorted().toList();
  }

  /** Returns each row as its values between bars. */
  List<String> query(String sql) {
    return application.query(sql).stream().map(Trial::printed).toList();
  }

  static String printed(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(row::bytes)
        .map(bytes -> bytes == null ? "NULL" : new String(bytes, StandardCharsets.ISO_8859_1))
        .collect(Collectors.joining("|"));
  }

  static Key key(long id) {
    return new Key(List.of(Long.toString(id)));
  }

  static Set<Key> keys(long... ids) {
    return Arrays.stream(ids).mapToObj(Trial::key).collect(Collectors.toSet());
  }

  static AlterflowException assertFails(ErrorCode code, Runnable work, String... words) {
    AlterflowException failure = catchThrowableOfType(AlterflowException.class, work::run);
    assertThat(failure).hasMessageContainingAll(words).hasMessageNotContaining("_af_1_stash");
    assertThat(failure.problem().code()).isEqualTo(code.name());
    return failure;
  }

  @Override
  public void close() {
    session.close();
    application.close();
  }
}
