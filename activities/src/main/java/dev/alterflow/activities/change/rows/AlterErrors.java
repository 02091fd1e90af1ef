package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.util.Objects;
import java.util.Set;

/**
 * A copy inserts its rows, and for some faults INSERT and ALTER give different errors. Programs
 * that act on the error of a schema change know only ALTER's.
 */
final class AlterErrors {
  private static final int ER_BAD_NULL_ERROR = 1048;
  private static final int ER_INVALID_USE_OF_NULL = 1138;
  private static final int WARN_DATA_TRUNCATED = 1265;
  private static final int ER_DATA_TOO_LONG = 1406;

  private AlterErrors() {}

  /** Returns the problem with this message, and with the error that ALTER gives for the row. */
  static Problem of(RowMapping mapping, MySqlException error, String message) {
    String code = ErrorCode.DATA_DOES_NOT_FIT.name();
    if (error.errno() == RowErrors.RAISED_BY_COPY) {
      return new Problem(code, message, null);
    }
    Set<ColumnPair> pairs = mapping.projection().carried().keySet();
    ColumnPair named =
        pairs.stream()
            .filter(pair -> error.getMessage().contains("'" + pair.to().name() + "'"))
            .findFirst()
            .orElse(null);
    boolean isNull = error.errno() == ER_BAD_NULL_ERROR;
    if (named == null || !(isNull || (error.errno() == ER_DATA_TOO_LONG && isCutAsBytes(named)))) {
      return new Problem(code, message, error.errno(), mapping.mysqlMessage(error));
    }
    // Unless a type changes, MySQL alters the table in place, and has another error for a NULL.
    return isNull && pairs.stream().allMatch(ColumnPair::sameType)
        ? new Problem(code, message, ER_INVALID_USE_OF_NULL, "Invalid use of NULL value")
        : new Problem(
            code,
            message,
            WARN_DATA_TRUNCATED,
            "Data truncated for column '" + named.to().name() + "'");
  }

  /** Whether ALTER shortens the column without converting its values. */
  private static boolean isCutAsBytes(ColumnPair pair) {
    return pair.from().dataType().equals(pair.to().dataType())
        && Set.of("char", "varchar", "binary", "varbinary").contains(pair.to().dataType())
        && Objects.equals(pair.from().collation(), pair.to().collation());
  }
}
