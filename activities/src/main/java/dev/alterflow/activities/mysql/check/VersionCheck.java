package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/** The swap renames tables under LOCK TABLES, which MySQL allows from 8.0.13. */
final class VersionCheck {
  private static final String NAME = "version";
  private static final int OLDEST = 80013;

  private VersionCheck() {}

  static TargetCheck run(String text, int version) {
    return version >= OLDEST && !text.contains("MariaDB") && !text.contains("TiDB")
        ? Finding.passed(NAME, "The server is MySQL " + text)
        : Finding.failed(NAME, "The server is " + text + "; use MySQL 8.0.13 or later", null);
  }
}
