package dev.alterflow.server.http;

import static dev.alterflow.api.ErrorCode.INVALID_REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Snapshot;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
  private static final ApiNode NODE = ApiNode.shared();
  private static final Calls API = NODE.admin();
  private static final String CREATE = "CREATE TABLE t (id INT)";

  private final String database = NODE.mysql.newDatabase();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {                                                | broken at line 1, column 2
          ''                                               | needs a JSON body
          null                                             | needs a JSON body
          []                                               | must be an object
          {}                                               | no 'sql'
          {"sql": 1}                                       | '''sql'' must be text'
          {"sql": "a"}                                     | no 'target'. Name one of: main, other
          {"sql": "a", "sql": "b"}                         | Duplicate field 'sql'
          {"sql": "a"} {}                                  | more text after
          {"sql": "a", "databse": "b"}                     | databse' is unknown
          {"sql": "\\ud800", "target": "main"}             | surrogate
          {"sql": "a", "options": {"stratgy": "copy"}}     | options.stratgy' is unknown
          {"sql": "a", "options": {"strategy": "fast"}}    | must be one of auto, copy, native
          {"sql": "a", "options": {"strategy": 1}}         | options.strategy
          {"sql": "a", "options": {"threads": -1}}         | threads must be from 1 to 32
          {"sql": "a", "options": {"threads": 1.5}}        | options.threads' must be a whole number
          {"sql": "a", "options": {"threads": "2"}}        | options.threads' must be a whole number
          {"sql": "a", "options": {"threads": 4294967297}} | options.threads' is out of range
          {"sql": "a", "options": {"inOrder": 0}}          | options.inOrder' must be true or false
          """)
  void refusesBrokenJsonByField(String body, String message) {
    assertThat(API.post("/v1/jobs", body).refusal(INVALID_REQUEST)).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE TABLE t (id INT); ALTER TABEL t ADD x INT  | SYNTAX_ERROR
          CREATE TABLE t (id INT); CALL p()                 | NOT_DDL
          GRANT ALL ON *.* TO someone                       | NOT_DDL
          DROP TABLE mysql.user                             | PROTECTED_OBJECT
          DROP DATABASE alterflow                           | PROTECTED_OBJECT
          RENAME TABLE alterflow.ddl_job TO stolen          | PROTECTED_OBJECT
          """)
  void refusesAScriptWhole(String sql, ErrorCode code) {
    JsonNode newest = API.get("/v1/jobs?limit=1").json().at("/jobs/0/id");

    API.post("/v1/jobs", script(sql)).refusal(code);
    API.post("/v1/plans", script(sql)).refusal(code);

    assertThat(API.get("/v1/jobs?limit=1").json().at("/jobs/0/id")).isEqualTo(newest);
  }

  @Test
  void refusesAScriptWithNoPlaceOrNoBottom() {
    String nested = "(".repeat(50_000) + "1" + ")".repeat(50_000);

    API.post("/v1/jobs", new Submission("main", null, CREATE, null)).refusal(INVALID_REQUEST);
    API.post("/v1/jobs", new Submission("nowhere", database, CREATE, null))
        .refusal(ErrorCode.UNKNOWN_TARGET);
    API.post("/v1/jobs", script("CREATE TABLE t (n INT DEFAULT " + nested + ")"))
        .refusal(ErrorCode.TOO_LARGE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET    | /v1/jobs/999999                   | 404 | JOB_NOT_FOUND
          POST   | /v1/jobs/999999/cancel            | 404 | JOB_NOT_FOUND
          GET    | /v1/jobs/x                        | 400 | INVALID_REQUEST
          GET    | /v1/jobs/99999999999999999999     | 400 | INVALID_REQUEST
          GET    | /v1/jobs/1?wait=-1                | 400 | INVALID_REQUEST
          GET    | /v1/jobs?limit=0                  | 400 | INVALID_REQUEST
          GET    | /v1/jobs?limit=4294967297         | 400 | INVALID_REQUEST
          GET    | /v1/jobs?state=finished           | 400 | INVALID_REQUEST
          GET    | /v1/jobs?before=yesterday         | 400 | INVALID_REQUEST
          GET    | /v1/jobs?since=yesterday          | 400 | INVALID_REQUEST
          GET    | /v1/jobs?until=9999-12-31         | 400 | INVALID_REQUEST
          GET    | /v1/jobs?target=nowhere           | 404 | UNKNOWN_TARGET
          GET    | /v1/targets/main/changes?after=x  | 400 | INVALID_REQUEST
          PUT    | /v1/targets/main/mode             | 400 | INVALID_REQUEST
          GET    | /v2/jobs                          | 404 | NOT_FOUND
          GET    | /assets/none.js                   | 404 | NOT_FOUND
          GET    | /assets/%2e%2e/db/migration/x.js  | 400 | INVALID_REQUEST
          DELETE | /v1/jobs/1                        | 405 | INVALID_REQUEST
          TRACE  | /v1/jobs                          | 405 | INVALID_REQUEST
          """)
  void refusesBadRoutesInTheSameForm(String method, String path, int status, ErrorCode code) {
    assertThat(API.send(method, path, "").refusal(status, code)).isNotBlank();
  }

  @Test
  void refusesBadHttpInTheSameForm() {
    Submission valid = script(CREATE);

    API.with("Content-Type", "text/plain").post("/v1/jobs", valid).refusal(415, INVALID_REQUEST);
    API.with("Content-Type", ";/").post("/v1/jobs", valid).refusal(INVALID_REQUEST);
    API.with("Content-Encoding", "gzip").post("/v1/jobs", valid).refusal(INVALID_REQUEST);
    API.with("Accept", "text/html").get("/v1/jobs").refusal(406, INVALID_REQUEST);
    API.with("Cookie", "x".repeat(20_000)).get("/v1/jobs").refusal(431, ErrorCode.TOO_LARGE);
    API.raw("GET /v1/%zz", List.of("Host: localhost"), "").refusal(INVALID_REQUEST);
    assertThat(NODE.process.log()).doesNotContain("A request failed");
  }

  @Test
  void takesAByteOrderMarkAndAnUnstatedType() {
    String body = "\ufeff" + Json.write(script(CREATE));

    for (String type : Arrays.asList(null, "application/x-www-form-urlencoded")) {
      assertThat(API.with("Content-Type", type).post("/v1/plans", body).json().path("plans"))
          .hasSize(1);
    }
  }

  @Test
  void takesABodyThatComesAfterItsHeaders() {
    List<String> headers = List.of("Host: localhost", "Authorization: Bearer " + ApiNode.ADMIN);

    assertThat(API.raw("POST /v1/plans", headers, Json.write(script(CREATE))).status())
        .isEqualTo(200);
  }

  @Test
  void idempotencyKeyStandsForOneBody() {
    Calls keyed = API.with("Idempotency-Key", "k".repeat(255));

    JsonNode first = keyed.run(script(CREATE));

    assertThat(keyed.run(script(CREATE)).path("id")).isEqualTo(first.path("id"));
    keyed.post("/v1/jobs", script("DROP TABLE t")).refusal(ErrorCode.KEY_REUSED);
    API.with("Idempotency-Key", "k".repeat(256))
        .post("/v1/jobs", script(CREATE))
        .refusal(INVALID_REQUEST);
  }

  @Test
  void statementThatMySqlRefusesFailsItsJobAndStopsItsScript() {
    API.run(script(CREATE));

    List<JsonNode> jobs = API.submit(script("ALTER TABLE t DROP nothing; DROP TABLE t"));

    JsonNode failed = API.await(jobs.get(0));
    assertThat(failed.at("/error/mysqlErrno").asInt()).isEqualTo(1091);
    assertThat(failed.get("schemaVersion").isNull()).isTrue();
    assertThat(API.await(jobs.get(1)).path("state").asText()).isEqualTo("cancelled");
    Snapshot left = Snapshot.of(NODE.mysql, database);
    assertThat(left.rows()).containsOnlyKeys("t");
    assertThat(left.workingTables()).isEmpty();
  }

  private Submission script(String sql) {
    return new Submission("main", database, sql, null);
  }
}
