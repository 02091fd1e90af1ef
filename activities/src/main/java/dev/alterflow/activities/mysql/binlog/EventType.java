package dev.alterflow.activities.mysql.binlog;

import com.google.common.collect.ImmutableList;
import java.util.HashMap;
import java.util.Map;

/** The events of MySQL 8 and 9, by what the reader does with them. */
enum EventType {
  QUERY(2),
  ROTATE(4),
  FORMAT(15),
  XID_EVENT(16),
  LOAD_DATA(18),
  TABLE_MAP(19),
  OLD_INSERT(23),
  OLD_UPDATE(24),
  OLD_DELETE(25),
  INCIDENT(26),
  HEARTBEAT(27),
  INSERT(30),
  UPDATE(31),
  DELETE(32),
  GTID(33),
  ANONYMOUS_GTID(34),
  PREVIOUS_GTIDS(35),
  XA_PREPARE(38),
  PARTIAL_UPDATE(39),
  COMPRESSED(40),
  TAGGED_GTID(42),
  /**
   * A shutdown; the variables, seeds and file blocks that go with a statement; the text behind row
   * events; and the notes of group replication.
   */
  NO_CHANGE(3, 5, 9, 11, 13, 14, 17, 28, 29, 36, 37);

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
