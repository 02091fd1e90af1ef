package dev.alterflow.activities.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.HexFormat;

/** The one place where names and text become SQL. */
public final class Quote {
  private Quote() {}

  public static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Returns that many parameter markers, for a list such as that of IN. */
  public static String placeholders(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  /** Returns a literal that means the same under every SQL mode and connection character set. */
  public static String text(String value) {
    return "_utf8mb4 x'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
  }
}
