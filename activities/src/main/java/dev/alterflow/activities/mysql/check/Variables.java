package dev.alterflow.activities.mysql.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.mysql.TargetSession;
import java.util.Map;

/** The global variables that the checks need. One that this server lacks reads as empty. */
record Variables(Map<String, String> values) {
  static Variables read(TargetSession session) {
    return new Variables(
        session
            .query(
                """
                SHOW GLOBAL VARIABLES WHERE variable_name IN ('version', 'basedir', 'read_only',
                  'innodb_read_only', 'log_bin', 'binlog_format', 'binlog_order_commits',
                  'performance_schema', 'partial_revokes', 'log_bin_trust_function_creators',
                  'binlog_expire_logs_seconds', 'expire_logs_days', 'binlog_expire_logs_auto_purge',
                  'log_replica_updates', 'log_slave_updates', 'wsrep_on', 'aurora_version',
                  'group_replication_group_name', 'group_replication_single_primary_mode')
                """)
            .stream()
            .collect(toMap(row -> row.text(0), row -> requireNonNullElse(row.textOrNull(1), ""))));
  }

  String text(String name) {
    return values.getOrDefault(name, "");
  }

  boolean isOn(String name) {
    return text(name).equals("ON");
  }

  long number(String name) {
    return Long.parseLong(values.getOrDefault(name, "0"));
  }

  /** Whether this is Amazon RDS or Aurora, where no account may run SET PERSIST or SET GLOBAL. */
  boolean isRds() {
    return text("basedir").startsWith("/rdsdbbin/") || !text("aurora_version").isEmpty();
  }

  /** Whether the writes that the server replicates from another go into its own binary log. */
  boolean logsReplicatedWrites() {
    return isOn("log_replica_updates") || isOn("log_slave_updates");
  }
}
