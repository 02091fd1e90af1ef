package dev.alterflow.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one node, and turns each reply into a value or an exception. */
final class Transport {
  /** Long enough for two lost SYN packets. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private static final ObjectMapper MAPPER =
      Json.newMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final URI node;
  private final @Nullable String token;
  private final HttpClient http;

  Transport(URI node, @Nullable String token, HttpClient http) {
    boolean web = "http".equals(node.getScheme()) || "https".equals(node.getScheme());
    if (!web
        || node.getHost() == null
        || node.getPort() > 65_535
        || node.getRawUserInfo() != null
        || node.getRawQuery() != null
        || node.getRawFragment() != null) {
      // The URL is left out of the message: a mistaken one may hold a secret.
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "The node's URL must look like http://HOST:PORT or https://HOST/PATH,"
              + " with no user name, password or query");
    }
    this.node = URI.create(node.toString().replaceAll("/+$", ""));
    this.token = token == null ? null : headerValue("The token", token);
    this.http = http;
  }

  static HttpClient.Builder newHttpClient() {
    // The default tries an upgrade to HTTP/2, which some proxies answer by dropping the body.
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(CONNECT_TIMEOUT);
  }

  /** Checks here because the JDK's own refusal quotes the value, which may be a secret. */
  static String headerValue(String what, String value) {
    if (value.isBlank() || !value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, what + " must be printable ASCII on one line, and not empty");
    }
    return value;
  }

  HttpRequest.Builder request(String method, String path, @Nullable Object body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(node + path)).header("Accept", "application/json");
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (!method.equals("GET")) {
      request.header("Content-Type", "application/json");
    }
    return request.method(
        method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(json(body)));
  }

  /** Reads a reply that is one object, known by a field that it must have. */
  <T> T object(HttpRequest.Builder request, Duration limit, Class<T> type, String field) {
    return value(tree(text(request, limit)), type, field);
  }

  /** Reads a reply that holds a list of such objects under the name {@code envelope}. */
  <T> List<T> list(
      HttpRequest.Builder request, Duration limit, String envelope, Class<T> type, String field) {
    JsonNode elements = tree(text(request, limit)).path(envelope);
    if (!elements.isArray()) {
      throw foreignReply();
    }
    List<T> values = new ArrayList<>();
    elements.forEach(element -> values.add(value(element, type, field)));
    return List.copyOf(values);
  }

  String text(HttpRequest.Builder request, Duration limit) {
    HttpResponse<String> reply = send(request.build(), limit);
    if (reply.statusCode() / 100 == 2) {
      return reply.body();
    }
    JsonNode error = tree(reply.body()).path("error");
    if (error.path("code").isTextual() && error.path("message").isTextual()) {
      JsonNode errno = error.path("mysqlErrno");
      throw new AlterflowException(
          new Problem(
              error.path("code").asText(),
              withoutToken(error.path("message").asText()),
              errno.isInt() ? errno.intValue() : null),
          null);
    }
    if (reply.statusCode() == ErrorCode.TOO_LARGE.httpStatus()) {
      throw new AlterflowException(
          ErrorCode.TOO_LARGE, "The request is too large for " + node + " or a proxy before it");
    }
    throw new NodeUnreachableException(
        node, "something else, such as a proxy, answered with HTTP " + reply.statusCode(), null);
  }

  /** Waits on the future because a request's own timeout ends once the headers have come. */
  private HttpResponse<String> send(HttpRequest request, Duration limit) {
    Future<HttpResponse<String>> reply = http.sendAsync(request, BodyHandlers.ofString(UTF_8));
    try {
      return reply.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new NodeUnreachableException(node, reason(e), e.getCause());
    } catch (TimeoutException e) {
      throw new NodeUnreachableException(node, "no answer in " + limit.toSeconds() + " s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NodeUnreachableException(node, "interrupted while waiting for the answer", e);
    } finally {
      reply.cancel(true);
    }
  }

  private String reason(ExecutionException failure) {
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    if (cause instanceof HttpConnectTimeoutException) {
      return "the connection timed out";
    }
    if (cause instanceof ConnectException) {
      Throwable inner = cause.getCause() instanceof ConnectException e ? e : cause;
      return inner.getCause() instanceof UnresolvedAddressException
          ? "the host name is unknown"
          : "nothing accepts connections there";
    }
    return withoutToken(requireNonNullElse(cause.getMessage(), cause.toString()));
  }

  private <T> T value(JsonNode tree, Class<T> type, String field) {
    if (!tree.hasNonNull(field)) {
      throw foreignReply();
    }
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw foreignReply();
    }
  }

  /** Keeps neither the body nor the parser's error: an echoing server would put the token there. */
  private NodeUnreachableException foreignReply() {
    return new NodeUnreachableException(node, "the reply is not one of Alterflow's", null);
  }

  /** A very short token is left alone, as hiding it would mangle ordinary words. */
  private String withoutToken(String message) {
    return token == null || token.length() < 8 ? message : message.replace(token, "***");
  }

  private static JsonNode tree(String body) {
    try {
      return MAPPER.readTree(body);
    } catch (JsonProcessingException e) {
      return MAPPER.missingNode();
    }
  }

  private static byte[] json(Object body) {
    try {
      return MAPPER.writeValueAsBytes(body);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
