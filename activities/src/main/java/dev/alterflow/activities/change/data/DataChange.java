package dev.alterflow.activities.change.data;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.catalog.StoredSql;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ProtectedObjects;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/**
 * A change to rows. It commits together with a checkpoint in the job's control row, so that row
 * tells exactly how far it came, after any crash or failover.
 */
public abstract sealed class DataChange implements Effect permits RowTransaction, BatchedStatement {
  /** What SIGNAL raises by default. Its SQLSTATE is the user's, and may be that of a lost link. */
  private static final int SIGNALLED = 1644;

  final ChangeContext context;
  final Supervisor supervisor;

  DataChange(ChangeContext context) {
    this.context = context;
    supervisor = context.supervisor();
  }

  /** Whether the control row of a job on rows says that all of its change is committed. */
  public static boolean isComplete(ControlRow row) {
    return DataCheckpoint.of(row).filter(DataCheckpoint::complete).isPresent();
  }

  /** Whether the control row of a job on rows says that any of its change is committed. */
  public static boolean hasCommitted(ControlRow row) {
    return DataCheckpoint.of(row).filter(at -> at.complete() || at.after() != null).isPresent();
  }

  /**
   * Makes what earlier attempts have left of the change. Throws {@link Stopped} if it cannot now.
   *
   * @param alsoProtectedSchemas as for {@link ProtectedObjects#require}
   */
  public Applied apply(Set<String> alsoProtectedSchemas) {
    try (Fence fence = Fence.take(context, connect())) {
      if (verdict(fence) == Verdict.NOT_APPLIED) {
        supervisor.checkWindow();
        IndirectUses catalog = new IndirectUses(fence.session());
        catalog
            .all(IndirectUses.namedBy(context.statement()))
            .forEach((use, behind) -> requireSafe(use, behind, alsoProtectedSchemas));
        run(fence, catalog);
      }
      return describe(fence.session());
    }
  }

  abstract void run(Fence fence, IndirectUses catalog);

  @Override
  public Verdict verdict(Fence fence) {
    return isComplete(fence.found()) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  @Override
  public Applied describe(TargetSession session) {
    return new Applied(null, null, null);
  }

  /** Refuses a table whose writes would stay if the transaction did not commit. */
  public static void requireTransactional(ObjectName table, String engine) {
    if (!engine.isEmpty() && !engine.equals("InnoDB")) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_TABLE,
          ("Cannot write rows to %1$s exactly once: its engine %2$s would keep them after a failure."
                  + " Run ALTER TABLE %1$s ENGINE = InnoDB first, or write them with your own client")
              .formatted(table, engine));
    }
  }

  /**
   * Starts a transaction that the server ends if this node falls silent for that many seconds. A
   * frozen node would otherwise keep the rows locked until another has taken its job over.
   */
  static void begin(TargetSession session, int idleSeconds) {
    session.execute("SET wait_timeout = " + idleSeconds + ", net_write_timeout = " + idleSeconds);
    session.execute("START TRANSACTION");
  }

  /** Whether the server has gone. Any other error is about the statement, and may quote a row. */
  static boolean isOutage(MySqlException error) {
    return error.isConnectionLoss() && error.errno() != SIGNALLED;
  }

  /** A new connection has no user variables, and counts rows for ROW_COUNT() as the client does. */
  private TargetSession connect() {
    Login login = context.target().settings().login();
    Properties properties = login.driverProperties();
    properties.setProperty("useAffectedRows", "true");
    // Otherwise the driver runs a SET around each streamed result, which resets ROW_COUNT().
    properties.setProperty("netTimeoutForStreamingResults", "0");
    return TargetSession.open(login, properties);
  }

  /** The script's own text was checked when it was submitted. This checks what it sets off. */
  private static void requireSafe(Use use, IndirectUses.Behind behind, Set<String> alsoProtected) {
    if (use.writes()) {
      requireTransactional(use.name(), behind.engine());
    }
    if (behind.hidden()) {
      throw new AlterflowException(
          ErrorCode.PROTECTED_OBJECT,
          "Cannot run the statement, as it leads to "
              + use.name()
              + ", whose definition Alterflow's account may not see, and which could use a protected object."
              + " Grant SHOW VIEW or SHOW_ROUTINE to that account");
    }
    for (StoredSql code : behind.code()) {
      Optional<String> reason =
          code.cursor().skipPast("RELEASE_ALL_LOCKS", "(")
              ? Optional.of(
                  "RELEASE_ALL_LOCKS would release the job's own lock. Use your own client")
              : ProtectedObjects.usedIn(code.cursor(), alsoProtected);
      if (reason.isPresent()) {
        throw new AlterflowException(
            ErrorCode.PROTECTED_OBJECT,
            "Cannot run the statement, as it leads to "
                + code.name()
                + ", in which "
                + reason.get());
      }
    }
  }
}
