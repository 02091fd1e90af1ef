package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;
import org.jspecify.annotations.Nullable;

/** The ways in which a check can end. */
final class Finding {
  private Finding() {}

  static TargetCheck passed(String name, String message) {
    return new TargetCheck(name, true, message, null);
  }

  /** The {@code fix} is null where no SQL can mend it; the message then says what does. */
  static TargetCheck failed(String name, String message, @Nullable String fix) {
    return new TargetCheck(name, false, message, fix);
  }

  /** Fails, and says how to set the variables in the way that this server allows. */
  static TargetCheck wrongSetting(
      Variables server, String name, String message, String assignments) {
    return server.isRds()
        ? failed(
            name,
            message
                + "; in the DB parameter group, set "
                + assignments.replace("= ON", "= 1").replace("= OFF", "= 0"),
            null)
        : failed(name, message, "SET PERSIST " + assignments);
  }

  /** Lets a failed check pass, because jobs can run without what it asks for. */
  static TargetCheck optional(TargetCheck check) {
    return check.ok()
        ? check
        : new TargetCheck(check.name(), true, "Optional: " + check.message(), check.fix());
  }
}
