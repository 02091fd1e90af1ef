package dev.alterflow.activities.mysql.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys above {@code after} and up to {@code upTo}, in index order. A null end is open. */
public record KeyRange(@Nullable Key after, @Nullable Key upTo) {
  public static final KeyRange ALL = new KeyRange(null, null);

  /** {@link #ALL}, for where several ranges are taken. */
  public static final List<KeyRange> WHOLE_TABLE = List.of(ALL);
}
