package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.mysql.TargetSession;

/** A change that one DDL statement makes. */
public interface NativeChange extends Effect {
  /** Makes what the statement needs. Returns false if the plan no longer fits the tables. */
  boolean prepare(TargetSession session);

  /** Runs under the watchdog, which cancels it if it waits for a lock. */
  void run(TargetSession session);
}
