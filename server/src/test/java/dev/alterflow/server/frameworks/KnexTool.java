package dev.alterflow.server.frameworks;

import dev.alterflow.activities.testing.Programs;
import java.util.List;
import java.util.Map;

/** Knex, on the driver mysql2. */
final class KnexTool implements MigrationTool {
  @Override
  public void migrate(Database database, Migration migration) {
    String command =
        switch (migration) {
          case CREATE, WIDEN -> "migrate:up";
          case NARROW, DROP -> "migrate:down";
        };
    database.run(
        List.of(Programs.find("knex"), command, "--cwd", FILES.resolve("knex").toString()));
  }

  @Override
  public Map<String, String> bookkeeping() {
    return Map.of("knex_migrations", "id, name, batch", "knex_migrations_lock", "is_locked");
  }
}
