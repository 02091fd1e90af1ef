package dev.alterflow.server.frameworks;

import java.nio.file.Path;
import java.util.Map;

/** A real client, with the migrations of a small blog: authors, their posts, and replies. */
interface MigrationTool {
  Path FILES = Path.of("src/test/resources/frameworks").toAbsolutePath();

  enum Migration {
    /** Makes the three tables. */
    CREATE,
    /** Changes the type of a column of post, which is both a child and a parent. */
    WIDEN,
    /** Takes that back. */
    NARROW,
    /** Drops the three tables. */
    DROP
  }

  void migrate(Database database, Migration migration);

  /** The tool's own tables, each with those of its columns that are the same in every run. */
  default Map<String, String> bookkeeping() {
    return Map.of();
  }

  /** Asserts that the tool's own way of reading a schema finds the two alike. */
  default void assertSeesNoDifference(Database one, Database other) {}
}
