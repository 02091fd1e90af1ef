package dev.alterflow.activities.mysql.lock;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.ServerActivity;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One grant of a metadata lock to another session.
 *
 * @param instance its address, which the owner's next transaction is likely to get again
 * @param event the owner's event counter at the grant, which tells those transactions apart
 */
record HeldLock(Use use, String type, String instance, String event) {
  /** A thread of the server and the object that it uses. */
  record Use(long thread, ObjectName object) {}

  /** InnoDB's own threads, such as purge, hold a table briefly and belong to no transaction. */
  private static final String GRANTED_TO_OTHERS =
      """
      SELECT l.owner_thread_id, l.object_type, l.object_schema, COALESCE(l.object_name, ''),
        l.lock_type, l.object_instance_begin, COALESCE(l.owner_event_id, 0), @@lower_case_table_names
      FROM performance_schema.metadata_locks l
      LEFT JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
      WHERE l.lock_status = 'GRANTED'
        AND l.object_type IN ('SCHEMA', 'TABLE', 'TRIGGER', 'PROCEDURE', 'FUNCTION', 'EVENT')
        AND NOT t.processlist_id <=> CONNECTION_ID()
        AND COALESCE(t.name, '') NOT LIKE 'thread/innodb/%'
      """;

  /** Returns the locks on those names; none if the server or the account cannot see locks. */
  static List<HeldLock> on(TargetSession session, Collection<ObjectName> names) {
    List<String> conditions = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    for (ObjectName name : names) {
      arguments.add(name.schema());
      if (name.kind() == ObjectName.Kind.SCHEMA) {
        conditions.add("LOWER(l.object_schema) = LOWER(?)");
      } else {
        conditions.add("LOWER(l.object_schema) = LOWER(?) AND LOWER(l.object_name) = LOWER(?)");
        arguments.add(name.name());
      }
    }
    String sql = GRANTED_TO_OTHERS + " AND (" + String.join(" OR ", conditions) + ")";
    List<HeldLock> locks = new ArrayList<>();
    for (Row row : session.queryIfPermitted(sql, arguments.toArray()).orElse(List.of())) {
      ObjectName object =
          new ObjectName(ObjectName.Kind.valueOf(row.text(1)), row.text(2), row.text(3));
      if (names.stream().anyMatch(name -> covers(name, object, row.number(7) != 0))) {
        Use use = new Use(row.number(0), object);
        locks.add(new HeldLock(use, row.text(4), row.text(5), row.text(6)));
      }
    }
    // Of a holder's locks, the one on a table says more than the one on its schema.
    locks.sort(Comparator.comparing(lock -> lock.use.object.kind() == ObjectName.Kind.SCHEMA));
    return locks;
  }

  boolean reads() {
    return type.equals("SHARED_READ");
  }

  boolean writes() {
    return type.startsWith("SHARED_WRITE");
  }

  /** Names the holder, but not its query, which may hold an application's secrets. */
  String describe(TargetSession session) {
    return session
        .first(
            "SELECT processlist_id, COALESCE(processlist_user, 'the server'),"
                + " COALESCE(processlist_host, 'localhost'), processlist_time"
                + " FROM performance_schema.threads WHERE thread_id = ?",
            use.thread)
        .map(
            owner ->
                "%s is held by connection %d (%s@%s), %s"
                    .formatted(
                        use.object,
                        owner.number(0),
                        owner.text(1),
                        owner.text(2),
                        age(session, owner.number(0), owner.number(3))))
        .orElse(use.object + " is held by a prepared XA transaction; XA RECOVER lists it");
  }

  private static String age(TargetSession session, long connection, long secondsInState) {
    return ServerActivity.transactionAge(session, connection)
        .map(age -> "whose transaction has been open for " + age.toSeconds() + " s")
        .orElse(
            "for at least "
                + secondsInState
                + " s, through a statement, LOCK TABLES or an XA transaction that it prepared");
  }

  private static boolean covers(ObjectName name, ObjectName held, boolean foldsNames) {
    if (!foldsNames && !name.schema().equals(held.schema())) {
      return false;
    }
    if (name.kind() == ObjectName.Kind.SCHEMA) {
      return name.schema().equalsIgnoreCase(held.schema());
    }
    boolean exact = !foldsNames && name.kind() == ObjectName.Kind.TABLE;
    return name.kind() == held.kind()
        && name.schema().equalsIgnoreCase(held.schema())
        && (exact ? name.name().equals(held.name()) : name.name().equalsIgnoreCase(held.name()));
  }
}
