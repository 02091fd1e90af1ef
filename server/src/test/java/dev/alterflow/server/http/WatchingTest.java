package dev.alterflow.server.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Metrics, health, the log, the feed of changes and the requests that wait. */
class WatchingTest {
  private static final ApiNode NODE = ApiNode.shared();
  private static final Calls API = NODE.admin();

  private final String database = NODE.mysql.newDatabase();

  @AfterEach
  void resumeTheTarget() {
    API.post("/v1/targets/main/resume", "").json();
  }

  @Test
  void metricsFollowAJob() {
    String queued = "alterflow_queued_jobs{queue=\"general\",target=\"main\"}";
    String waits = "alterflow_queued_duration_seconds_count{target=\"main\"}";
    double waitsBefore = metric(waits);
    API.post("/v1/targets/main/pause", "").json();
    JsonNode job = API.submit(script("CREATE TABLE t (id INT)")).get(0);

    assertThat(metric(queued)).isPositive();
    API.post("/v1/targets/main/resume", "").json();
    API.await(job);

    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(metric(queued)).isZero();
              assertThat(metric(waits)).isGreaterThan(waitsBefore);
              assertThat(API.get("/metrics").text())
                  .containsPattern("(?m)^temporal_workflow_completed_total\\{.*ddl-general")
                  .contains("jvm_memory_heap_used");
            });
    assertThat(metric("alterflow_job_table_duration_seconds_sum{operation=\"add\"}")).isPositive();
    assertThat(API.get("/metrics").text())
        .containsPattern("alterflow_step_duration_seconds_count.* [1-9]");
  }

  @Test
  void healthCoversEveryServer() {
    JsonNode health = NODE.adminPort().get("/healthcheck").json();

    for (String name : List.of("metadata", "temporal", "target-main", "target-other")) {
      assertThat(health.path(name).path("healthy").asBoolean()).as(name).isTrue();
    }
  }

  @Test
  void logCarriesTheJobAndNoForgedLine() {
    JsonNode job = API.await(API.submit(script("DROP TABLE `a\nforged\033[2J`")).get(0));

    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> NODE.process.log().contains(" job=" + job.path("id") + " "));
    assertThat(NODE.process.log()).doesNotContain("\033", "\nforged", "GET /v1", "jOOQ");
  }

  @Test
  void feedSkipsNoVersionWhileJobsEndAtOnce() {
    long version = API.get("/v1/targets/other").json().path("schemaVersion").asLong();
    String sql =
        IntStream.range(0, 40)
            .mapToObj(n -> "CREATE TABLE t" + n + " (id INT)")
            .collect(joining(";"));
    Set<Long> awaited = new HashSet<>();
    API.submit(new Submission("other", database, sql, JobOptions.builder().inOrder(false).build()))
        .forEach(job -> awaited.add(job.path("id").asLong()));

    Instant deadline = Instant.now().plus(Duration.ofMinutes(3));
    while (!awaited.isEmpty()) {
      assertThat(Instant.now()).as("still awaiting %s", awaited).isBefore(deadline);
      for (JsonNode change :
          API.get("/v1/targets/other/changes?wait=60&after=" + version).json().path("changes")) {
        assertThat(change.path("version").asLong()).isEqualTo(++version);
        if (awaited.remove(change.path("jobId").asLong())) {
          assertThat(change.path("after").asText()).startsWith("CREATE TABLE `t");
        }
      }
    }
  }

  /** The node has 32 request threads, and as many for requests that wait. */
  @Test
  void waitingClientsStarveNobody() {
    API.post("/v1/targets/main/pause", "").json();
    String path = "/v1/jobs/" + API.submit(script("CREATE TABLE t (id INT)")).get(0).path("id");
    List<CompletableFuture<Reply>> waiting =
        Stream.generate(() -> API.startGet(path + "?wait=600")).limit(100).toList();
    await().atMost(Duration.ofMinutes(1)).until(() -> metric("alterflow_waiting_requests") >= 100);

    assertThat(API.get(path + "?wait=1").json().path("state").asText()).isEqualTo("queued");
    API.post(path + "/cancel", "").json();

    assertThat(waiting.stream().map(reply -> reply.join().json().path("state").asText()))
        .containsOnly("cancelled");
  }

  private static double metric(String series) {
    Matcher line =
        Pattern.compile("(?m)^" + Pattern.quote(series) + " (.*)")
            .matcher(API.get("/metrics").text());
    assertThat(line.find()).as(series).isTrue();
    return Double.parseDouble(line.group(1));
  }

  private Submission script(String sql) {
    return new Submission("main", database, sql, null);
  }
}
