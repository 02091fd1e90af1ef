package dev.alterflow.activities.change.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.api.AlterflowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Converts each type to each other, by a copy and by MySQL's own ALTER. With
 * -Dalterflow.allConversions=true it takes all the sample types, and some minutes.
 */
class ConversionsTest {
  private static final List<String> TYPES =
      List.copyOf(
          (Boolean.getBoolean("alterflow.allConversions") ? SampleValues.ALL : SampleValues.TYPICAL)
              .keySet());
  private static final List<String> FAILS = List.of("fails");

  @Test
  void givesTheValuesAndTheFailuresOfAlter() {
    String columns =
        IntStream.range(0, TYPES.size())
            .mapToObj(i -> "c" + i + " " + TYPES.get(i))
            .collect(Collectors.joining(", "));
    try (Trial trial = new Trial("(id INT PRIMARY KEY, " + columns + ")")) {
      TableDefinition all = trial.definition(trial.source);
      List<String> wrong = new ArrayList<>();
      int copied = 0;
      trial.run("SET timestamp = %d.654321".formatted(Trial.START.getEpochSecond()));
      for (int from = 0; from < TYPES.size(); from++) {
        trial.run("SET sql_mode = 'ALLOW_INVALID_DATES'");
        temporary(trial, "samples", from);
        List<String> values = SampleValues.of(TYPES.get(from));
        for (int id = 0; id < values.size(); id++) {
          trial.run("INSERT INTO samples VALUES (%d, %s)".formatted(id, values.get(id)));
        }
        for (int to = 0; to < TYPES.size(); to++) {
          for (String mode : List.of("", Trial.STRICT)) {
            copied += new Pairing(trial, all, from, to, mode).check(values, wrong) ? 1 : 0;
          }
        }
      }
      assertThat(String.join("\n", wrong)).isEmpty();
      assertThat(copied)
          .as("conversions not refused")
          .isGreaterThan(TYPES.size() * TYPES.size() * 9 / 5);
    }
  }

  /** Temporary tables are many times quicker to make and to alter. */
  private static void temporary(Trial trial, String name, int type) {
    trial.run(
        "DROP TEMPORARY TABLE IF EXISTS " + name,
        "CREATE TEMPORARY TABLE %s (id INT PRIMARY KEY, c%d %s)"
            .formatted(name, type, TYPES.get(type)));
  }

  private record Pairing(Trial trial, TableDefinition all, int from, int to, String mode) {
    /** Returns false if the conversion is refused. */
    boolean check(List<String> values, List<String> wrong) {
      RowMapping mapping;
      try {
        mapping = mapping();
      } catch (AlterflowException e) {
        assertThat(e.problem().code()).isEqualTo("UNSUPPORTED_TABLE");
        return false;
      }
      temporary(trial, "copied", to);
      RowSync sync = new RowSync(mapping, trial.application, () -> {});
      List<String> together = byAlter("TRUE");
      if (together.equals(FAILS) || !together.equals(byCopy(sync, mapping, -1, values.size()))) {
        trial.run("DELETE FROM copied", "COMMIT");
        for (int id = 0; id < values.size(); id++) {
          List<String> expected = byAlter("id = " + id);
          List<String> actual = byCopy(sync, mapping, id - 1, id);
          boolean keptAsItWas =
              from == to && mode.isEmpty() && actual.equals(read("samples", to, "id = " + id));
          if (!actual.equals(expected) && !keptAsItWas) {
            wrong.add("%s of %s: %s, not %s".formatted(this, values.get(id), actual, expected));
          }
        }
      }
      List<Key> copied = mapping.shadowKey().keys(trial.application, "TRUE", values.size());
      Set<Key> unequal = new Comparison(mapping, trial.application).differences(copied).keys();
      if (!unequal.isEmpty()) {
        wrong.add("%s: the comparison objects to %s".formatted(this, unequal));
      }
      return true;
    }

    @Override
    public String toString() {
      return "%s to %s [%s]".formatted(TYPES.get(from), TYPES.get(to), mode);
    }

    private RowMapping mapping() {
      Map<String, String> renamed = Map.of("c" + from, "c" + to);
      return RowMapping.forward(
          trial.application,
          definition("samples", from),
          definition("copied", to),
          new Alteration(
              all.name(), null, "", "", null, null, renamed, Set.of(), Set.of(), false, null),
          new SessionSettings(mode, SessionSettings.UTC, true, null, null),
          Trial.START);
    }

    private TableDefinition definition(String name, int type) {
      List<Column> columns = List.of(all.columns().get(0), all.columns().get(type + 1));
      return new TableDefinition(
          new TableName(all.name().schema(), name),
          "",
          "InnoDB",
          false,
          columns,
          all.indexes(),
          List.of(),
          List.of(),
          List.of());
    }

    private List<String> byAlter(String rows) {
      temporary(trial, "altered", from);
      trial.run(
          "SET sql_mode = 'ALLOW_INVALID_DATES'",
          "INSERT INTO altered SELECT * FROM samples WHERE " + rows,
          "SET sql_mode = '" + mode + "'");
      try {
        trial.run("ALTER TABLE altered CHANGE c%d c%d %s".formatted(from, to, TYPES.get(to)));
        return read("altered", to, "TRUE");
      } catch (MySqlException e) {
        return FAILS;
      }
    }

    private List<String> byCopy(RowSync sync, RowMapping mapping, int after, int upTo) {
      trial.run("SET " + mapping.projection().settings());
      try {
        sync.copyFresh(new KeyRange(Trial.key(after), Trial.key(upTo)));
        return read("copied", to, "id > %d AND id <= %d".formatted(after, upTo));
      } catch (AlterflowException e) {
        return FAILS;
      }
    }

    private List<String> read(String table, int type, String rows) {
      Column column = all.columns().get(type + 1);
      boolean hiddenDigits =
          TypeFamily.FLOAT.includes(column) || TypeFamily.LABELS.includes(column);
      return trial.query(
          "SELECT CAST(%s AS BINARY), %s FROM %s WHERE %s ORDER BY id"
              .formatted(
                  column.name(), hiddenDigits ? column.name() + " + 0e0" : "0", table, rows));
    }
  }
}
