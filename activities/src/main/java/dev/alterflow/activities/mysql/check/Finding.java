package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;
import org.jspecify.annotations.Nullable;

/** The three ways in which a check can end. */
final class Finding {
  private Finding() {}

  static TargetCheck passed(String name, String message) {
    return new TargetCheck(name, true, message, null);
  }

  /** The {@code fix} is null where no SQL can mend it; the message then says what does. */
  static TargetCheck failed(String name, String message, @Nullable String fix) {
    return new TargetCheck(name, false, message, fix);
  }

  /** Passes, though some kinds of statement will fail until the fix is run. */
  static TargetCheck limited(String name, String message, String fix) {
    return new TargetCheck(name, true, "Optional: " + message, fix);
  }
}
