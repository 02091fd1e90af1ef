package dev.alterflow.activities.mysql.lock;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.ServerActivity;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The watchdog's own connection, which it replaces when it is lost. For one thread. */
final class SessionMonitor implements AutoCloseable {
  /** Its queries read no table, so a server that takes longer is not answering. */
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  /** The watched session as the server has it. */
  record State(long connection, boolean waitsForLock) {}

  private final Target target;
  private final String userLock;
  private @Nullable TargetSession session;

  /** Zero until the watched session has been recognised through the present connection. */
  private long connection;

  SessionMonitor(Target target, String userLock) {
    this.target = target;
    this.userLock = userLock;
  }

  /** Returns the watched session's state, or nothing if this server does not have the session. */
  Optional<State> poll() {
    try {
      if (session == null) {
        session = target.borrow();
        session.setTimeout(TIMEOUT);
        // After a restart or a failover the id alone could be that of an application's connection.
        connection = session.one("SELECT IS_USED_LOCK(?)", userLock).number(0);
      }
      return connection == 0
          ? Optional.empty()
          : processState(session).map(state -> new State(connection, isLockWait(state)));
    } catch (MySqlException e) {
      close();
      throw e;
    }
  }

  void cancel(State state) {
    requireNonNull(session).execute("KILL QUERY " + state.connection());
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  /** The process list needs no grant or instrumentation, but reading it visits every connection. */
  private Optional<String> processState(TargetSession through) {
    String ofThread =
        "SELECT processlist_state FROM performance_schema.threads WHERE processlist_id = ?";
    return through
        .queryIfPermitted(ofThread, connection)
        .flatMap(rows -> rows.stream().findFirst())
        .map(row -> requireNonNullElse(row.textOrNull(0), ""))
        .or(() -> ServerActivity.processState(through, connection));
  }

  /** A wait for a backup's lock counts too: the statement may hold its table meanwhile. */
  private static boolean isLockWait(String state) {
    return state.startsWith("Waiting for ")
        && (state.endsWith(" lock") || state.endsWith(" flush"));
  }
}
