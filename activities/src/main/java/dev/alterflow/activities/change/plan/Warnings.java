package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;

/** The warnings that several kinds of plan share. */
final class Warnings {
  private Warnings() {}

  static Warning destroys(String what) {
    return Warning.of(WarningCode.DESTROYS_DATA, "This destroys " + what + " for good");
  }

  static Warning blocksWrites(TableName table) {
    return Warning.of(
        WarningCode.BLOCKS_WRITES, "Writes to " + table + " wait until the statement ends");
  }
}
