package dev.alterflow.activities.mysql.throttle;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/** Finds out whether a target has replicas that a long statement would hold up. */
public final class Replicas {
  private Replicas() {}

  /** Whether a replica is configured or connected. Our log readers do not register as replicas. */
  public static boolean anyConnected(Target target, TargetSession session) {
    if (!target.settings().replicas().isEmpty()) {
      return true;
    }
    try {
      return !show(session, "SHOW REPLICAS", "SHOW SLAVE HOSTS").isEmpty();
    } catch (MySqlException e) {
      if (e.isAccessDenied()) {
        // Assuming a replica costs only time.
        return true;
      }
      throw e;
    }
  }

  /** Runs a statement that servers before 8.0.22 know under another name. */
  static List<Row> show(TargetSession session, String statement, String formerly) {
    try {
      return session.query(statement);
    } catch (MySqlException e) {
      if (e.errno() == MySqlException.SYNTAX_ERROR) {
        return session.query(formerly);
      }
      throw e;
    }
  }
}
