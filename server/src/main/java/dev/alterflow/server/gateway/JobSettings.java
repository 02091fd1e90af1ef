package dev.alterflow.server.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import dev.alterflow.server.json.JsonFaults;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a job takes over from its client's session: the settings, and {@code @alterflow_options}.
 */
record JobSettings(SessionSettings session, JobOptions options) {
  /**
   * The other variables that decide what a statement makes. They are read by name, because some
   * exist only in later versions, and passed on where they differ from the server's defaults.
   */
  private static final String VARIABLES =
      """
      ('auto_increment_increment', 'auto_increment_offset', 'block_encryption_mode',
       'collation_server', 'cte_max_recursion_depth', 'default_collation_for_utf8mb4',
       'default_storage_engine', 'default_table_encryption', 'default_week_format',
       'div_precision_increment', 'explicit_defaults_for_timestamp', 'group_concat_max_len',
       'histogram_generation_max_mem_size', 'innodb_ddl_buffer_size', 'innodb_ddl_threads',
       'innodb_ft_enable_stopword', 'innodb_ft_user_stopword_table',
       'innodb_parallel_read_threads', 'innodb_strict_mode', 'lc_time_names',
       'max_heap_table_size', 'max_sort_length', 'restrict_fk_on_non_standard_key',
       'sql_generate_invisible_primary_key', 'sql_require_primary_key', 'sql_safe_updates')\
      """;

  private static final ObjectMapper STRICT_JSON =
      Json.newMapper()
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);

  /** The session must read UTF-8 by now; {@code state} is what it was before. */
  static JobSettings read(TargetConnection target, SessionState state) throws SQLException {
    List<@Nullable String> row =
        SessionState.values(
            target, "@@time_zone", "@@foreign_key_checks", "@@timestamp", "@alterflow_options");
    Map<String, String> variables = variables(target, "session");
    variables.entrySet().removeAll(variables(target, "global").entrySet());
    String timestamp = requireNonNull(row.get(2));
    // It counts microseconds, unless the client has set it.
    if (timestamp.equals(SessionState.values(target, "@@timestamp").get(0))) {
      variables.put("timestamp", timestamp);
    }
    return new JobSettings(
        new SessionSettings(
            state.sqlMode(),
            requireNonNull(row.get(0)),
            "1".equals(row.get(1)),
            state.characterSet().equals("utf8mb4") ? null : state.characterSet(),
            state.collation(),
            variables),
        options(row.get(3)));
  }

  /** Returns the values as SQL literals. */
  private static Map<String, String> variables(TargetConnection target, String scope)
      throws SQLException {
    Map<String, String> literals = new TreeMap<>();
    String query =
        "SELECT variable_name, variable_value FROM performance_schema.%s_variables WHERE variable_name IN %s LIMIT 100";
    for (List<@Nullable String> row : target.query(query.formatted(scope, VARIABLES))) {
      String value = requireNonNullElse(row.get(1), "");
      literals.put(
          requireNonNull(row.get(0)),
          value.isEmpty() ? "NULL" : value.matches("\\d+") ? value : Quote.text(value));
    }
    return literals;
  }

  private static JobOptions options(@Nullable String json) {
    if (json == null || json.isBlank()) {
      return JobOptions.NONE;
    }
    JobOptions options;
    try {
      options = requireNonNullElse(STRICT_JSON.readValue(json, JobOptions.class), JobOptions.NONE);
    } catch (JsonProcessingException e) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "@alterflow_options must hold job options as JSON. " + JsonFaults.describe(e),
          e);
    }
    if (options.sqlMode() != null || options.timeZone() != null) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "@alterflow_options cannot set sqlMode or timeZone. Use SET sql_mode or SET time_zone");
    }
    return options;
  }
}
