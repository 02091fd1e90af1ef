package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.ErrorCode;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowMappingTest {
  @Test
  void pairsRenamedSwappedAndReaddedColumns() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, a INT, b INT, heat INT, `w?``%s` INT INVISIBLE, area INT AS (id * 2) STORED, cost INT)",
            "INSERT INTO t (id, a, b, heat, `w?``%s`, cost) VALUES (1, 2, 3, 4, 5, 6)")) {
      trial.renaming("a", "b").renaming("b", "a").dropping("heat");
      trial.alter(
          "RENAME COLUMN a TO b, RENAME COLUMN b TO a, DROP heat, ADD heat INT DEFAULT 20 FIRST,"
              + " MODIFY area INT, MODIFY cost INT AS (id * 7) STORED, ADD more INT DEFAULT (id + 1)");
      trial.copy();
      assertThat(trial.rows(trial.shadow))
          .containsExactly("20|1|2|3|5|2|7|2")
          .isEqualTo(trial.altered());
      assertThat(
              RowMapping.droppedColumns(
                  trial.definition(trial.source),
                  trial.definition(trial.shadow),
                  trial.alteration()))
          .containsExactly("heat", "cost");
    }
  }

  @Test
  void suppliesImplicitValuesAndOneInstant() {
    String required =
        Stream.of(
                "INT",
                "DECIMAL(8,2)",
                "FLOAT",
                "BIT(3)",
                "YEAR",
                "TIME(2)",
                "DATE",
                "DATETIME(3)",
                "TIMESTAMP",
                "CHAR(2)",
                "BINARY(3)",
                "TEXT",
                "ENUM('2','1')",
                "SET('0','x')",
                "JSON")
            .map(type -> "ADD `%s` %s NOT NULL, ".formatted(type, type))
            .collect(Collectors.joining());
    try (Trial trial = new Trial("(id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")) {
      trial.mode("STRICT_ALL_TABLES");
      trial.alter(
          required
              + "ADD a TIMESTAMP(3) DEFAULT NOW(3), ADD b DATETIME DEFAULT CURRENT_TIMESTAMP,"
              + " ADD c DATETIME(6) DEFAULT (NOW()), ADD d DATE DEFAULT (CURDATE())");
      trial.copy();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.altered());
      assertThat(trial.query("SELECT DISTINCT a, b FROM _af_1_new"))
          .containsExactly("2024-07-01 10:20:30.654|2024-07-01 12:20:30");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ADD c DATE NOT NULL",
        "ADD c POINT NOT NULL",
        "MODIFY spot POINT SRID 4326",
        "MODIFY n INT NOT NULL DEFAULT 1"
      })
  void failsWhereAlterFails(String change) {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, spot POINT, n INT)",
            "INSERT INTO t VALUES (1, POINT(1, 2), NULL)")) {
      trial.alter(change);
      assertThatThrownBy(trial::altered).isInstanceOf(MySqlException.class);
      assertFails(ErrorCode.DATA_DOES_NOT_FIT, trial::copy, "id = 1");
    }
  }

  @Test
  void replacesNullWithNowInATimestampThatBecomesRequired() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, a TIMESTAMP(2) NULL, b DATETIME)",
            "INSERT INTO t VALUES (1, NULL, NULL), (2, '2020-01-01', '2020-01-01')")) {
      trial.alter("MODIFY a TIMESTAMP(2) NOT NULL, MODIFY b TIMESTAMP NOT NULL").copy();
      assertThat(trial.rows(trial.shadow))
          .isEqualTo(trial.altered())
          .contains("1|2024-07-01 10:20:30.65|2024-07-01 10:20:30");
    }
  }

  @Test
  void keepsOddDatesUnlessTheModeRefusesThem() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, day DATE)",
            "INSERT INTO t VALUES (1, '1911-00-00'), (2, '2024-02-31')")) {
      trial.alter("MODIFY id BIGINT").mode("NO_ZERO_DATE,NO_ZERO_IN_DATE").copy();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
      assertFails(ErrorCode.DATA_DOES_NOT_FIT, trial.mode("TRADITIONAL")::copy, "id = 1", "'day'");
      assertFails(ErrorCode.DATA_DOES_NOT_FIT, trial.mode("STRICT_ALL_TABLES")::copy, "id = 2");
    }
  }

  @Test
  void keepsIdZeroButWillNotRenumber() {
    try (Trial trial =
        new Trial(
            "(id INT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE)",
            "INSERT INTO t VALUES (0, 5), (1, 0)")) {
      trial.alter("MODIFY n BIGINT").copy();
      assertThat(trial.rows(trial.shadow)).containsExactly("0|5", "1|0");
      trial.alter("MODIFY id INT, MODIFY n INT AUTO_INCREMENT");
      assertFails(ErrorCode.DATA_DOES_NOT_FIT, trial::copy, "id = 1", "renumber", "column n");
      trial.mode("NO_AUTO_VALUE_ON_ZERO").copy();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.altered());
    }
  }

  @Test
  void copiesCharKeysUnderAPaddingMode() {
    try (Trial trial =
        new Trial("(id CHAR(5) PRIMARY KEY, n INT)", "INSERT INTO t VALUES ('a', 1)")) {
      trial
          .mode("ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH")
          .alter("MODIFY n BIGINT")
          .copy();
      assertThat(trial.rows(trial.shadow)).containsExactly("a|1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ADD n INT AUTO_INCREMENT UNIQUE | ANSI | AUTO_INCREMENT column n",
        "MODIFY lap DATETIME | ANSI | depends on the day",
        "MODIFY code BIT(8) | ANSI | column code changes from char(5) to bit(8)",
        "MODIFY code VARCHAR(9) | PAD_CHAR_TO_FULL_LENGTH | sqlMode",
        "MODIFY id TINYINT | ANSI | key gets narrower",
      })
  void refusesWhatCannotBeExact(String change, String mode, String cause) {
    try (Trial trial = new Trial("(id INT PRIMARY KEY, lap TIME, code CHAR(5))")) {
      trial.mode(mode).alter(change);
      assertFails(ErrorCode.UNSUPPORTED_TABLE, trial::mapping, trial.source.toString(), cause);
    }
  }
}
