package dev.alterflow.activities.change.rows;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;

/** Column types, each with values at the edges of some conversion. */
final class SampleValues {
  private static final String SMALL = "0; 1; -1; 2; 70";
  private static final String WHOLE = SMALL + "; 2024; 20240229; 101112";
  private static final String FRACTIONS = "0; 0.1; 0.5; 2.5; -1.5; -0.4; 2024";
  private static final String LARGE = FRACTIONS + "; 16777217; 20240229.5; 1e15; 1e19";
  private static final String DATES = "'0000-00-00'; '1911-00-00'; '2024-02-29'; '2024-02-31'";
  private static final String MOMENTS = "'2024-02-29 10:11:12.654321'; '2023-12-31 23:59:59.9'";
  private static final String SHORT = "''; 'a'; 'b '; '1'; '2'; ' 12 '; '1.5'; '12x'; 'a,b'";
  private static final String TEXTS =
      SHORT
          + "; '1e2'; '-3'; 'é😀'; 'abc    '; 'abcdefgh'; '2024-02-29 10:11:12.6'; '0000-00-00'"
          + "; '18446744073709551615'; '{\"a\": 1.0}'";
  private static final String LONG = TEXTS + "; REPEAT('é', 200); CONCAT('a', REPEAT(' ', 299))";

  /** One type or two of each family. */
  static final Map<String, String> TYPICAL =
      ImmutableMap.<String, String>builder()
          .put("bigint unsigned", WHOLE + "; 18446744073709551615")
          .put("decimal(30,4)", LARGE + "; 9007199254740993.5")
          .put("float", LARGE + "; 1e-20; 3e38")
          .put("double", LARGE + "; 1e0 / 3; 1e300; -0e0")
          .put("bit(8)", "0; 1; 49; 255")
          .put("year", "0; 1901; 2024")
          .put("date", DATES + "; '1000-01-01'")
          .put("timestamp(3)", "0; " + MOMENTS)
          .put("time(3)", "0; '10:11:59.6'; '-00:00:00.5'")
          .put("varchar(300)", LONG)
          .put("tinytext", SHORT)
          .put("enum('a','2','1','b')", "1; 2; 3; 4; 'none'")
          .put("json", "'1'; '1.5'; '\"12\"'; 'null'; 'true'; '{\"a\": \"é\"}'; '\"2024-02-29\"'")
          .buildOrThrow();

  static final Map<String, String> ALL =
      ImmutableMap.<String, String>builder()
          .putAll(TYPICAL)
          .put("tinyint", SMALL)
          .put("int", WHOLE)
          .put("int not null", WHOLE)
          .put("int(6) unsigned zerofill", WHOLE)
          .put("bigint", WHOLE + "; 9223372036854775807; -9223372036854775808; 20240229101112")
          .put("decimal(5,1)", FRACTIONS)
          .put("decimal(5,1) unsigned", FRACTIONS)
          .put("double(9,3) unsigned", FRACTIONS)
          .put("float(7,2)", FRACTIONS + "; 1234.56")
          .put("bit(64)", "0; 1; 2024; 18446744073709551615")
          .put("datetime", DATES + "; " + MOMENTS)
          .put("datetime(6) not null", DATES + "; " + MOMENTS + "; '9999-12-31 23:59:59.9'")
          .put("timestamp not null", "0; " + MOMENTS)
          .put("time", "0; '10:11:12'; '-838:59:59'")
          .put("char(4)", TEXTS)
          .put("char(30) not null", TEXTS)
          .put("varchar(4)", TEXTS)
          .put("varchar(30) charset latin1", TEXTS)
          .put("varchar(30) charset utf16", TEXTS)
          .put("text", LONG)
          .put("text charset latin1 not null", LONG)
          .put("binary(4)", SHORT + "; x'ff00'")
          .put("varbinary(30)", TEXTS + "; x'ff00'")
          .put("tinyblob", SHORT)
          .put("blob", LONG + "; x'ff00'")
          .put("enum('b','','1','a') not null", "1; 2; 3; 'none'")
          .put("set('a','b','1')", "0; 1; 3; 4")
          .put("set('b','a')", "0; 1; 3")
          .put("json not null", "'[1]'; CAST(DATE'2024-02-29' AS JSON)")
          .put("geometry", "POINT(1, 2); ST_GeomFromText('LINESTRING(0 0, 1 1)')")
          .put("point not null", "POINT(1, 2)")
          .buildOrThrow();

  private SampleValues() {}

  static List<String> of(String type) {
    String values = ALL.get(type) + (type.endsWith("not null") ? "" : "; NULL");
    return Splitter.on("; ").splitToList(values);
  }
}
