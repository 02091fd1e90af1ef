package dev.alterflow.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.api.Json;
import dev.alterflow.api.WebhookEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** A webhook's receiver on loopback, which keeps every request. */
public final class Receiver implements AutoCloseable {
  public static final String SECRET = "s3cret-key";
  public static final HttpHandler ACCEPT =
      exchange -> {
        exchange.sendResponseHeaders(204, -1);
        exchange.close();
      };

  /** One request that has arrived. */
  public record Request(Headers headers, String body) {
    public WebhookEvent event() {
      return Json.read(body, WebhookEvent.class);
    }
  }

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile HttpHandler reply = ACCEPT;

  public Receiver() {
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          HttpHandler handler = reply;
          requests.add(
              new Request(
                  exchange.getRequestHeaders(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          handler.handle(exchange);
        });
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/s3cret-path");
  }

  public Webhook webhook(String label, String... states) {
    return new Webhook(label, url(), SECRET, Set.of(states));
  }

  public void replyWith(HttpHandler handler) {
    reply = handler;
  }

  public List<Request> requests(Predicate<WebhookEvent> wanted) {
    return requests.stream().filter(request -> wanted.test(request.event())).toList();
  }

  /** Returns the requests for such events, once there are at least that many. */
  public List<Request> await(int count, Predicate<WebhookEvent> wanted) {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .atMost(Stack.TIMEOUT)
        .until(() -> requests(wanted), found -> found.size() >= count);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
