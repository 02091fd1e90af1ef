package dev.alterflow.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** The node has a heap of 512 MB. */
class LargeBodiesTest {
  private static final int LIMIT = 16 << 20;
  private static final ApiNode NODE = ApiNode.shared();
  private static final Calls API = NODE.admin();

  @Test
  void refusesAScriptOverTheLimitHoweverItArrives() throws IOException {
    byte[] body = request("x".repeat(LIMIT + 1)).getBytes(UTF_8);
    byte[] wide = request("é".repeat(LIMIT / 2 + 1)).getBytes(UTF_8);
    Calls gzipped = API.with("Content-Encoding", "gzip");

    List.of(
            API.start("POST", "/v1/jobs", BodyPublishers.ofByteArray(body)),
            API.start("POST", "/v1/plans", BodyPublishers.ofByteArray(wide)),
            API.start(
                "POST",
                "/v1/jobs",
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))),
            gzipped.start(
                "POST", "/v1/jobs", BodyPublishers.ofByteArray(gzip("{\"sql\": \"", 'x'))),
            gzipped.start("POST", "/v1/jobs", BodyPublishers.ofByteArray(gzip("{", ' '))))
        .forEach(reply -> reply.join().refusal(ErrorCode.TOO_LARGE));
  }

  @Test
  void refusesARetryOverTheLimit() {
    String failing = "{\"target\": \"main\", \"sql\": \"DROP DATABASE never_made\"}";
    long id = API.post("/v1/jobs", failing).json().at("/jobs/0/id").asLong();
    API.get("/v1/jobs/" + id + "?wait=60").json();

    API.post("/v1/jobs/" + id + "/retry", "{\"sql\": \"" + "é".repeat(LIMIT / 2 + 1) + "\"}")
        .refusal(ErrorCode.TOO_LARGE);
  }

  @Test
  void clientThatSendsAllBeforeReadingGetsItsRefusal() {
    List<String> signedIn = List.of("Host: localhost", "Authorization: Bearer " + ApiNode.ADMIN);

    API.raw("POST /v1/jobs", signedIn, request("x".repeat(2 * LIMIT))).refusal(ErrorCode.TOO_LARGE);
    API.raw("POST /v1/jobs", List.of("Host: localhost"), request("x".repeat(LIMIT)))
        .refusal(ErrorCode.UNAUTHENTICATED);
  }

  @Test
  void refusesABodyOfCountlessValues() {
    String body = "{\"unknown\": [" + "[],".repeat(5_000_000) + "[]]}";

    API.post("/v1/jobs", body).refusal(ErrorCode.INVALID_REQUEST);
  }

  @Test
  void manyScriptsAtTheLimitDoNotExhaustTheHeap() {
    // The euro sign makes Java keep the whole script in two bytes a character.
    String end = " € */ CALL p()";
    String sql = "/*" + "x".repeat(LIMIT - 2 - end.getBytes(UTF_8).length) + end;
    byte[] body = request(sql).getBytes(UTF_8);

    List<CompletableFuture<Reply>> replies =
        Stream.generate(
                () ->
                    API.start(
                        "POST",
                        "/v1/jobs",
                        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
            .limit(8)
            .toList();

    assertThat(API.get("/v1/targets").status()).isEqualTo(200);
    // On a slow machine the last ones may be told to come back.
    assertThat(replies.stream().map(reply -> reply.join().text()))
        .anyMatch(text -> text.contains("NOT_DDL"))
        .allMatch(text -> text.contains("NOT_DDL") || text.contains("busy with other large"));
    assertThat(NODE.process.log()).doesNotContain("OutOfMemoryError");
  }

  private static String request(String sql) {
    return "{\"target\": \"main\", \"database\": \"none\", \"sql\": \"" + sql + "\"}";
  }

  /** A small body that inflates to 112 MiB. */
  private static byte[] gzip(String start, char filler) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    byte[] block = String.valueOf(filler).repeat(LIMIT).getBytes(UTF_8);
    try (GZIPOutputStream stream = new GZIPOutputStream(packed)) {
      stream.write(start.getBytes(UTF_8));
      for (int count = 0; count < 7; count++) {
        stream.write(block);
      }
    }
    return packed.toByteArray();
  }
}
