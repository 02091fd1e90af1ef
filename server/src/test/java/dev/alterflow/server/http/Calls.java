package dev.alterflow.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Submission;
import dev.alterflow.api.WireName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plain HTTP to a port on loopback, with nothing between the test and the wire. */
record Calls(int port, Map<String, String> headers) {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Calls to(int port) {
    return new Calls(port, Map.of("Content-Type", "application/json"));
  }

  Calls as(String token) {
    return with("Authorization", "Bearer " + token);
  }

  /** A null value removes the header. */
  Calls with(String header, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(headers);
    changed.compute(header, (name, old) -> value);
    return new Calls(port, changed);
  }

  Reply get(String path) {
    return send("GET", path, "");
  }

  /** A String goes as it is, and anything else as JSON. */
  Reply post(String path, Object body) {
    return send("POST", path, body instanceof String text ? text : Json.write(body));
  }

  Reply send(String method, String path, String body) {
    return start(method, path, BodyPublishers.ofString(body)).join();
  }

  CompletableFuture<Reply> startGet(String path) {
    return start("GET", path, BodyPublishers.noBody());
  }

  CompletableFuture<Reply> start(String method, String path, BodyPublisher body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(TIMEOUT)
            .method(method, body);
    headers.forEach(request::header);
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString())
        .thenApply(reply -> new Reply(reply.statusCode(), reply.headers(), reply.body()));
  }

  /** Sends what Java's client would not, and writes the whole body before it reads the reply. */
  Reply raw(String requestLine, List<String> headerLines, String body) {
    String head =
        "%s HTTP/1.1\r\n%s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
            .formatted(requestLine, String.join("\r\n", headerLines), body.length());
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) TIMEOUT.toMillis());
      socket.getOutputStream().write(head.getBytes(UTF_8));
      // A network often delivers the body later than the headers.
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(body.isEmpty() ? 0 : 100));
      socket.getOutputStream().write(body.getBytes(UTF_8));
      List<String> parts =
          Splitter.on("\r\n\r\n")
              .limit(2)
              .splitToList(new String(socket.getInputStream().readAllBytes(), UTF_8));
      Map<String, List<String>> found = new HashMap<>();
      Pattern.compile("(?m)^([\\w-]+): (.*)")
          .matcher(parts.get(0))
          .results()
          .forEach(line -> found.put(line.group(1), List.of(line.group(2))));
      return new Reply(
          Integer.parseInt(parts.get(0).substring(9, 12)),
          HttpHeaders.of(found, (name, value) -> true),
          parts.get(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the jobs that the script became. */
  List<JsonNode> submit(Submission submission) {
    Reply reply = post("/v1/jobs", submission);
    assertThat(reply.status()).as(reply.text()).isEqualTo(202);
    return reply.json().path("jobs").valueStream().toList();
  }

  /** Returns the job once it is final, ready or paused, or after two minutes. */
  JsonNode await(JsonNode job) {
    String path = "/v1/jobs/" + job.path("id") + "?wait=60";
    JsonNode found = get(path).json();
    return WireName.parse(JobState.class, found.path("state").asText()).isSettled()
        ? found
        : get(path).json();
  }

  /** Runs a script that must succeed, and returns its last job. */
  JsonNode run(Submission submission) {
    List<JsonNode> jobs = submit(submission).stream().map(this::await).toList();
    assertThat(jobs)
        .allSatisfy(job -> assertThat(job.path("state").asText()).as("%s", job).isEqualTo("done"));
    return Iterables.getLast(jobs);
  }
}
