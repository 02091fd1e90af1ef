package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the rows of one table become those of another.
 *
 * @param mode the SQL mode of the session that evaluates the expressions
 * @param zone its time zone
 * @param carried what to select for each column that takes its values from the other table
 * @param filled what to select for each added column that cannot be left to its default
 */
record Projection(
    SqlMode mode, String zone, Map<ColumnPair, String> carried, Map<Column, String> filled) {

  /**
   * What a projection is made from.
   *
   * @param subject the user's table, for messages
   * @param keyHasTimestamp whether keys need a session in UTC
   */
  record Request(
      TableName subject,
      boolean revert,
      TableDefinition read,
      TableDefinition written,
      List<ColumnPair> pairs,
      boolean keyHasTimestamp,
      SqlMode mode,
      Zone zone,
      Instant now) {
    List<Column> added() {
      return ColumnPair.added(written, pairs);
    }

    /** For a copy the planner adds the way out, as only it knows which other method would do. */
    AlterflowException refusal(String cause) {
      String message =
          revert
              ? "Cannot revert %s: %s. Submit the opposite change as a new job"
              : "Cannot copy %s: %s";
      return new AlterflowException(ErrorCode.UNSUPPORTED_TABLE, message.formatted(subject, cause));
    }

    /** The remedy is what would make the copy possible. It is of no use to a revert. */
    AlterflowException refusal(String cause, String remedy) {
      return refusal(revert ? cause : cause + ". " + remedy);
    }
  }

  /**
   * Works the projection out, or refuses.
   *
   * @param restored added columns that get their values from elsewhere
   */
  static Projection of(Request request, List<Column> restored) {
    List<ColumnPair> pairs = ColumnPair.carried(request.pairs());
    refusePadding(request, pairs);
    refuseOwnDocumentIds(request);
    boolean inZone = runsInZone(request, pairs, restored);
    SqlMode mode = modeForCopy(request, pairs);
    Map<ColumnPair, String> carried = new LinkedHashMap<>();
    for (ColumnPair pair : pairs) {
      carried.put(
          pair, withNowForNull(request, pair, expression(request, pair, mode, inZone), inZone));
    }
    Map<Column, String> filled = new LinkedHashMap<>();
    for (Column column : request.added()) {
      if (column.autoIncrement()) {
        throw request.refusal(
            "the numbers in the new AUTO_INCREMENT column %s would differ from MySQL's own"
                .formatted(column.name()));
      }
      if (!request.revert() && TypeFamily.GEOMETRY.includes(column) && !column.nullable()) {
        // ALTER fails on the first row, even if the column has a default.
        filled.put(column, "NULL");
      } else {
        Defaults.value(column, request.now(), request.zone(), inZone)
            .ifPresent(value -> filled.put(column, value));
      }
    }
    return new Projection(
        mode.with(SqlMode.KEEPS_ZERO_ID).without(SqlMode.PADS_CHAR),
        inZone ? request.zone().name() : SessionSettings.UTC,
        carried,
        filled);
  }

  /**
   * Makes a row fail whose recollated key would not arrive whole. MySQL cuts trailing spaces off
   * without an error, and the row could then never be found by its key again.
   */
  Projection keepingWhole(RowKey written) {
    Map<ColumnPair, String> guarded = new LinkedHashMap<>(carried);
    guarded.replaceAll(
        (pair, value) ->
            written.recollatedColumns().contains(pair.to())
                ? Conversions.failingIfCut(pair, value)
                : value);
    return new Projection(mode, zone, guarded, filled);
  }

  /** Returns the assignments of a SET statement that give the expressions their meaning. */
  String settings() {
    return "sql_mode = %s, time_zone = %s".formatted(Quote.text(mode.text()), Quote.text(zone));
  }

  private static String expression(Request request, ColumnPair pair, SqlMode mode, boolean inZone) {
    String change =
        "column %s changes from %s to %s"
            .formatted(pair.from().name(), pair.from().columnType(), pair.to().columnType());
    Optional<String> obstacle = Conversions.obstacle(pair, mode);
    if (obstacle.isPresent()) {
      throw request.refusal(change + ", and " + obstacle.get());
    }
    String value = request.read().name().column(pair.from().name());
    if (!pair.crossesZone() || inZone || request.zone().utc()) {
      return Conversions.expression(pair, value, mode);
    }
    return request
        .zone()
        .conversion(pair, value, mode)
        .orElseThrow(() -> zoneRefusal(request, change + ", which"));
  }

  /** In a revert a NULL is a newer value, and must not be replaced. */
  private static String withNowForNull(
      Request request, ColumnPair pair, String value, boolean inZone) {
    if (request.revert() || !Conversions.replacesNullWithNow(pair)) {
      return value;
    }
    String utc = Defaults.literal(request.now(), pair.to().fractionalDigits());
    return "IF(%s <=> NULL, %s, %s)"
        .formatted(
            request.read().name().column(pair.from().name()),
            inZone ? request.zone().local(utc) : utc,
            value);
  }

  /** In a zone with summer time, copying a TIMESTAMP of the repeated hour moves it by an hour. */
  private static boolean runsInZone(
      Request request, List<ColumnPair> pairs, List<Column> restored) {
    Optional<String> zoned = Expressions.zoned(request.written(), request.added());
    if (request.zone().utc()
        || (zoned.isEmpty() && pairs.stream().noneMatch(ColumnPair::crossesZone))) {
      return false;
    }
    boolean carriesInstants =
        pairs.stream().anyMatch(pair -> pair.is(TypeFamily.TIMESTAMP, TypeFamily.TIMESTAMP))
            || restored.stream().anyMatch(TypeFamily.TIMESTAMP::includes);
    if (!request.keyHasTimestamp() && (!carriesInstants || request.zone().fixed())) {
      return true;
    }
    if (zoned.isPresent()) {
      throw zoneRefusal(request, zoned.get());
    }
    return false;
  }

  private static AlterflowException zoneRefusal(Request request, String what) {
    return request.refusal(
        "%s depends on the time zone, and its TIMESTAMP columns cannot be copied exactly in zone %s"
            .formatted(what, request.zone().name()),
        request.keyHasTimestamp()
            ? "Set the option timeZone to +00:00"
            : "Set the option timeZone to a fixed offset such as +00:00");
  }

  /** A lax mode with date rules would zero odd dates even in columns that do not change. */
  private static SqlMode modeForCopy(Request request, List<ColumnPair> pairs) {
    boolean makesDates =
        pairs.stream().anyMatch(pair -> !pair.sameType() && TypeFamily.of(pair.to()).hasDate())
            || !Expressions.of(request.written(), request.added()).isEmpty();
    return request.mode().strict() || makesDates
        ? request.mode()
        : request.mode().without(SqlMode.NO_ZERO_DATE, SqlMode.NO_ZERO_IN_DATE);
  }

  /**
   * InnoDB refuses an FTS_DOC_ID that is not above all that it has seen (error 182), so a row that
   * changes after it was copied could never be written again.
   */
  private static void refuseOwnDocumentIds(Request request) {
    if (request.written().column("FTS_DOC_ID").isPresent()
        && request.written().indexes().stream()
            .anyMatch(index -> index.type().equals("FULLTEXT"))) {
      throw request.refusal(
          "it has a FULLTEXT index and its own FTS_DOC_ID, and InnoDB takes each such id only once");
    }
  }

  /** Keys cannot be looked up under that mode, so we do without it where it makes no difference. */
  private static void refusePadding(Request request, List<ColumnPair> pairs) {
    if (!request.mode().has(SqlMode.PADS_CHAR)) {
      return;
    }
    Collection<String> expressions = Expressions.of(request.written(), request.added()).values();
    Stream<Column> converted =
        pairs.stream().filter(pair -> !pair.sameType()).map(ColumnPair::from);
    Stream<Column> used =
        request.written().columns().stream()
            .filter(column -> expressions.stream().anyMatch(e -> Expressions.mentions(e, column)));
    Optional<Column> padded =
        Stream.concat(converted, used).filter(each -> each.dataType().equals("char")).findFirst();
    if (padded.isPresent()) {
      throw request.refusal(
          "%s changes the values of column %s".formatted(SqlMode.PADS_CHAR, padded.get().name()),
          "Take it out of the option sqlMode");
    }
  }
}
