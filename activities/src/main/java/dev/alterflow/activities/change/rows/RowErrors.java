package dev.alterflow.activities.change.rows;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.MySqlException;
import java.sql.SQLException;
import java.util.Set;

/** Tells which of MySQL's errors are about the rows, and not the statement or the server. */
public final class RowErrors {
  /** The copy's own SQL raises this when MySQL would silently renumber a row or cut its key. */
  static final int RAISED_BY_COPY = 1242;

  private static final Set<Integer> DUPLICATES =
      Set.of(1022, MySqlException.DUPLICATE_ENTRY, 1169, 1586, 1859);

  /**
   * Errors about a value whose SQLSTATE does not say so: NULLs, truncation, bad characters, results
   * that are too big, foreign keys, partitions, geometry, CHECKs and functional indexes.
   */
  private static final Set<Integer> INVALID_VALUES =
      Set.of(
          1048,
          1118,
          1210,
          RAISED_BY_COPY,
          1265,
          1300,
          1301,
          1366,
          1411,
          1452,
          1525,
          1526,
          1591,
          3020,
          3643,
          3673,
          3751,
          3752,
          3819,
          3854,
          3903,
          3904,
          3905,
          3906,
          3907);

  /** The class of SQLSTATE that the standard calls "data exception". */
  private static final String DATA_EXCEPTION = "22";

  private RowErrors() {}

  public static boolean isDuplicate(MySqlException error) {
    return DUPLICATES.contains(error.errno());
  }

  /** Whether a row has a value that the new definition has no room for. */
  public static boolean isInvalidValue(MySqlException error) {
    return INVALID_VALUES.contains(error.errno())
        || (error.getCause() instanceof SQLException cause
            && !error.isTransient()
            && Strings.nullToEmpty(cause.getSQLState()).startsWith(DATA_EXCEPTION));
  }
}
