package dev.alterflow.activities.mysql.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowKeyTest {
  private static final Map<String, String> SAME = Map.of("k", "k", "n", "n");

  private static TargetSession session;
  private static String schema;
  private static int tables;

  @BeforeAll
  static void connect() {
    session = MySqlServer.shared().root();
    schema = MySqlServer.shared().newDatabase();
  }

  @AfterAll
  static void disconnect() {
    session.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          BIGINT UNSIGNED                       | k           | 18446744073709551615 - n
          INT                                   | k DESC, n   | n % 3
          INT                                   | k, n DESC   | n % 3
          DECIMAL(65,30)                        | k           | n / 7
          VARCHAR(20) CHARACTER SET latin1      | k           | CONCAT('Å', n)
          VARCHAR(20) COLLATE utf8mb3_bin       | k DESC      | CONCAT('Å', n)
          CHAR(20) COLLATE utf16_unicode_ci     | k           | CONCAT('Å', n)
          BINARY(6)                             | k           | n
          TEXT                                  | k(6)        | CONCAT(LPAD(n, 6, 'é'), 'tail')
          TEXT COLLATE utf8mb3_unicode_ci       | k(6) DESC, n| CONCAT(LPAD(n, 6, 'é'), 'tail')
          VARCHAR(20)                           | k(6)        | CONCAT(LPAD(n, 6, '0'), 'tail')
          CHAR(20) COLLATE utf8mb4_general_ci   | k(6) DESC, n| CONCAT(LPAD(n, 6, '0'), 'tail')
          BLOB                                  | k(6)        | CONCAT(LPAD(n, 6, '0'), 'tail')
          DATETIME(6)                           | k           | TIMESTAMP'2020-01-01 00:00:00' + INTERVAL n * 7 MICROSECOND
          DATE                                  | k, n        | '0000-00-00'
          TIMESTAMP                             | k, n        | 0
          TIMESTAMP(3)                          | k           | FROM_UNIXTIME(n * 1000.5)
          TIME(2)                               | k           | SEC_TO_TIME(n - 1500.25)
          YEAR                                  | k, n        | 2000 + n % 3
          ENUM('z','3','a')                     | k, n        | 1 + n % 3
          ENUM('z','3','a')                     | n, k        | 1 + n % 3
          SET('z','a')                          | k DESC, n   | n % 4
          BIT(64)                               | k           | 18446744073709551615 - n
          """)
  void rangesAndLookUpsUseTheIndex(String type, String parts, String value) {
    String body = "k %s NOT NULL, n INT NOT NULL, v INT, PRIMARY KEY (%s)".formatted(type, parts);
    RowKey key = RowKey.clustered(create(body));
    session.execute(
        "INSERT INTO %s SELECT %s, n, n FROM util.seq WHERE n <= 3000"
            .formatted(key.table().quoted(), value));
    session.query("ANALYZE TABLE " + key.table().quoted());
    List<Key> all = key.keys(session, "TRUE", 3000);
    String range = key.within(new KeyRange(all.get(2500), all.get(2600)));
    String lookUp = key.matches(IntStream.range(0, 1000).mapToObj(i -> all.get(i * 3)).toList());

    for (String predicate : List.of(range, lookUp)) {
      String select = "SELECT v FROM " + key.from() + " WHERE " + predicate;
      for (String statement : List.of(select, key.deleteWhere(predicate))) {
        Row plan = session.one("EXPLAIN FORMAT=TRADITIONAL " + statement);
        assertThat(plan.text("type") + " " + plan.textOrNull("key"))
            .as("%.300s", statement)
            .isEqualTo("range PRIMARY");
      }
    }
    assertThat(rowsRead(() -> assertThat(key.keys(session, range, 3000)).hasSize(100)))
        .isLessThan(220);
    for (int start : List.of(10, 2500)) {
      assertThat(
              rowsRead(
                  () ->
                      assertThat(key.boundary(session, new KeyRange(all.get(start), null), 100))
                          .contains(all.get(start + 100))))
          .isLessThan(120);
    }
    assertThat(key.boundary(session, new KeyRange(all.get(2900), null), 100)).isEmpty();

    RowKey twin = key.in(create(body), SAME);
    session.execute("INSERT INTO " + twin.table().quoted() + " TABLE " + key.table().quoted());
    assertThat(rowsRead(() -> assertThat(joined(key, twin)).isEqualTo(3000))).isLessThan(9100);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT                              | BIGINT                         | -7
          INT                              | DECIMAL(20,2)                  | 700
          DECIMAL(5,1)                     | DECIMAL(9,4)                   | 10.5
          CHAR(3)                          | VARCHAR(300)                   | 'Å '
          VARCHAR(3) COLLATE utf8mb3_bin   | VARCHAR(9) COLLATE utf8mb4_bin | 'Å'
          BINARY(3)                        | VARBINARY(9)                   | x'01'
          DATE                             | DATETIME(3)                    | '2024-02-29'
          DATETIME(1)                      | DATETIME(6)                    | '2024-02-29 00:00:10.5'
          TIME                             | TIME(6)                        | '-100:00:00'
          ENUM('b','a')                    | ENUM('b','a','c')              | 'a'
          SET('b','a')                     | SET('b','a','c')               | 'a,b'
          BIT(3)                           | BIT(40)                        | 5
          """)
  void aWidenedKeyIsTheSameKey(String before, String after, String value) {
    RowKey source = RowKey.clustered(create("k " + before + " PRIMARY KEY"));
    RowKey shadow = source.in(create("renamed " + after + " PRIMARY KEY"), Map.of("k", "renamed"));
    session.execute("INSERT INTO " + source.table().quoted() + " VALUES (" + value + ")");
    session.execute("INSERT INTO " + shadow.table().quoted() + " TABLE " + source.table().quoted());

    List<Key> keys = source.keys(session, "TRUE", 9);
    assertThat(shadow.keys(session, shadow.matches(keys), 9)).hasSize(1).isEqualTo(keys);
    assertThat(joined(source, shadow)).isEqualTo(1);
    assertThat(joined(shadow, source)).isEqualTo(1);
    assertThat(source.fitsIn(shadow)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT           | k VARCHAR(20) PRIMARY KEY                    | values or the order
          DECIMAL(5,2)  | k DECIMAL(9,1) PRIMARY KEY                   | values or the order
          VARCHAR(9)    | k VARCHAR(9) CHARSET cp932 PRIMARY KEY       | values or the order
          VARCHAR(9)    | k CHAR(9) PRIMARY KEY                        | values or the order
          VARCHAR(9)    | k VARCHAR(8) PRIMARY KEY                     | values or the order
          BINARY(2)     | k BINARY(3) PRIMARY KEY                      | with zero bytes
          DATETIME(3)   | k DATETIME PRIMARY KEY                       | values or the order
          DATETIME      | k TIMESTAMP PRIMARY KEY                      | values or the order
          ENUM('a','b') | k ENUM('b','a') PRIMARY KEY                  | values or the order
          INT           | n INT, k INT AS (n) STORED PRIMARY KEY       | values or the order
          INT           | k INT, n INT, PRIMARY KEY (n, k)             | no visible index
          INT           | k INT, KEY (k) INVISIBLE                     | no visible index
          INT           | n INT PRIMARY KEY                            | drops its key column k
          """)
  void aKeyThatChangesIsRefused(String before, String after, String reason) {
    RowKey source = RowKey.clustered(create("k " + before + " PRIMARY KEY"));
    TableDefinition shadow = create(after);
    assertRefused(() -> source.in(shadow, SAME), reason);
  }

  @Test
  void aNarrowedKeyIsAllowedButDoesNotFit() {
    RowKey source = RowKey.clustered(create("k INT PRIMARY KEY"));
    assertThat(source.fitsIn(source.in(create("k INT UNSIGNED PRIMARY KEY"), SAME))).isFalse();
    assertThat(source.fitsIn(source.in(create("k DECIMAL(9) PRIMARY KEY"), SAME))).isFalse();
  }

  @Test
  void theFirstUsableUniqueKeyStandsIn() {
    String body = "f FLOAT PRIMARY KEY, a INT UNIQUE, b INT NOT NULL UNIQUE";
    assertThat(RowKey.clustered(create(body)).columns())
        .extracting(Column::name)
        .containsExactly("b");
    assertRefused(() -> RowKey.clustered(create("a INT UNIQUE")), "no NOT NULL unique key");
    assertRefused(() -> RowKey.clustered(create("f DOUBLE PRIMARY KEY")), "f is a DOUBLE");
  }

  @Test
  void rangesCoverTheNullsOfAKeyThatBecameNullable() {
    RowKey key = RowKey.clustered(create("k INT PRIMARY KEY")).in(create("k INT, KEY (k)"), SAME);
    session.execute("INSERT INTO " + key.table().quoted() + " VALUES (NULL), (1), (2)");
    List<Key> all = key.keys(session, "TRUE", 9);
    assertThat(key.keys(session, key.matches(all), 9)).hasSize(3);
    assertThat(key.keys(session, key.within(new KeyRange(null, all.get(1))), 9)).hasSize(2);
    assertThat(key.keys(session, key.within(new KeyRange(all.get(0), null)), 9)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"TEXT", "VARCHAR(9)"})
  void aPrefixThatSortsOtherwiseThanItsWholeValueIsInOneChunk(String type) {
    RowKey key = RowKey.clustered(create("k " + type + " NOT NULL, PRIMARY KEY (k(2))"));
    session.execute(
        "INSERT INTO "
            + key.table().quoted()
            + " VALUES ('ßa'), ('ssb'), ('tb'), (CONCAT('t', x'00', 'z'))");
    for (Key bound : key.keys(session, "TRUE", 9)) {
      List<Key> found =
          new ArrayList<>(key.keys(session, key.within(new KeyRange(null, bound)), 9));
      found.addAll(key.keys(session, key.within(new KeyRange(bound, null)), 9));
      assertThat(found).hasSize(4).doesNotHaveDuplicates();
    }
  }

  @Test
  void equalValuesUnderDifferentPrefixesAreDifferentRows() {
    RowKey key = RowKey.clustered(create("k TEXT NOT NULL, PRIMARY KEY (k(2))"));
    session.execute("INSERT INTO " + key.table().quoted() + " VALUES ('aß'), ('ass')");
    String one = key.matches(key.keys(session, "TRUE", 1));
    String scan = "SELECT k FROM " + key.table().quoted() + " IGNORE INDEX (PRIMARY) WHERE " + one;
    assertThat(session.query(scan)).hasSize(1);
  }

  @Test
  void keysAreDescribedAndSurviveJson() {
    RowKey key =
        RowKey.clustered(
            create(
                "id INT, name CHAR(9) CHARACTER SET latin1, size ENUM('s','m'), raw BINARY(1),"
                    + " day DATE, PRIMARY KEY (id, name, size, raw, day)"));
    session.execute(
        "INSERT INTO " + key.table().quoted() + " VALUES (7, 'Åsa', 'm', 0xFF, 20240229)");
    Key one = key.boundary(session, new KeyRange(null, null), 1).orElseThrow();

    assertThat(key.describe(one))
        .isEqualTo("id = 7, name = 'Åsa', size = 'm', raw = x'ff', day = '2024-02-29'");
    KeyRange range = new KeyRange(null, one);
    assertThat(Json.read(Json.write(range), KeyRange.class)).isEqualTo(range);
  }

  @Test
  void oddNamesWorkUnderLockTables() {
    for (String name : List.of("a`b ?", "c*/d")) {
      TableName table = new TableName(schema, name);
      session.execute(
          "CREATE TABLE " + table.quoted() + " (`k``%` INT NOT NULL UNIQUE) SELECT 1 `k``%`");
      RowKey key = RowKey.clustered(Catalog.table(session, table).orElseThrow());
      session.execute("LOCK TABLES " + table.quoted() + " WRITE");
      assertThat(session.execute(key.deleteWhere(key.matches(key.keys(session, "TRUE", 9)))))
          .isEqualTo(1);
      assertThat(session.query("SHOW WARNINGS")).isEmpty();
      session.execute("UNLOCK TABLES");
    }
  }

  private static void assertRefused(Runnable action, String reason) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            AlterflowException.class, e -> assertThat(e.is(ErrorCode.UNSUPPORTED_TABLE)).isTrue())
        .hasMessageContaining(reason);
  }

  private static long joined(RowKey from, RowKey to) {
    return session
        .one(
            "SELECT COUNT(*) FROM "
                + from.from()
                + " STRAIGHT_JOIN "
                + to.from()
                + " ON "
                + from.equalTo(to))
        .number(0);
  }

  private static long rowsRead(Runnable action) {
    long before = rowsRead();
    action.run();
    return rowsRead() - before;
  }

  private static long rowsRead() {
    return session.query("SHOW SESSION STATUS LIKE 'Handler_read%'").stream()
        .filter(row -> row.text(0).matches(".*_(key|next|prev)") && !row.text(0).contains("rnd"))
        .mapToLong(row -> row.number(1))
        .sum();
  }

  private static TableDefinition create(String body) {
    TableName name = new TableName(schema, "t" + tables++);
    session.execute("CREATE TABLE " + name.quoted() + " (" + body + ")");
    return Catalog.table(session, name).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "ascii", "latin1", "latin2", "latin5", "latin7", "cp1250", "cp1251", "cp1256", "cp1257",
    "greek", "hebrew", "koi8r", "koi8u"
  })
  void everyConvertedCharacterLeadsBackToItsRow(String characterSet) {
    RowKey before =
        RowKey.clustered(create("k VARCHAR(1) COLLATE " + characterSet + "_bin PRIMARY KEY"));
    RowKey after = before.in(create("k VARCHAR(1) COLLATE utf8mb4_0900_bin PRIMARY KEY"), SAME);
    session.execute(
        "INSERT IGNORE INTO %s SELECT CHAR(n) FROM util.seq WHERE n < 256"
            .formatted(before.table().quoted()));
    // A code without a character becomes '?', which is taken by then.
    long converted =
        session.execute(
            "INSERT IGNORE INTO %s TABLE %s ORDER BY k"
                .formatted(after.table().quoted(), before.table().quoted()));
    String distinct =
        "SELECT COUNT(*) FROM %s WHERE k = '?' OR CONVERT(k USING utf8mb4) <> '?' COLLATE utf8mb4_bin"
            .formatted(before.table().quoted());

    assertThat(joined(after.matchedWith(before, before), before.matchedWith(after, before)))
        .isEqualTo(converted)
        .isEqualTo(session.one(distinct).number(0));
  }
}
