package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.sql.Alteration;

/** The kinds of ALTER TABLE clause that must stand alone. MySQL ignores ALGORITHM on several. */
enum Command {
  /** Ordinary clauses. */
  NONE,
  /** Moves rows only with hash or key partitioning. */
  ADD_PARTITION,
  DROP_PARTITION,
  TRUNCATE_PARTITION,
  EXCHANGE_PARTITION,
  /** Rewrites rows and keeps them all. */
  REWRITE_PARTITIONS,
  ANALYZE_PARTITION,
  DISCARD,
  IMPORT,
  /** Such as CHECK PARTITION: it reads every row under a lock. */
  OTHER;

  static Command of(Alteration alteration) {
    String words = alteration.command();
    if (words == null) {
      return NONE;
    }
    return switch (words.replaceFirst(" .*", "")) {
      case "ADD" -> ADD_PARTITION;
      case "DROP" -> DROP_PARTITION;
      case "TRUNCATE" -> TRUNCATE_PARTITION;
      case "EXCHANGE" -> EXCHANGE_PARTITION;
      case "REORGANIZE", "COALESCE", "REBUILD", "OPTIMIZE" -> REWRITE_PARTITIONS;
      case "ANALYZE" -> ANALYZE_PARTITION;
      case "DISCARD" -> DISCARD;
      case "IMPORT" -> IMPORT;
      default -> OTHER;
    };
  }

  /** A copy keeps every row, so it would undo a command that removes or exchanges some. */
  boolean copyable() {
    return this == NONE || this == ADD_PARTITION || this == REWRITE_PARTITIONS;
  }

  boolean destroysRows() {
    return this == DROP_PARTITION || this == TRUNCATE_PARTITION || this == DISCARD;
  }
}
