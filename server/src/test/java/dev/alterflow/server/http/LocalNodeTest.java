package dev.alterflow.server.http;

import static dev.alterflow.api.ErrorCode.FORBIDDEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Submission;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One node without tokens, from its start to its stop. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LocalNodeTest {
  private static ApiNode node;
  private static Calls api;

  @BeforeAll
  static void start() {
    node = ApiNode.startWithoutTokens();
    api = node.anonymous();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  @Order(1)
  void startsQuietlyWithItsMetricsAtZero() {
    assertThat(node.process.log()).hasLineCount(1);
    assertThat(api.get("/metrics").text().lines())
        .contains(
            "alterflow_running_jobs{queue=\"general\",target=\"main\"} 0.0",
            "alterflow_queued_jobs{queue=\"reorg\",target=\"main\"} 0.0",
            "alterflow_job_table_duration_seconds_count{operation=\"add\"} 0",
            "alterflow_queued_duration_seconds_count{target=\"main\"} 0",
            "alterflow_step_duration_seconds_count{step=\"build-indexes\"} 0",
            "alterflow_throttled_duration_seconds_sum{target=\"main\"} 0.0",
            "alterflow_table_lock_duration_seconds_count{target=\"main\"} 0");
  }

  @Test
  @Order(2)
  void servesLocalCallersWhoNeedNotNameTheOnlyTarget() {
    JsonNode job =
        api.with("Origin", "http://127.0.0.1:" + api.port())
            .with("Sec-Fetch-Site", "same-origin")
            .run(new Submission(null, null, "CREATE DATABASE shop", null));

    assertThat(job.path("submittedBy").asText()).isEqualTo("local");
    assertThat(job.path("target").asText()).isEqualTo("main");
    for (String host : List.of("localhost:9", "[::1]", "127.0.0.1")) {
      assertThat(api.raw("GET /v1/me", List.of("Host: " + host), "").status()).isEqualTo(200);
    }
  }

  @Test
  @Order(3)
  void refusesWhatAnotherSitesPageCanSend() {
    Map.of(api, "/v1/targets/main/pause", node.adminPort(), "/tasks/gc")
        .forEach(
            (port, path) -> {
              port.with("Origin", "https://site.example").post(path, "").refusal(FORBIDDEN);
              port.with("Origin", "http://127.0.0.1:9").post(path, "").refusal(FORBIDDEN);
              port.with("Origin", "null").post(path, "").refusal(FORBIDDEN);
              port.with("Sec-Fetch-Site", "cross-site").get("/metrics").refusal(FORBIDDEN);
              port.raw("GET /metrics", List.of("Host: 127.0.0.1.example"), "").refusal(FORBIDDEN);
            });
    api.with("Content-Type", null).post("/v1/jobs", "{}").refusal(415, ErrorCode.INVALID_REQUEST);

    assertThat(api.get("/v1/targets/main").json().path("paused").asBoolean()).isFalse();
    Calls link = api.with("Sec-Fetch-Site", "cross-site").with("Sec-Fetch-Mode", "navigate");
    assertThat(link.get("/").status()).isEqualTo(200);
    link.get("/v1/jobs").refusal(FORBIDDEN);
  }

  @Test
  @Order(4)
  void reportsThatTheMetadataServerIsAway() {
    node.mysql.kill();

    assertThat(api.get("/metrics").text())
        .contains("alterflow_running_jobs{queue=\"general\",target=\"main\"} NaN");
    api.get("/v1/jobs").refusal(ErrorCode.UNAVAILABLE);
    Reply health = node.adminPort().get("/healthcheck");
    assertThat(health.status()).isEqualTo(500);
    assertThat(health.text()).contains("\"metadata\":{\"healthy\":false").doesNotContain("ss: #w");

    node.mysql.restart();
    await().atMost(Duration.ofMinutes(1)).until(() -> api.get("/v1/jobs").status() == 200);
  }

  @Test
  @Order(5)
  void stopDoesNotWaitForClientsThatWait() {
    CompletableFuture<Reply> waiting = api.startGet("/v1/targets/main/changes?after=99&wait=60");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api.get("/metrics").text().contains("alterflow_waiting_requests 1"));

    assertThat(node.process.terminate()).isEqualTo(143);

    assertThat(waiting.join().refusal(ErrorCode.UNAVAILABLE)).contains("stopping");
    assertThat(node.process.log()).contains("Stopping").doesNotContain("A request failed");
  }
}
