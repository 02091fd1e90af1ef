package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Column types that can be part of a key, each with edge values and random ones. */
public final class KeySamples {
  /** The mode in which all samples can be stored. */
  public static final String LENIENT = "SET sql_mode = 'ALLOW_INVALID_DATES'";

  private static final List<String> PIECES =
      List.of("a", "A", "s", "ss", "ß", "é", "e\u0301", " ", "\t", "\0", "z", "'", "€", "ch", "😀");

  /** A type, the length of its prefix in the index if any, and a source of values as SQL. */
  public record Sample(String type, String prefix, Function<Random, String> value) {
    @Override
    public String toString() {
      return type + prefix;
    }
  }

  private KeySamples() {}

  public static List<Sample> all() {
    List<Sample> all = new ArrayList<>();
    for (String type : List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT")) {
      all.add(plain(type, random -> Long.toString(bits(random))));
      all.add(plain(type + " UNSIGNED", random -> Long.toUnsignedString(bits(random))));
    }
    all.add(plain("INT(8) ZEROFILL", random -> Integer.toString(random.nextInt(999))));
    for (int[] size : new int[][] {{65, 30}, {10, 0}, {9, 9}, {20, 2}}) {
      all.add(plain("DECIMAL(%d,%d)".formatted(size[0], size[1]), r -> decimal(r, size)));
    }
    for (int size : List.of(1, 10, 64)) {
      all.add(plain("BIT(" + size + ")", random -> Long.toUnsignedString(bits(random))));
    }
    all.add(plain("YEAR", r -> r.nextInt(9) == 0 ? "0" : "" + r.nextInt(1901, 2156)));
    all.add(plain("ENUM('z','3','it''s','1','')", random -> "" + random.nextInt(6)));
    all.add(plain("ENUM" + labels(300), random -> "" + random.nextInt(301)));
    all.add(plain("SET('z','2','a','1')", random -> "" + random.nextInt(16)));
    all.add(plain("SET" + labels(53), random -> "" + (random.nextLong() >>> 11)));
    all.add(plain("DATE", random -> "'" + date(random) + "'"));
    for (int digits : List.of(0, 1, 4, 6)) {
      all.add(plain("DATETIME(" + digits + ")", r -> "'" + date(r) + " " + time(r, 23) + "'"));
      all.add(plain("TIMESTAMP(" + digits + ")", KeySamples::timestamp));
      all.add(plain("TIME(" + digits + ")", r -> pick(r, "'", "'-") + time(r, 838) + "'"));
    }
    addStrings(all);
    return all;
  }

  private static void addStrings(List<Sample> all) {
    for (String collation :
        List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_0900_as_cs",
            "utf8mb4_general_ci",
            "utf8mb4_bin",
            "utf8mb3_unicode_ci",
            "latin1_swedish_ci",
            "utf16_unicode_ci",
            "utf16le_bin",
            "utf32_general_ci",
            "sjis_japanese_ci",
            "utf8mb4_cs_0900_ai_ci")) {
      all.add(plain("VARCHAR(80) COLLATE " + collation, KeySamples::text));
      all.add(plain("CHAR(70) COLLATE " + collation, KeySamples::text));
      all.add(new Sample("TEXT COLLATE " + collation, "(3)", KeySamples::text));
    }
    for (String collation :
        List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_general_ci",
            "utf8mb3_unicode_ci",
            "utf16_unicode_ci",
            "utf8mb4_0900_as_cs",
            "latin1_german2_ci")) {
      all.add(new Sample("VARCHAR(12) COLLATE " + collation, "(2)", KeySamples::text));
      all.add(new Sample("CHAR(12) COLLATE " + collation, "(3)", KeySamples::text));
    }
    all.add(plain("VARCHAR(4) CHARACTER SET latin1", KeySamples::bytes));
    all.add(plain("BINARY(5)", KeySamples::bytes));
    all.add(plain("VARBINARY(300)", KeySamples::bytes));
    all.add(new Sample("LONGBLOB", "(2)", KeySamples::bytes));
  }

  private static Sample plain(String type, Function<Random, String> value) {
    return new Sample(type, "", value);
  }

  private static long bits(Random random) {
    return switch (random.nextInt(12)) {
      case 0 -> Long.MIN_VALUE + random.nextInt(2);
      case 1 -> Long.MAX_VALUE - random.nextInt(2);
      default -> random.nextLong() >> random.nextInt(64);
    };
  }

  private static String decimal(Random random, int[] size) {
    BigInteger digits = new BigInteger(random.nextInt(size[0] * 10 / 3 + 1), random);
    return pick(random, "", "-") + new BigDecimal(digits, size[1]).toPlainString();
  }

  private static String labels(int count) {
    return IntStream.range(0, count).mapToObj(i -> "'l" + i + "'").collect(joining(",", "(", ")"));
  }

  private static String date(Random random) {
    return random.nextInt(10) == 0
        ? "0000-00-00"
        : pick(random, "0000", "0001", "1000", "2023", "2024", "9999")
            + pick(random, "-00", "-01", "-02", "-02", "-03", "-12")
            + pick(random, "-00", "-01", "-28", "-29", "-31");
  }

  private static String time(Random random, int mostHours) {
    return pick(random, "00:00:00", "00:00:10", "07:08:09", mostHours + ":59:58")
        + pick(random, "", ".5", ".000001", ".0101", "." + random.nextInt(1_000_000));
  }

  private static String timestamp(Random random) {
    return random.nextInt(10) == 0
        ? "0"
        : pick(
                random,
                "'1970-01-01 00:00:01",
                "'2023-10-29 00:30:00",
                "'2023-10-29 01:30:00",
                "'2038-01-19 03:14:06")
            + pick(random, "'", ".5'", "." + random.nextInt(1_000_000) + "'");
  }

  private static String text(Random random) {
    return Quote.text(
        random.ints(random.nextInt(6), 0, PIECES.size()).mapToObj(PIECES::get).collect(joining()));
  }

  private static String bytes(Random random) {
    return IntStream.range(0, random.nextInt(5))
        .mapToObj(i -> pick(random, "00", "20", "81", "c3", "a9", "ff", "5c"))
        .collect(joining("", "x'", "'"));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
