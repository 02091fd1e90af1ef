package dev.alterflow.activities.change.control;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.api.WaitCode;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Waits out the XA transactions that were prepared before a copy began to read the log. */
public final class PreparedTransactions {
  private static final Duration XA_POLL_INTERVAL = Duration.ofMillis(50);

  /** A prepared transaction that outlasts this is shown to the operator. */
  private static final Duration LONG_XA_WAIT = Duration.ofSeconds(1);

  private PreparedTransactions() {}

  /** XA logs its rows when it prepares, so these may lie before the start and commit after it. */
  public static void await(TargetSession session, Supervisor supervisor) {
    Set<String> open = new HashSet<>(BinaryLog.preparedTransactions(session));
    Stopwatch waited = Stopwatch.createStarted();
    while (!open.isEmpty()) {
      if (waited.elapsed().compareTo(LONG_XA_WAIT) > 0) {
        supervisor.waitFor(
            WaitCode.PREPARED_TRANSACTION,
            open.size()
                + " prepared XA transaction(s) must end before the copy starts; XA RECOVER lists them");
      }
      supervisor.sleep(XA_POLL_INTERVAL);
      open.retainAll(BinaryLog.preparedTransactions(session));
    }
    supervisor.stopWaitingFor(Set.of(WaitCode.PREPARED_TRANSACTION));
  }
}
