package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.alterflow.activities.testing.Programs;
import java.util.List;
import java.util.Map;

/** Django, on the driver mysqlclient. */
final class DjangoTool implements MigrationTool {
  @Override
  public void migrate(Database database, Migration migration) {
    String version =
        switch (migration) {
          case CREATE, NARROW -> "0001";
          case WIDEN -> "0002";
          case DROP -> "zero";
        };
    run(database, "migrate", "blog", version);
  }

  @Override
  public Map<String, String> bookkeeping() {
    return Map.of("django_migrations", "id, app, name");
  }

  @Override
  public void assertSeesNoDifference(Database one, Database other) {
    assertThat(run(one, "inspectdb")).isEqualTo(run(other, "inspectdb"));
  }

  private static String run(Database database, String... arguments) {
    List<String> command = Lists.newArrayList(Programs.find("django-admin"));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--settings=settings", "--pythonpath=" + FILES.resolve("django")));
    return database.run(command);
  }
}
