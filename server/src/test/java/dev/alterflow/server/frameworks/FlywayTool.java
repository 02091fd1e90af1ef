package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.flywaydb.core.Flyway;

/** Flyway's free edition has no undo, so it goes back by a further migration, and by clean. */
final class FlywayTool implements MigrationTool {
  static Flyway upTo(Database database, int version) {
    return Flyway.configure()
        .dataSource(database.url(), Database.USER, Database.PASSWORD)
        .locations("filesystem:" + FILES.resolve("sql"))
        .target(Integer.toString(version))
        .cleanDisabled(false)
        .load();
  }

  @Override
  public void migrate(Database database, Migration migration) {
    switch (migration) {
      case CREATE -> upTo(database, 1).migrate();
      case WIDEN -> upTo(database, 2).migrate();
      case NARROW -> upTo(database, 3).migrate();
      case DROP -> {
        upTo(database, 1).clean();
        // Flyway refuses to start in a schema that is not empty.
        assertThat(upTo(database, 1).migrate().migrationsExecuted).isEqualTo(1);
        upTo(database, 1).clean();
      }
    }
  }

  @Override
  public Map<String, String> bookkeeping() {
    return Map.of(
        "flyway_schema_history", "installed_rank, version, checksum, installed_by, success");
  }
}
