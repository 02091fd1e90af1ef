package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Flyway's free edition has no undo, so it goes back by a further migration, and by clean. */
final class FlywayTool implements MigrationTool {
  /** Its copies last until the test lifts their limit. */
  static Flyway slowlyUpTo(Database database, int version) {
    return configure(database, version)
        .initSql("SET @alterflow_options = '{\"maxRowsPerSecond\": 10, \"batchSize\": 10}'")
        .load();
  }

  private static Flyway upTo(Database database, int version) {
    return configure(database, version).load();
  }

  private static FluentConfiguration configure(Database database, int version) {
    return Flyway.configure()
        .dataSource(database.url(), Database.USER, Database.PASSWORD)
        .locations("filesystem:" + FILES.resolve("sql"))
        .target(Integer.toString(version))
        .cleanDisabled(false);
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
