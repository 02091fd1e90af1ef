package dev.alterflow.activities.change.rows;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.Locale;
import java.util.Set;

/** A value of sql_mode. */
record SqlMode(ImmutableSet<String> flags) {
  static final String NO_ZERO_DATE = "NO_ZERO_DATE";
  static final String NO_ZERO_IN_DATE = "NO_ZERO_IN_DATE";
  static final String STRICT = "STRICT_ALL_TABLES";
  static final String KEEPS_ZERO_ID = "NO_AUTO_VALUE_ON_ZERO";
  static final String PADS_CHAR = "PAD_CHAR_TO_FULL_LENGTH";

  /** Spells TRADITIONAL out, as it would bring back the flags that {@link #without} removes. */
  static SqlMode parse(String text) {
    String spelled =
        text.toUpperCase(Locale.ROOT)
            .replace(
                "TRADITIONAL",
                "STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,ERROR_FOR_DIVISION_BY_ZERO");
    return new SqlMode(
        ImmutableSet.copyOf(Splitter.on(',').trimResults().omitEmptyStrings().split(spelled)));
  }

  boolean has(String flag) {
    return flags.contains(flag);
  }

  boolean strict() {
    return has(STRICT) || has("STRICT_TRANS_TABLES");
  }

  /** Whether INSERT checks a date that it copies between columns of one type. ALTER always does. */
  boolean checksCopiedDates() {
    return has(NO_ZERO_DATE) || has(NO_ZERO_IN_DATE);
  }

  SqlMode with(String flag) {
    return new SqlMode(Sets.union(flags, Set.of(flag)).immutableCopy());
  }

  SqlMode without(String... unwanted) {
    return new SqlMode(Sets.difference(flags, Set.of(unwanted)).immutableCopy());
  }

  String text() {
    return String.join(",", flags);
  }
}
