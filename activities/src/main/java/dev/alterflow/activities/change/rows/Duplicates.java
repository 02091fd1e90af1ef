package dev.alterflow.activities.change.rows;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Tells a real duplicate from a transient one, which arises when a unique value has moved between
 * rows and the shadow still has it in the old one. MySQL itself finds the rows that collide, so
 * prefixes, collations and functional indexes need no care here.
 */
final class Duplicates {
  /** Bounds the list of keys in the server's variable, and so the statements made from it. */
  private static final int MAX_BYTES = 64 * 1024;

  private final RowMapping mapping;
  private final TargetSession session;
  private final ShadowWrites writes;

  Duplicates(RowMapping mapping, TargetSession session, ShadowWrites writes) {
    this.mapping = mapping;
    this.session = session;
    this.writes = writes;
  }

  /**
   * Returns some of the other rows of the shadow whose unique values keep these rows out, and
   * changes nothing. Throws DUPLICATE_ROWS if two of these rows collide, as one statement read both
   * from the source.
   */
  List<Key> conflictingRows(Selection rows) {
    return writes.dryRun(
        () -> {
          session.execute("SET @af_inside = '', @af_outside = ''");
          writes.delete(rows);
          writes.insertOrEvaluate(rows, recording(rows));
          Row recorded = session.one("SELECT @af_inside, @af_outside");
          if (!recorded.text(0).isEmpty()) {
            confirm(recorded.text(0));
          }
          return select(recorded.text(1)).stream()
              .map(row -> mapping.shadowKey().read(row, 0))
              .toList();
        });
  }

  private String recording(Selection rows) {
    String existing = inHex(mapping.shadowKey());
    String inside =
        "@af_inside := CONCAT(%s, ',', %s)".formatted(inHex(mapping.sourceKey()), existing);
    String outside =
        "IF(LENGTH(@af_outside) < %d, @af_outside := CONCAT(@af_outside, %s, ';'), '')"
            .formatted(MAX_BYTES, existing);
    return "IF(%s, %s, %s)".formatted(rows.in(mapping.shadowKey()), inside, outside);
  }

  /** Spells a key as a list of hexadecimal literals, which hold neither comma nor semicolon. */
  private static String inHex(RowKey key) {
    return key.selections().stream()
        .map(value -> "CONCAT('x', QUOTE(HEX(CAST(" + value + " AS BINARY))))")
        .collect(Collectors.joining(", ", "CONCAT_WS(',', ", ")"));
  }

  /** Has MySQL name the value and the index, unless the rows were fixed just now. */
  private void confirm(String recorded) {
    Row pair = select(recorded).get(0);
    RowKey key = mapping.sourceKey();
    Key loser = key.read(pair, 0);
    Key winner = mapping.shadowKey().read(pair, key.columns().size());
    Selection both = Selection.of(List.of(loser, winner));
    writes.delete(both);
    try {
      writes.insert(both);
    } catch (MySqlException e) {
      if (!RowErrors.isDuplicate(e)) {
        throw e;
      }
      if (mapping.arrayIndexes().raised(e)) {
        return;
      }
      String message =
          "%s: the rows (%s) and (%s) collide: %s. Change or delete one of them, then resume the job if it is paused, or else submit again"
              .formatted(
                  mapping.failure(), key.describe(winner), key.describe(loser), mapping.explain(e));
      throw new AlterflowException(
          new Problem(ErrorCode.DUPLICATE_ROWS.name(), message, e.errno(), mapping.mysqlMessage(e)),
          e);
    }
  }

  /** Turns the recorded text back into the rows from which keys are read. */
  private List<Row> select(String recorded) {
    String query =
        Splitter.on(';')
            .omitEmptyStrings()
            .splitToStream(recorded)
            .distinct()
            .limit(Selection.MAX_KEYS)
            .map(literals -> "SELECT " + literals)
            .collect(Collectors.joining(" UNION ALL "));
    return query.isEmpty() ? List.of() : session.query(query);
  }
}
