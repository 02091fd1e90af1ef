package dev.alterflow.server.http;

import static dev.alterflow.server.access.Role.ADMIN;
import static dev.alterflow.server.access.Role.OPERATOR;
import static dev.alterflow.server.access.Role.VIEWER;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Submission;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.testing.TemporalServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AccessTest {
  /** Written out, so that a route can neither appear nor change its role unnoticed. */
  private static final Map<String, Role> ROUTES =
      Map.ofEntries(
          entry("GET /metrics", VIEWER),
          entry("GET /openapi.json", VIEWER),
          entry("GET /v1/me", VIEWER),
          entry("GET /v1/jobs", VIEWER),
          entry("GET /v1/jobs/{id}", VIEWER),
          entry("GET /v1/jobs/{id}/detail", VIEWER),
          entry("GET /v1/jobs/{id}/events", VIEWER),
          entry("GET /v1/targets", VIEWER),
          entry("GET /v1/targets/{name}", VIEWER),
          entry("GET /v1/targets/{name}/changes", VIEWER),
          entry("GET /v1/targets/{name}/checks", VIEWER),
          entry("GET /v1/targets/{name}/leftovers", VIEWER),
          entry("GET /v1/rollouts", VIEWER),
          entry("GET /v1/rollouts/{id}", VIEWER),
          entry("POST /v1/rollouts", OPERATOR),
          entry("POST /v1/rollout-plans", OPERATOR),
          entry("POST /v1/rollouts/{id}/pause", OPERATOR),
          entry("POST /v1/rollouts/{id}/resume", OPERATOR),
          entry("POST /v1/rollouts/{id}/cancel", OPERATOR),
          entry("POST /v1/rollouts/{id}/retry", OPERATOR),
          entry("POST /v1/rollouts/{id}/cut-over", OPERATOR),
          entry("POST /v1/rollouts/{id}/revert", OPERATOR),
          entry("POST /v1/jobs", OPERATOR),
          entry("POST /v1/plans", OPERATOR),
          entry("PATCH /v1/jobs/{id}", OPERATOR),
          entry("POST /v1/jobs/{id}/pause", OPERATOR),
          entry("POST /v1/jobs/{id}/resume", OPERATOR),
          entry("POST /v1/jobs/{id}/cancel", OPERATOR),
          entry("POST /v1/jobs/{id}/cut-over", OPERATOR),
          entry("POST /v1/jobs/{id}/revert", OPERATOR),
          entry("POST /v1/jobs/{id}/retry", OPERATOR),
          entry("POST /v1/jobs/{id}/purge", ADMIN),
          entry("POST /v1/targets/{name}/pause", ADMIN),
          entry("POST /v1/targets/{name}/resume", ADMIN),
          entry("POST /v1/targets/{name}/accept", ADMIN),
          entry("POST /v1/targets/{name}/leftovers/drop", ADMIN),
          entry("PUT /v1/targets/{name}/mode", ADMIN));

  private static final ApiNode NODE = ApiNode.shared();
  private static final String DATABASE = NODE.mysql.newDatabase();
  private static final Map<String, JsonNode> JOBS = new HashMap<>();

  private static final Map<String, JsonNode> ROLLOUTS = new HashMap<>();

  @BeforeAll
  static void runAJobOnEachTarget() {
    for (String target : List.of("main", "other")) {
      JOBS.put(target, NODE.anonymous().as(ApiNode.token(OPERATOR)).run(creating(target, target)));
      ROLLOUTS.put(
          target,
          finish(
              NODE.admin()
                  .with("Idempotency-Key", "walk-" + target)
                  .post("/v1/rollouts", rollingOut(target))));
    }
  }

  @AfterEach
  void resumeTheTargets() {
    JOBS.keySet().forEach(name -> NODE.admin().post("/v1/targets/" + name + "/resume", "").json());
  }

  @Test
  void openApiListsExactlyTheKnownRoutes() {
    List<String> described = new ArrayList<>();
    NODE.admin()
        .get("/openapi.json")
        .json()
        .path("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, route) ->
                        described.add(method.toUpperCase(Locale.ROOT) + " " + path)));

    assertThat(described).containsExactlyInAnyOrderElementsOf(ROUTES.keySet());
  }

  @Test
  void everyRouteNeedsAKnownToken() {
    Calls nobody = NODE.anonymous();
    List<Calls> strangers =
        List.of(
            nobody,
            nobody.as("wrong"),
            nobody.as(ApiNode.ADMIN + "0"),
            nobody.with("Authorization", ApiNode.ADMIN));
    for (String route : ROUTES.keySet()) {
      for (Calls stranger : strangers) {
        Reply reply = call(stranger, route, "main");
        reply.refusal(ErrorCode.UNAUTHENTICATED);
        assertThat(reply.header("WWW-Authenticate")).startsWith("Bearer");
      }
    }
  }

  @Test
  void everyRouteHoldsItsRoleAndScope() {
    ROUTES.forEach(
        (route, needed) -> {
          boolean aboutOneTarget = route.contains("{") || route.startsWith("POST");
          for (Role role : Role.values()) {
            boolean enough = role.compareTo(needed) >= 0;
            String limited = ApiNode.tokenForOther(role);
            assertAllowed(ApiNode.token(role), route, "main", enough);
            assertAllowed(limited, route, "other", enough);
            assertAllowed(limited, route, "main", enough && !aboutOneTarget);
          }
        });
  }

  @Test
  void limitedTokenSeesNothingOfOtherTargets() {
    Calls limited = NODE.anonymous().as(ApiNode.tokenForOther(VIEWER));

    assertThat(limited.get("/v1/me").text())
        .isEqualTo("{\"name\":\"other-viewer\",\"role\":\"viewer\",\"targets\":[\"other\"]}");
    assertThat(limited.get("/v1/jobs").json().findValuesAsText("target")).containsOnly("other");
    assertThat(limited.get("/v1/targets").json().path("targets")).hasSize(1);
    String submission = JOBS.get("main").path("submissionId").asText();
    assertThat(limited.get("/v1/jobs?submissionId=" + submission).json().path("jobs")).isEmpty();
    limited.get("/v1/jobs?target=main").refusal(ErrorCode.FORBIDDEN);
    assertThat(limited.get("/v1/targets/none").refusal(ErrorCode.UNKNOWN_TARGET))
        .doesNotContain("main");
    assertThat(limited.get("/metrics").text())
        .contains("target=\"other\"")
        .doesNotContain("\"main\"", "target_main", "target-main");
  }

  @Test
  void wildcardAndListReachOnlyTheTokensTargets() {
    Calls limited = NODE.anonymous().as(ApiNode.tokenForOther(OPERATOR));
    assertThat(finish(limited.post("/v1/rollouts", rollingOut("*"))).findValuesAsText("target"))
        .containsExactly("other");
    assertThat(limited.get("/v1/rollouts").json().findValuesAsText("target")).containsOnly("other");
    limited.post("/v1/rollouts", rollingOut("ma*")).refusal(ErrorCode.UNKNOWN_TARGET);
    // Both names lead to one server, whose database must get the script once.
    assertThat(
            NODE.admin()
                .post("/v1/rollout-plans", rollingOut("*"))
                .json()
                .findValuesAsText("target"))
        .containsExactly("main");
  }

  @Test
  void keyRunsOnceInADatabaseThatTwoTargetsLeadTo() {
    Calls keyed = NODE.admin().with("Idempotency-Key", "twice");
    finish(keyed.post("/v1/rollouts", rollingOut("main")));

    JsonNode again = keyed.post("/v1/rollouts", rollingOut("other")).json();

    JsonNode paused = NODE.admin().get("/v1/rollouts/" + again.path("id") + "?wait=60").json();
    assertThat(paused.at("/members/0/error/code").asText()).isEqualTo("OUTCOME_UNKNOWN");
    NODE.admin().post("/v1/rollouts/" + again.path("id") + "/cancel", "").json();
  }

  @Test
  void dashboardNeedsNoTokenAndRunsOnlyItsOwnFiles() {
    Reply page = NODE.anonymous().get("/");

    assertThat(page.header("Content-Type")).startsWith("text/html");
    assertThat(page.header("Content-Security-Policy"))
        .startsWith("default-src 'self';")
        .doesNotContain("unsafe");
    assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
    assertThat(NODE.anonymous().get("/assets/app.js").header("Content-Type"))
        .startsWith("text/javascript");
  }

  @Test
  void jobNamesWhoSubmittedIt() {
    JsonNode job = JOBS.get("main");

    assertThat(job.path("submittedBy").asText()).isEqualTo("operator");
    assertThat(
            NODE.admin()
                .get("/v1/jobs/" + job.path("id") + "/events")
                .json()
                .at("/events/0/actor")
                .asText())
        .isEqualTo("operator");
  }

  @Test
  void secretsReachNoReplyLogOrWorkflowHistory() {
    NODE.anonymous().as("mistyped-0123456789abcdef").get("/v1/jobs");
    NODE.admin().run(creating("main", "copied"));
    JobOptions copy = JobOptions.builder().strategy(Strategy.COPY).build();
    JsonNode job =
        NODE.admin().run(new Submission("main", DATABASE, "ALTER TABLE copied ADD n INT", copy));
    String history =
        TemporalServer.shared()
            .command(
                NODE.namespace,
                "workflow",
                "show",
                "--detailed",
                "--workflow-id=" + job.path("workflowId").asText());
    StringBuilder shown = new StringBuilder(history).append(NODE.process.log());
    ROUTES.keySet().stream()
        .filter(route -> route.startsWith("GET"))
        .forEach(route -> shown.append(call(NODE.admin(), route, "main").text()));
    shown.append(NODE.adminPort().get("/healthcheck").text());
    shown.append(NODE.adminPort().get("/metrics").text());

    assertThat(history).contains("ActivityTaskScheduled");
    assertThat(shown).doesNotContain("0123456789abcdef", ApiNode.API_KEY, "ss: #w");
  }

  private static void assertAllowed(String token, String route, String target, boolean allowed) {
    Reply reply = call(NODE.anonymous().as(token), route, target);
    // The job has ended, so its state forbids most actions.
    assertThat(reply.status())
        .as("%s on %s with %s: %s", route, target, token, reply.text())
        .isIn(allowed ? List.of(200, 202, 409) : List.of(403));
  }

  private static Reply call(Calls calls, String route, String target) {
    String method = route.substring(0, route.indexOf(' '));
    String path =
        route
            .substring(method.length() + 1)
            .replace("{name}", target)
            .replace(
                "{id}",
                (route.contains("rollouts") ? ROLLOUTS : JOBS).get(target).path("id").asText());
    String body =
        switch (route) {
          case "POST /v1/jobs", "POST /v1/plans" -> Json.write(creating(target, target + "_walk"));
          case "POST /v1/rollouts", "POST /v1/rollout-plans" -> Json.write(rollingOut(target));
          case "PATCH /v1/jobs/{id}" -> "{\"threads\": 2}";
          case "PUT /v1/targets/{name}/mode" -> "{\"mode\": \"concurrent\"}";
          case "POST /v1/targets/{name}/leftovers/drop" -> "{\"objects\": []}";
          default -> "";
        };
    return calls.with("Idempotency-Key", "walk-" + target).send(method, path, body);
  }

  private static JsonNode finish(Reply started) {
    String path = "/v1/rollouts/" + started.json().path("id") + "?wait=60";
    NODE.admin().get(path);
    JsonNode rollout = NODE.admin().get(path).json();
    assertThat(rollout.path("state").asText()).as("%s", rollout).isEqualTo("done");
    return rollout;
  }

  private static RolloutRequest rollingOut(String target) {
    return RolloutRequest.of(
        List.of(target), List.of(DATABASE), "CREATE TABLE IF NOT EXISTS rolled (id INT)");
  }

  private static Submission creating(String target, String table) {
    return new Submission(
        target, DATABASE, "CREATE TABLE " + table + " (id INT PRIMARY KEY)", null);
  }
}
