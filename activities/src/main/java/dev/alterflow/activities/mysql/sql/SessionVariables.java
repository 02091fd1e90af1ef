package dev.alterflow.activities.mysql.sql;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.SessionSettings;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts out the session variables that cannot simply be passed on to a script's statements. */
public final class SessionVariables {
  private static final Pattern IGNORED =
      anyOf(
          // Replicas and running copies must see every change, in full and in the usual form.
          "sql_log_* binlog_* gtid_next global.gtid_purged pseudo_* original_* rbr_exec_mode",
          "immediate_server_version require_row_format wsrep_* rocksdb_*",
          // A job takes effect once because Alterflow begins and ends its transactions.
          "autocommit completion_type transaction_* tx_* innodb_table_locks xa_*",
          // These would let a statement stall the application, or store duplicates.
          "*lock_wait_timeout old_alter_table low_priority_updates unique_checks",
          // The connection is Alterflow's, which must be able to read the answers on it.
          "wait_timeout interactive_timeout net_* max_execution_time *connection_memory_*",
          "character_set_results lc_messages resultset_metadata session_track_* sql_notes",
          "sql_quote_show_create show_* information_schema_stats_expiry terminology_use_previous",
          // These reach the server's files or its internals.
          "innodb_tmpdir character_set_filesystem debug*",
          // MySQL sets these anew with each USE.
          "character_set_database collation_database");

  private static final Pattern USED_UP = anyOf("insert_id last_insert_id identity rand_seed*");

  private static final Pattern SHAPE_ROWS =
      anyOf(
          "timestamp auto_increment_* div_precision_increment default_week_format lc_time_names",
          "block_encryption_mode innodb_ft_*");

  private SessionVariables() {}

  /** Whether a SET of it is accepted and has no effect, as it would break a promise. */
  static boolean isIgnored(String name) {
    return IGNORED.matcher(name).matches();
  }

  /** Whether the next statement uses its value up, so that it cannot be set for every job. */
  static boolean isUsedUp(String name) {
    return USED_UP.matcher(name).matches();
  }

  /** Returns a variable that decides which values or index entries an ALTER computes, if set. */
  public static Optional<String> shapingRows(SessionSettings settings) {
    return settings.variables().keySet().stream().filter(SHAPE_ROWS.asMatchPredicate()).findFirst();
  }

  /** The names are separated by spaces, and * stands for any part of one. */
  private static Pattern anyOf(String... names) {
    return Pattern.compile(
        Stream.of(names)
            .map(list -> list.replace(".", "\\.").replace("*", "\\w*").replace(' ', '|'))
            .collect(joining("|")));
  }
}
