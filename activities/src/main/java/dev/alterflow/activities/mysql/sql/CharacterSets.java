package dev.alterflow.activities.mysql.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import java.util.Map;

/** MySQL's character sets, which are the same in every version since 8.0. */
final class CharacterSets {
  static final String DEFAULT = "utf8mb4";

  private static final Map<String, String> DEFAULT_COLLATIONS =
      Splitter.on(' ')
          .splitToStream(
              """
              armscii8_general_ci ascii_general_ci big5_chinese_ci binary cp1250_general_ci \
              cp1251_general_ci cp1256_general_ci cp1257_general_ci cp850_general_ci \
              cp852_general_ci cp866_general_ci cp932_japanese_ci dec8_swedish_ci \
              eucjpms_japanese_ci euckr_korean_ci gb18030_chinese_ci gb2312_chinese_ci \
              gbk_chinese_ci geostd8_general_ci greek_general_ci hebrew_general_ci hp8_english_ci \
              keybcs2_general_ci koi8r_general_ci koi8u_general_ci latin1_swedish_ci \
              latin2_general_ci latin5_turkish_ci latin7_general_ci macce_general_ci \
              macroman_general_ci sjis_japanese_ci swe7_swedish_ci tis620_thai_ci ucs2_general_ci \
              ujis_japanese_ci utf16_general_ci utf16le_general_ci utf32_general_ci \
              utf8_general_ci utf8mb3_general_ci utf8mb4_0900_ai_ci\
              """)
          .collect(toMap(CharacterSets::ofCollation, collation -> collation));

  private CharacterSets() {}

  static boolean exists(String name) {
    return DEFAULT_COLLATIONS.containsKey(name);
  }

  static String defaultCollation(String name) {
    return requireNonNull(DEFAULT_COLLATIONS.get(name), name);
  }

  static String ofCollation(String collation) {
    int end = collation.indexOf('_');
    return end < 0 ? collation : collation.substring(0, end);
  }
}
