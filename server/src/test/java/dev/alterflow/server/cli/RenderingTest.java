package dev.alterflow.server.cli;

import static dev.alterflow.api.JobState.CANCELLED;
import static dev.alterflow.api.JobState.DONE;
import static dev.alterflow.api.JobState.FAILED;
import static dev.alterflow.api.JobState.QUEUED;
import static dev.alterflow.api.JobState.RUNNING;
import static dev.alterflow.server.cli.SampleJob.START;
import static dev.alterflow.server.cli.SampleJob.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.Json;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Plan;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import dev.alterflow.server.diff.DefinitionDiff;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class RenderingTest {
  private static final String HOSTILE =
      "a\033]0;title\007\r\nb" + Character.toString(0x9B) + Character.toString(0x202E);

  @Test
  void boardShowsProgressWaitsAndATally() {
    List<Job> jobs =
        List.of(
            job(1, DONE).build(),
            job(2, QUEUED).behind(3L).build(),
            job(3, RUNNING).copied(500_000).waiting("Connection 12 holds shop.orders").build());

    assertThat(Board.lines(jobs, new Screen(80, 24)))
        .containsExactly(
            "Job 3 running (copy, backfill): ALTER TABLE orders MODIFY id BIGINT",
            "    [######------] 50%, 1m10s left, 9,100 rows/s, 500,000 of ~1,000,000 rows",
            "    waiting: Connection 12 holds shop.orders",
            "Job 2 queued behind job 3: ALTER TABLE orders MODIFY id BIGINT",
            "[####--------] 3 jobs: 1 queued, 1 running, 1 done");
  }

  @Test
  void boardFitsEveryScreen() {
    List<Job> jobs =
        LongStream.rangeClosed(1, 700)
            .mapToObj(
                id ->
                    job(id, id % 9 == 0 ? RUNNING : QUEUED)
                        .sql("注文🙂".repeat(60))
                        .copied(id)
                        .waiting(HOSTILE + " holds it".repeat(30))
                        .build())
            .toList();
    for (int columns : List.of(1, 4, 21, 80, 133)) {
      for (int rows : List.of(2, 3, 24, 60)) {
        assertThat(Board.lines(jobs, new Screen(columns, rows)))
            .hasSize(rows - 1)
            .allMatch(line -> Text.width(line) < columns && Text.printable(line).equals(line));
      }
    }
  }

  @Test
  void logTellsEachThingOnceAndProgressNowAndThen() {
    JobLog log = new JobLog(true);
    Job next = job(6, QUEUED).behind(5L).build();
    Job copying = job(5, RUNNING).copied(10_000).warning("A row differed").build();

    assertThat(log.newLines(List.of(job(5, QUEUED).behind(2L).build(), next), START))
        .containsExactly("Job 5 queued: waiting for job 2; ALTER TABLE orders MODIFY id BIGINT");
    assertThat(log.newLines(List.of(copying, next), START))
        .containsExactly(
            "Job 5 running (copy, backfill): 1%, 1m10s left, 9,100 rows/s, 10,000 of ~1,000,000 rows",
            "Job 5 warning: A row differed [REPAIRED]");
    assertThat(log.newLines(List.of(copying, next), START.plusSeconds(5))).isEmpty();
    assertThat(log.newLines(List.of(copying, next), START.plusSeconds(15))).hasSize(1);
    assertThat(log.newLines(List.of(job(5, DONE).build(), next), START.plusSeconds(16)))
        .containsExactly("Job 5 done in 1m15s (copy): ALTER TABLE orders MODIFY id BIGINT");
    assertThat(log.newLines(List.of(job(5, DONE).build(), next), START.plusSeconds(99))).isEmpty();
  }

  @Test
  void logTellsOfAConflictWithinAScriptThatIsNotInOrder() {
    List<Job> jobs =
        List.of(
            job(5, QUEUED).notInOrder().build(), job(6, QUEUED).notInOrder().behind(5L).build());

    assertThat(new JobLog(true).newLines(jobs, START))
        .containsExactly("Job 6 queued: waiting for job 5; ALTER TABLE orders MODIFY id BIGINT");
  }

  @Test
  void skippedJobsDoNotBuryTheFailure() {
    List<Job> jobs = new ArrayList<>();
    jobs.add(job(1, FAILED).error(ErrorCode.DUPLICATE_ROWS, "Two rows hold 7").build());
    for (long id = 2; id < 1000; id++) {
      jobs.add(job(id, CANCELLED).error(ErrorCode.DEPENDENCY_FAILED, "Job 1 failed").build());
    }

    assertThat(new JobLog(false).newLines(jobs, START))
        .contains("Job 1 error: Two rows hold 7 [DUPLICATE_ROWS]")
        .hasSizeLessThan(24);
  }

  @Test
  void usersTextCannotSteerTheTerminal() {
    assertThat(printed(out -> out.line(HOSTILE)))
        .isEqualTo("a\\x1b]0;title\\x07\\x0d\\nb\\x9b\\u202e\n");

    String json = printed(out -> out.json(HOSTILE + "é🙂")).strip();
    assertThat(Text.printable(json)).isEqualTo(json).contains("é🙂");
    assertThat(Json.read(json, String.class)).isEqualTo(HOSTILE + "é🙂");
  }

  @Test
  void aStatementIsShownWithoutTheCommentsBeforeIt() {
    assertThat(JobText.statement("-- why\r\n# how\n/* a\n* b */ /*!50001 DROP\tVIEW v */"))
        .isEqualTo("/*!50001 DROP VIEW v */");
    assertThat(JobText.statement("-- Revert job 7")).isEqualTo("-- Revert job 7");
  }

  @Test
  void diffShowsChangesAmongTheirNeighbours() {
    String columns = IntStream.rangeClosed(1, 8).mapToObj(n -> "c" + n + ",\n").collect(joining());
    String before = "TABLE t (\n" + columns + "KEY a\n)";
    String after = "TABLE t (\n" + columns + "KEY a,\nKEY b\n)";

    assertThat(DefinitionDiff.lines(before, after))
        .containsExactly("  TABLE t (", "    ...", "  c7,", "  c8,", "  KEY a,", "+ KEY b", "  )");
    assertThat(DefinitionDiff.lines("a INT", "a TEXT")).containsExactly("- a INT", "+ a TEXT");
    assertThat(DefinitionDiff.lines("a", null)).containsExactly("- a");
    assertThat(DefinitionDiff.lines(before, before)).isEmpty();
  }

  @Test
  void planNamesItsCostsAndWarnings() {
    List<Warning> warnings = List.of(new Warning("DATA_LOSS", "Drops a"));
    Plan plan =
        new Plan(
            "ALTER t",
            "copy",
            "It rebuilds",
            1200,
            3 << 20,
            "a",
            "b",
            true,
            List.of(new NamedObject("shop", "customer")),
            List.of(4L),
            warnings,
            null);

    assertThat(printed(out -> PlanCommand.print(out, 1, plan, false)))
        .isEqualTo(
            """
            1. ALTER t
               Method      copy: It rebuilds
               Rows        about 1,200
               Extra disk  about 3.0 MiB
               Also locks  shop.customer
               Revertible  yes
               Waits for   job 4
               Warning     Drops a [DATA_LOSS]
               - a
               + b

            """);
  }

  @Test
  void checksEndWithTheSqlThatMendsThem() {
    List<TargetCheck> checks =
        List.of(
            new TargetCheck("log_bin", true, "It is on", null),
            new TargetCheck("events", true, "Optional: no EVENT", "GRANT EVENT ON *.* TO a;"),
            new TargetCheck("grants", false, "DROP is missing", "GRANT DROP ON *.* TO a"));

    assertThat(printed(out -> TargetText.printChecks(out, checks)))
        .isEqualTo(
            """
            ok     log_bin  It is on
            ok     events   Optional: no EVENT
            FAILS  grants   DROP is missing

            To fix this, run on the target as an administrator:
              GRANT DROP ON *.* TO a;

            Only if you need what is optional:
              GRANT EVENT ON *.* TO a;
            """);
  }

  @Test
  void durationsAreReadAndWrittenAsPeopleDo() {
    assertThat(Stream.of("90", "90s", "1m30s").map(Quantities::parseDuration))
        .containsOnly(Optional.of(Duration.ofSeconds(90)));
    assertThat(Stream.of("", "-1", "1h30", "5ms", "1.5h", "99999999999999999999s"))
        .allMatch(text -> Quantities.parseDuration(text).isEmpty());
    assertThat(LongStream.of(-5, 450, 7000, 59_900, 3_725_000, 90_000_000).boxed())
        .map(millis -> Quantities.duration(Duration.ofMillis(millis)))
        .containsExactly("0.0s", "0.4s", "7s", "59s", "1h02m", "1d1h");
  }

  private static String printed(Consumer<Output> print) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    print.accept(new Output(bytes));
    return bytes.toString(UTF_8);
  }
}
