package dev.alterflow.server.cli;

import static dev.alterflow.server.cli.SampleJob.job;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.OnError;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Submission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class ArgumentsTest {
  private final ScriptedNode node =
      new ScriptedNode().then(202, Map.of("jobs", List.of(job(1, JobState.DONE).build())));

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void everyOptionHasAFlagAndNoneIsSentUnasked() {
    run("submit", "DROP TABLE t").expect(0);
    assertThat(submitted()).isEqualTo(new Submission(null, null, "DROP TABLE t", JobOptions.NONE));

    String flags =
        "submit x -t main -d shop --strategy copy --cut-over MANUAL --replica-safe --threads 3"
            + " --batch-size 4 --max-rows-per-second 5 --sql-mode= --time-zone -03:00"
            + " --no-in-order --on-error pause --lock-timeout-seconds 6"
            + " --max-lock-wait-millis 700 --window always";
    run(flags.split(" ")).expect(0);
    JobOptions options =
        new JobOptions(
            Strategy.COPY,
            CutOverMode.MANUAL,
            true,
            3,
            4,
            5L,
            "",
            "-03:00",
            false,
            OnError.PAUSE,
            6,
            700,
            "always");
    assertThat(submitted()).isEqualTo(new Submission("main", "shop", "x", options));

    run("submit", "x", "--no-replica-safe", "--in-order").expect(0);
    assertThat(submitted().options())
        .isEqualTo(JobOptions.builder().replicaSafe(false).inOrder(true).build());

    run("submit", "--in-order=false", "x").expect(0);
    assertThat(submitted().options().inOrder()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- a=b\nDROP TABLE t",
        "--\nDROP TABLE t",
        "-----\nDROP TABLE t",
        "@pom.xml",
        "@@x",
        "\"t\"",
        "ALTER TABLE t COMMENT '${user.home}'"
      })
  void sqlIsNeverTakenForSomethingElse(String sql) {
    run("submit", sql, "-d", "shop").expect(0);
    assertThat(submitted()).isEqualTo(new Submission(null, "shop", sql, JobOptions.NONE));

    run("submit", "--", sql).expect(0);
    assertThat(submitted().sql()).isEqualTo(sql);
  }

  @Test
  void readsAFileOrStandardInput(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("m.sql"), "DROP TABLE é", UTF_16);
    run("submit", "-f", file.toString()).expect(0);
    assertThat(submitted().sql()).isEqualTo("DROP TABLE é");

    byte[] input = "DROP TABLE ü".getBytes(UTF_8);
    CommandRun.of(node.environment(), input, Optional.empty(), "submit", "-").expect(0);
    assertThat(submitted().sql()).isEqualTo("DROP TABLE ü");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          submit | Give the SQL
          submit x -f m.sql | not both
          submit db/m.sql | put -f before its name
          submit x --detahc | Possible solutions: --detach
          submit DROP TABLE t | Unmatched arguments
          submit x --threads 0 | threads must be from 1 to 32
          submit x --strategy fast | 'fast' is not one of auto, copy, native
          submit x --timeout soon | not a duration
          submit x --key é | The key must be printable ASCII
          submit gr\uFFFDn | not text in this locale's character set
          show abc | 'abc' is not a
          tune 1 | Say what to change
          jobs --limit 0 | from 1 to 1000
          jobs --url localhost:8080 | must look like http://
          jobs --url ^ | must look like http://
          target check .. | There is no target
          target | list, check
          """)
  void aMistakeIsRefusedBeforeAnyRequest(String command, String message) {
    CommandRun plain = run(command.split(" ")).expect(2);
    assertThat(plain.err()).startsWith("alterflow: ").contains(message);
    assertThat(plain.out()).isEmpty();

    assertThat(run((command + " --json").split(" ")).expect(2).out()).startsWith("{\"error\":{");
    assertThat(node.bodies()).isEmpty();
  }

  @Test
  void helpAndCompletionKnowEveryCommand() {
    String help = run("--help").expect(0).out();
    String completion = run("completion").expect(0).out();
    String commands =
        "submit plan jobs show watch tune pause resume cancel cut-over revert purge target server check";

    for (String command : commands.split(" ", -1)) {
      assertThat(help).contains("\n  " + command + " ");
      assertThat(completion).contains("_picocli_alterflow_" + command.replace("-", ""));
      assertThat(run(command, "-h").expect(0).out()).contains("Examples:\n  alterflow " + command);
    }
    assertThat(completion).contains("\"rolling_back\"");
    assertThat(run().expect(2).err()).isEqualTo(help);
  }

  @Test
  void theManualNamesEveryFlagAndNoOther() throws IOException {
    Pattern flag = Pattern.compile("--[a-z][a-z-]+");
    Set<String> known =
        flag.matcher(run("completion").out()).results().map(MatchResult::group).collect(toSet());
    Set<String> documented =
        flag.matcher(
                Files.readString(Path.of("../docs/cli.md"))
                    .replaceAll("mysqldump \\S+|--no-[a-z-]+", ""))
            .results()
            .map(MatchResult::group)
            .collect(toSet());

    assertThat(Sets.symmetricDifference(known, documented)).isEmpty();
  }

  private CommandRun run(String... args) {
    return CommandRun.of(node.environment(), args);
  }

  private Submission submitted() {
    List<String> bodies = node.bodies();
    return Json.read(bodies.get(bodies.size() - 1), Submission.class);
  }
}
