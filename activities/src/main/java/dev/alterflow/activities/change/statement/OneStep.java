package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.control.Effect;

/** A change that one step of the workflow makes, and that needs more than a {@link NativeRun}. */
public interface OneStep extends Effect {
  /** Makes the change, unless an earlier attempt has. Throws {@link Stopped} if it cannot now. */
  Applied apply();
}
