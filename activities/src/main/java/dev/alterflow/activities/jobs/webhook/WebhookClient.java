package dev.alterflow.activities.jobs.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Posts signed requests to one webhook. */
final class WebhookClient {
  private final Webhook webhook;
  private final Duration timeout;
  private final HttpClient http =
      HttpClient.newBuilder()
          // Over plain HTTP the default would ask for an upgrade, which some receivers refuse.
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .build();

  /** The timeout covers all from connecting to the end of the reply's headers. */
  WebhookClient(Webhook webhook, Duration timeout) {
    this.webhook = webhook;
    this.timeout = timeout;
  }

  /** Returns what went wrong, if anything, in words that hold nothing of the URL or the reply. */
  Optional<String> post(String json) throws InterruptedException {
    try {
      HttpResponse<InputStream> reply =
          http.send(request(json), HttpResponse.BodyHandlers.ofInputStream());
      // The body is never read, so its size and speed cannot hold a worker.
      reply.body().close();
      int status = reply.statusCode();
      return switch (status / 100) {
        case 2 -> Optional.empty();
        case 3 ->
            Optional.of(
                "it answered "
                    + status
                    + ", and redirects are not followed. Configure the final URL");
        default -> Optional.of("it answered " + status);
      };
    } catch (HttpTimeoutException e) {
      return Optional.of("it did not answer in time");
    } catch (ConnectException e) {
      return Optional.of("it cannot be reached");
    } catch (SSLException e) {
      return Optional.of("TLS failed. Check that the node's trust store accepts its certificate");
    } catch (IOException | IllegalArgumentException e) {
      // The client throws the latter for a reply with a malformed header.
      return Optional.of("it closed the connection, or its answer was not HTTP");
    }
  }

  private HttpRequest request(String json) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(webhook.url())
            .timeout(timeout)
            .header("Content-Type", "application/json")
            .header("User-Agent", "Alterflow")
            .POST(HttpRequest.BodyPublishers.ofString(json, UTF_8));
    String secret = webhook.secret();
    if (secret != null) {
      String timestamp = Long.toString(Instant.now().getEpochSecond());
      request
          .header("Alterflow-Timestamp", timestamp)
          .header(
              "Alterflow-Signature",
              "sha256="
                  + Hashing.hmacSha256(secret.getBytes(UTF_8))
                      .hashString(timestamp + "." + json, UTF_8));
    }
    return request.build();
  }
}
