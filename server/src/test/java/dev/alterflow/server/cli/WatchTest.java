package dev.alterflow.server.cli;

import static dev.alterflow.api.JobState.DONE;
import static dev.alterflow.api.JobState.READY;
import static dev.alterflow.api.JobState.RUNNING;
import static dev.alterflow.server.cli.SampleJob.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Watching through replies that a real node gives only by chance. */
@Tag("unit")
class WatchTest {
  private final ScriptedNode node = new ScriptedNode();

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void ridesOutAProxysErrorsAndAnAbsentMetadataServer() {
    node.then(200, job(1, RUNNING).build())
        .then(502, "Bad Gateway")
        .then(503, refusal(ErrorCode.UNAVAILABLE))
        .then(200, job(1, DONE).build());

    assertThat(run("watch", "1").expect(0).out())
        .containsOnlyOnce("Still trying.")
        .containsSubsequence("The node answers again.", "Job 1 done");
  }

  @Test
  void aTimeoutDuringAnOutageDoesNotClaimThatTheJobIsGoing() {
    node.then(200, job(1, RUNNING).build()).then(502, "Bad Gateway");

    assertThat(run("watch", "1", "--timeout", "3s").expect(3).err()).contains("HTTP 502");
  }

  @Test
  void aRevokedTokenEndsTheWatch() {
    node.then(200, job(1, RUNNING).build()).then(401, refusal(ErrorCode.UNAUTHENTICATED));

    assertThat(run("watch", "1").expect(2).err()).contains("ALTERFLOW_TOKEN");
  }

  @Test
  void aLostReplyToASubmissionIsNotReportedAsARefusal() {
    node.then(504, "Gateway Timeout");

    assertThat(run("submit", "DROP TABLE t").expect(3).err()).contains("may have been accepted");
  }

  @Test
  void untilDoneWaitsThroughReady() {
    Job ready = job(1, READY).build();
    node.then(200, ready).then(200, ready).then(200, job(1, DONE).build());

    assertThat(run("watch", "1").expect(0).out()).contains("alterflow cut-over 1");
    CommandRun json = run("watch", "1", "--until-done", "--json").expect(0);
    assertThat(Json.read(json.out(), Job.class).state()).isEqualTo(DONE);
    assertThat(json.err()).contains("Job 1 done");
  }

  @Test
  void keepsWatchingAJobThatWaitsForItsWindow() {
    Job waiting = job(1, READY).waitingForWindow("Its window opens on Monday").build();
    node.then(200, waiting).then(200, waiting).then(200, job(1, DONE).build());

    assertThat(run("watch", "1").expect(0).out())
        .containsSubsequence("opens on Monday", "Job 1 done");
  }

  @Test
  void aHeldDropNamesEveryTableThatItsCutOverRemoves() {
    node.then(200, job(1, READY).drops("a", "b").build());

    assertThat(run("watch", "1").expect(0).out())
        .contains("To drop shop.a, shop.b: alterflow cut-over 1");
  }

  @Test
  void aScriptThatCannotBePlannedIsStillSubmitted() {
    node.then(503, refusal(ErrorCode.UNAVAILABLE))
        .then(202, Map.of("jobs", List.of(job(1, DONE).build())));

    assertThat(run("submit", "DROP TABLE t").expect(0).out())
        .containsSubsequence("Accepted as job 1", "could not be planned", "Job 1 done");
  }

  @Test
  void onATerminalTheBoardIsErasedAndTheEndingStays() {
    node.then(200, job(1, RUNNING).copied(500_000).build()).then(200, job(1, DONE).build());

    String out =
        CommandRun.of(node.environment(), new byte[0], Optional.of(Screen.CLASSIC), "watch", "1")
            .expect(0)
            .out();

    assertThat(out)
        .contains("[######------] 50%")
        .endsWith(
            "\033[2A\r\033[JJob 1 done in 1m15s (copy): ALTER TABLE orders MODIFY id BIGINT\n");
  }

  private CommandRun run(String... args) {
    return CommandRun.of(node.environment(), args);
  }

  private static Map<String, Problem> refusal(ErrorCode code) {
    return Map.of("error", Problem.of(code, "No"));
  }
}
