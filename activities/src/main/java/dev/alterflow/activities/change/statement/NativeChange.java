package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change that one DDL statement makes. */
public interface NativeChange extends Effect {
  /** Whether the statement blocks writes, and so must be cancelled unless it ends in a moment. */
  default boolean bounded() {
    return false;
  }

  /** Makes what the statement needs. Returns false if the plan no longer fits the tables. */
  boolean prepare(Fence fence);

  /** Runs under the watchdog, which cancels it if it waits for a lock. */
  void run(TargetSession session);

  /** Returns a better message than MySQL's for a row that does not fit, if there is one. */
  default Optional<String> explain(TargetSession session, MySqlException error) {
    return Optional.empty();
  }

  /** Describes a change by the state that was recorded before its statement, and the state now. */
  static Applied describeByFingerprints(
      TargetSession session, ChangeContext context, @Nullable Kept kept) {
    Fingerprint before = ControlRow.read(session, context.mark()).intent();
    return new Applied(
        before == null ? null : before.definitions(),
        Fingerprint.take(session, context.statement()).definitions(),
        kept);
  }
}
