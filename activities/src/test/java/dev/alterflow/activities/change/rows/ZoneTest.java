package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The server's zone is Europe/Berlin, which skipped an hour on 2023-03-26 and repeated one on
 * 2023-10-29.
 */
class ZoneTest {
  private static final String WITH_INSTANT = "(id INT PRIMARY KEY, kept TIMESTAMP NULL, c %s)";
  private static final String REPEATED = "(1, '2023-10-29 00:30:00'), (2, '2023-10-29 01:30:00')";

  @Test
  void keepsBothInstantsOfTheRepeatedHour() {
    try (Trial trial =
        new Trial(
            WITH_INSTANT.formatted("DATETIME"), "INSERT INTO t (id, kept) VALUES " + REPEATED)) {
      trial.alter("MODIFY c TIMESTAMP NULL").copy();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
      trial.run("UPDATE _af_1_new SET kept = '2023-10-29 01:30:00'");
      assertThat(trial.differences()).isEqualTo(Trial.keys(1));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "DATETIME(6), TIMESTAMP NULL, Europe/Berlin",
    "DATETIME(6), TIMESTAMP(6) NULL, Europe/Berlin",
    "DATE, TIMESTAMP NULL, Europe/Berlin",
    "TIMESTAMP(6) NULL, DATETIME, Europe/Berlin",
    "TIMESTAMP(6) NULL, DATE, Europe/Berlin",
    "TIMESTAMP(2) NULL, VARCHAR(30), Europe/Berlin",
    "VARCHAR(30), TIMESTAMP NULL, +05:30"
  })
  void convertsInTheZoneAsAlterDoes(String from, String to, String zone) {
    try (Trial trial = new Trial(WITH_INSTANT.formatted(from))) {
      trial.run(
          "INSERT INTO t (id, c) VALUES (1, NULL), (2, '0000-00-00'), (3, '2023-01-15 23:30:00'),"
              + " (4, '2023-07-15 12:00:00.5'), (5, '2023-10-29 02:30:00'), (6, '2023-10-29 02:59:59.7'),"
              + " (7, '2023-10-29 00:59:59.7'), (8, '2023-03-26 02:30:00'), (9, '2023-03-26 01:59:59.7'),"
              + " (10, '1970-01-01 00:30:00'), (11, '1970-01-01 01:00:01'), (12, '1969-12-31 22:00:00'),"
              + " (13, '2038-01-19 04:14:07'), (14, '2038-01-19 04:14:08'), (15, '1911-00-00'),"
              + " (16, '2023-02-31'), (17, '9999-12-31'), (18, '2038-01-18 23:00:00')");
      trial.run("CREATE TABLE samples SELECT * FROM t");
      trial.zone(zone).alter("MODIFY c " + to);
      for (String mode : List.of("", "STRICT_ALL_TABLES", Trial.STRICT)) {
        RowSync sync = trial.mode(mode).sync();
        for (int id = 1; id <= 18; id++) {
          assertThat(byCopy(trial, sync, id))
              .as("row %d in mode %s", id, mode)
              .isEqualTo(byAlter(trial, id, to, mode, zone));
        }
      }
    }
  }

  @Test
  void evaluatesExpressionsInTheZoneWhereNoInstantCanMove() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, at TIMESTAMP)",
            "INSERT INTO t VALUES (1, '2023-01-01 23:30:00')")) {
      trial.alter("ADD day DATE AS (DATE(at)) STORED");
      assertFails(ErrorCode.UNSUPPORTED_TABLE, trial::mapping, "generated column day", "timeZone");
      trial.zone("+01:00").copy();
      assertThat(trial.query("SELECT * FROM _af_1_new"))
          .containsExactly("1|2023-01-01 23:30:00|2023-01-02");
    }
  }

  @Test
  void instantInTheKeyAllowsOtherConversionsOnlyInUtc() {
    try (Trial trial =
        new Trial(
            "(id TIMESTAMP PRIMARY KEY, at TIMESTAMP)",
            "INSERT INTO t VALUES ('2023-01-01', '2023-01-01 23:30:00')")) {
      trial.zone("+05:30").alter("MODIFY at BIGINT");
      assertFails(ErrorCode.UNSUPPORTED_TABLE, trial::mapping, "column at", "timeZone to +00:00");
      trial.zone("+00:00").copy();
      assertThat(trial.query("SELECT at FROM _af_1_new")).containsExactly("20230101233000");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MODIFY n BIGINT | false",
        "MODIFY at TIMESTAMP(3) | false",
        "ADD c TIMESTAMP DEFAULT NOW() | false",
        "ADD c DATE AS (DATE(at)) | false",
        "ADD c INT AS (IF(at IS NULL, n, NULL)) UNIQUE | false",
        "ADD CHECK (at < until) | false",
        "MODIFY at DATETIME | true",
        "ADD c DATETIME DEFAULT NOW() | true",
        "ADD c TIMESTAMP DEFAULT '2020-01-01' | true",
        "ADD c DATE AS (DATE(at)), ADD KEY (c) | true",
        "ADD c DATE AS (DATE(at)), ADD d INT AS (YEAR(c)) STORED | true",
        "ADD CHECK (HOUR(at) < 20) | true",
        "ADD KEY ((DATE(at))) | true",
        "ADD c DATETIME DEFAULT (NOW() + INTERVAL 1 DAY) | true"
      })
  void knowsWhatDependsOnTheZone(String change, boolean depends) {
    try (Trial trial = new Trial("(id INT PRIMARY KEY, at TIMESTAMP, until TIMESTAMP, n INT)")) {
      trial.alter(change);
      assertThat(
              RowMapping.dependsOnZone(
                  trial.definition(trial.source),
                  trial.definition(trial.shadow),
                  trial.alteration()))
          .isEqualTo(depends);
    }
  }

  @Test
  void knowsWhichZonesMoveInstants() {
    try (Trial trial = new Trial(WITH_INSTANT.formatted("INT")).alter("MODIFY c BIGINT")) {
      TableDefinition before = trial.definition(trial.source);
      TableDefinition after = trial.definition(trial.shadow);
      assertThat(List.of("Europe/Berlin", "+00:00", "-03:00"))
          .filteredOn(
              zone ->
                  RowMapping.movesInstants(trial.session, before, after, trial.alteration(), zone))
          .containsExactly("Europe/Berlin");
      assertFails(
          ErrorCode.UNSUPPORTED_SERVER, trial.zone("Nowhere/Land")::mapping, "Nowhere/Land");
    }
  }

  private static List<String> byCopy(Trial trial, RowSync sync, int id) {
    try {
      sync.syncKeys(Trial.keys(id), Set.of(), KeyRange.WHOLE_TABLE, Trial.NO_EVICTION);
      return trial.query("SELECT CAST(c AS BINARY) FROM _af_1_new WHERE id = " + id);
    } catch (AlterflowException e) {
      return List.of("fails");
    }
  }

  private static List<String> byAlter(Trial trial, int id, String to, String mode, String zone) {
    trial.run("CREATE TEMPORARY TABLE one SELECT * FROM samples WHERE id = " + id);
    try {
      trial.application.executeAs(
          new SessionSettings(mode, zone, true, null, null),
          null,
          "ALTER TABLE one MODIFY c " + to);
      return trial.query("SELECT CAST(c AS BINARY) FROM one");
    } catch (MySqlException e) {
      return List.of("fails");
    } finally {
      trial.run("DROP TEMPORARY TABLE one", "SET sql_mode = 'ALLOW_INVALID_DATES'");
    }
  }
}
