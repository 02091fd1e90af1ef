package dev.alterflow.activities.mysql.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index. Its type is BTREE, HASH, FULLTEXT or SPATIAL. */
public record Index(String name, boolean unique, String type, boolean visible, List<Part> parts) {
  public boolean fullText() {
    return type.equals("FULLTEXT");
  }

  /** A column, or with a null column an expression. A prefix of 0 is the whole value. */
  public record Part(
      @Nullable String column, @Nullable String expression, int prefix, boolean descending) {}
}
