package dev.alterflow.server.frameworks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.alterflow.activities.testing.Programs;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Liquibase's command line, in a JVM of its own. */
final class LiquibaseTool implements MigrationTool {
  @Override
  public void migrate(Database database, Migration migration) {
    String command =
        switch (migration) {
          case CREATE, WIDEN -> "update-count";
          case NARROW, DROP -> "rollback-count";
        };
    run(database, command, "--count=1", "--changelog-file=changelog.yaml");
  }

  @Override
  public Map<String, String> bookkeeping() {
    return Map.of(
        "DATABASECHANGELOG", "id, orderexecuted, exectype, md5sum",
        "DATABASECHANGELOGLOCK", "id, locked, lockedby");
  }

  @Override
  public void assertSeesNoDifference(Database one, Database other) {
    String report =
        run(
            one,
            "diff",
            "--diff-types=tables,columns,indexes,foreignkeys,primarykeys",
            "--reference-url=" + other.url(),
            "--reference-username=" + Database.USER,
            "--reference-password=" + Database.PASSWORD);
    assertThat(report.lines().filter(line -> line.matches("(Missing|Unexpected|Changed) .*")))
        .as(report)
        .isNotEmpty()
        .allMatch(line -> line.endsWith("NONE"));
  }

  private static String run(Database database, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(
        List.of("-cp", classPath(), "liquibase.integration.commandline.LiquibaseCommandLine"));
    // Liquibase would otherwise report each run to its makers.
    command.add("--analytics-enabled=false");
    command.add("--search-path=" + FILES.resolve("liquibase"));
    command.addAll(List.of(arguments));
    command.add("--url=" + database.url());
    command.addAll(List.of("--username=" + Database.USER, "--password=" + Database.PASSWORD));
    return Programs.run(command);
  }

  /** Liquibase searches every jar for extensions, so it starts sooner with only those it needs. */
  private static String classPath() {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .filter(
            jar ->
                jar.matches(
                    ".*(liquibase|picocli|snakeyaml|opencsv|commons-|mysql-connector)[^/]*"))
        .collect(joining(File.pathSeparator));
  }
}
