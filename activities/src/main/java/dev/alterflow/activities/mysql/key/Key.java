package dev.alterflow.activities.mysql.key;

import java.util.List;

/**
 * The key of one row, as one SQL literal for each key column. A stored value has one spelling,
 * wherever it was read. Values that only a collation holds equal are different keys, and only MySQL
 * can tell which of two keys comes first.
 */
public record Key(List<String> literals) {
  public Key {
    literals = List.copyOf(literals);
  }
}
