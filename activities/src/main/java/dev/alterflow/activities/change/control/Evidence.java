package dev.alterflow.activities.change.control;

import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What a statement leaves behind by which one can tell that it ran. */
enum Evidence {
  /** It changes a definition, or else nothing. */
  IN_DEFINITIONS,
  /** It may leave the definitions as they were, as a rebuild does, and can safely run again. */
  REPEATABLE,
  /**
   * It may leave the definitions as they were, and a second run would destroy or undo something.
   */
  ONCE_ONLY;

  private static final Set<String> MOVES_ROWS =
      Set.of("TRUNCATE PARTITION", "EXCHANGE PARTITION", "IMPORT TABLESPACE", "IMPORT PARTITION");

  /** The words are also found in names and comments, which errs on the side of caution. */
  static Evidence of(Statement statement) {
    Alteration alteration = statement.alteration();
    if (alteration != null) {
      return of(alteration);
    }
    return switch (statement.type()) {
      case TRUNCATE_TABLE -> ONCE_ONLY;
      case RENAME_TABLE -> isCycle(statement.renames()) ? ONCE_ONLY : IN_DEFINITIONS;
      // An event whose schedule ends may have run and dropped itself.
      case CREATE_EVENT ->
          count("SCHEDULE\\s+AT|ENDS", statement.sql()) > 0 ? ONCE_ONLY : IN_DEFINITIONS;
      case ALTER_EVENT ->
          count("ENABLE|DISABLE", statement.sql()) > 0 ? REPEATABLE : IN_DEFINITIONS;
      default -> IN_DEFINITIONS;
    };
  }

  private static Evidence of(Alteration alteration) {
    String command = alteration.command();
    if (command != null) {
      return MOVES_ROWS.contains(command) ? ONCE_ONLY : REPEATABLE;
    }
    Set<String> vacated = new HashSet<>(alteration.droppedColumns());
    alteration
        .renamedColumns()
        .forEach(
            (from, to) -> {
              if (!from.equalsIgnoreCase(to)) {
                vacated.add(from);
              }
            });
    if (!vacated.isEmpty()) {
      return vacated.stream().allMatch(column -> mayBeTakenAgain(column, alteration))
          ? ONCE_ONLY
          : IN_DEFINITIONS;
    }
    String clauses = alteration.clauses().strip();
    boolean onlyAdds = clauses.regionMatches(true, 0, "ADD ", 0, 4) && count("DROP", clauses) == 0;
    return onlyAdds ? IN_DEFINITIONS : REPEATABLE;
  }

  /** Whether another column may get the name, as in "DROP c, ADD c INT" or an exchange of names. */
  private static boolean mayBeTakenAgain(String column, Alteration alteration) {
    if (alteration.renamedColumns().values().stream().anyMatch(column::equalsIgnoreCase)) {
      return true;
    }
    boolean spelledAsIs = column.matches("\\w+");
    return count("ADD", alteration.clauses()) > 0
        && (!spelledAsIs || count(column, alteration.clauses()) > 1);
  }

  /** Whether every name is given as often as it is given up, in whatever letter case. */
  private static boolean isCycle(List<Statement.Rename> renames) {
    Map<String, Integer> balance = new HashMap<>();
    for (Statement.Rename rename : renames) {
      balance.merge(rename.from().quoted().toLowerCase(Locale.ROOT), -1, Integer::sum);
      balance.merge(rename.to().quoted().toLowerCase(Locale.ROOT), 1, Integer::sum);
    }
    return balance.values().stream().allMatch(sum -> sum == 0);
  }

  /** A digit may come right before a word: the version of a comment such as /*!80000ADD. */
  private static long count(String words, String sql) {
    return Pattern.compile("(?i)(?<![a-z_])(?:" + words + ")(?!\\w)")
        .matcher(sql)
        .results()
        .count();
  }
}
