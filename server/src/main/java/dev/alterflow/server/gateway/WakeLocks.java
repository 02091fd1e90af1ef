package dev.alterflow.server.gateway;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The user-level locks that waiting clients' connections block on; see {@link JobWait}. One session
 * of Alterflow's holds them all. If it is lost, the waiters wake early and take new ones.
 */
final class WakeLocks implements AutoCloseable {
  private final Login login;
  private @Nullable TargetSession session;
  private boolean closed;

  WakeLocks(Login login) {
    this.login = login;
  }

  /** Returns the name of a new lock. If the target is away it is not held, and nothing blocks. */
  synchronized String take() {
    String name = "alterflow.wait." + UUID.randomUUID();
    // The session may have timed out since its last use, and is then replaced for the second try.
    if (!run("DO GET_LOCK(?, 0)", name)) {
      run("DO GET_LOCK(?, 0)", name);
    }
    return name;
  }

  synchronized void release(String name) {
    if (session != null) {
      run("DO RELEASE_LOCK(?)", name);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private boolean run(String sql, String name) {
    if (closed) {
      return false;
    }
    try {
      session = session == null ? TargetSession.open(login) : session;
      session.execute(sql, name);
      return true;
    } catch (MySqlException e) {
      disconnect();
      return false;
    }
  }

  private void disconnect() {
    if (session != null) {
      session.abort();
      session = null;
    }
  }
}
