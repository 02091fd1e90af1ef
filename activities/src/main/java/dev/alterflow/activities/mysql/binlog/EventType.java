package dev.alterflow.activities.mysql.binlog;

import com.google.common.collect.ImmutableList;
import java.util.HashMap;
import java.util.Map;

/** The event types of MySQL 8 and 9, under the names that they have in its source. */
enum EventType {
  QUERY_EVENT(2),
  ROTATE_EVENT(4),
  FORMAT_DESCRIPTION_EVENT(15),
  XID_EVENT(16),
  EXECUTE_LOAD_QUERY_EVENT(18),
  TABLE_MAP_EVENT(19),
  WRITE_ROWS_EVENT_V1(23),
  UPDATE_ROWS_EVENT_V1(24),
  DELETE_ROWS_EVENT_V1(25),
  INCIDENT_EVENT(26),
  HEARTBEAT_LOG_EVENT(27),
  WRITE_ROWS_EVENT(30),
  UPDATE_ROWS_EVENT(31),
  DELETE_ROWS_EVENT(32),
  GTID_LOG_EVENT(33),
  ANONYMOUS_GTID_LOG_EVENT(34),
  PREVIOUS_GTIDS_LOG_EVENT(35),
  XA_PREPARE_LOG_EVENT(38),
  PARTIAL_UPDATE_ROWS_EVENT(39),
  TRANSACTION_PAYLOAD_EVENT(40),
  GTID_TAGGED_LOG_EVENT(42),
  /**
   * Events that change no rows: STOP, INTVAR, APPEND_BLOCK, DELETE_FILE, RAND, USER_VAR,
   * BEGIN_LOAD_QUERY, IGNORABLE, ROWS_QUERY, TRANSACTION_CONTEXT and VIEW_CHANGE.
   */
  IGNORED(3, 5, 9, 11, 13, 14, 17, 28, 29, 36, 37);

  private static final Map<Integer, EventType> BY_CODE = new HashMap<>();

  static {
    for (EventType type : values()) {
      type.codes.forEach(code -> BY_CODE.put(code, type));
    }
  }

  private final ImmutableList<Integer> codes;

  EventType(Integer... codes) {
    this.codes = ImmutableList.copyOf(codes);
  }

  static EventType of(int code) {
    EventType type = BY_CODE.get(code);
    if (type == null) {
      throw new UndecodableEvent("an event has the unknown type " + code);
    }
    return type;
  }
}
