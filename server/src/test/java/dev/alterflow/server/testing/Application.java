package dev.alterflow.server.testing;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import java.time.Duration;

/** Sessions like an application's: root, with the server's own defaults. */
public final class Application {
  /** Long enough for a statement that waits behind a job on a loaded machine. */
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private Application() {}

  public static TargetSession connect(MySqlServer server, String database) {
    TargetSession session = server.root();
    session.setTimeout(TIMEOUT);
    session.execute(
        "SET time_zone = DEFAULT, sql_mode = DEFAULT, transaction_isolation = DEFAULT,"
            + " lock_wait_timeout = DEFAULT, innodb_lock_wait_timeout = DEFAULT");
    session.execute("USE " + Quote.identifier(database));
    return session;
  }

  /** Runs the statement and returns MySQL's error number, or 0. A lost connection is thrown. */
  public static int errorOf(TargetSession session, String sql) {
    try {
      session.execute(sql);
      return 0;
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      return e.errno();
    }
  }
}
