package dev.alterflow.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class AlterflowClientTest {
  private static final String TOKEN = "s3cret-t0ken";
  private static final String JOB = "{\"id\":7,\"state\":\"rolling_back\",\"newField\":[1]}";
  private static final String TARGET = "{\"name\":\"main\",\"mode\":\"queue\"}";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile HttpHandler handler;
  private HttpServer server;
  private URI address;
  private AlterflowClient client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
          requests.add((request + " " + body).strip());
          handler.handle(exchange);
        });
    server.start();
    address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    client = new AlterflowClient(address, TOKEN);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void callsEachRouteOfAJob() {
    answer(200, JOB);
    assertThat(client.job(7).state()).isEqualTo(JobState.ROLLING_BACK);
    client.await(7, Duration.ofHours(1));
    client.act(7, JobAction.CUT_OVER);
    client.tune(7, new JobPatch(2, null, null, CutOverMode.MANUAL));
    client.revert(7, JobOptions.builder().threads(1).build());
    client.purge(7);
    answer(200, "{\"events\":[],\"rates\":[]}");
    client.events(7);
    client.detail(7);

    assertThat(requests)
        .containsExactly(
            "GET /v1/jobs/7",
            "GET /v1/jobs/7?wait=60",
            "POST /v1/jobs/7/cut-over",
            "PATCH /v1/jobs/7 {\"threads\":2,\"cutOver\":\"manual\"}",
            "POST /v1/jobs/7/revert {\"options\":{\"threads\":1}}",
            "POST /v1/jobs/7/purge",
            "GET /v1/jobs/7/events",
            "GET /v1/jobs/7/detail");
  }

  @Test
  void callsEachRouteOfATarget() {
    answer(200, TARGET);
    assertThat(client.target("eu west?").mode()).isEqualTo(SchedulingMode.QUEUE);
    client.pauseTarget("main");
    client.resumeTarget("main");
    client.setMode("main", SchedulingMode.QUEUE);
    answer(200, "{\"targets\":[" + TARGET + "],\"checks\":[],\"changes\":[]}");
    assertThat(client.targets()).hasSize(1);
    client.checks("main");
    client.changes("main", 4, Duration.ofSeconds(5));

    assertThat(requests)
        .containsExactly(
            "GET /v1/targets/eu%20west%3F",
            "POST /v1/targets/main/pause",
            "POST /v1/targets/main/resume",
            "PUT /v1/targets/main/mode {\"mode\":\"queue\"}",
            "GET /v1/targets",
            "GET /v1/targets/main/checks",
            "GET /v1/targets/main/changes?after=4&wait=5");
  }

  @Test
  void encodesFiltersAndKeepsThePathOfAProxy() {
    answer(200, "{\"jobs\":[]}");
    new AlterflowClient(address.resolve("/ddl/"), null)
        .jobs(new JobFilter(null, "a&b=é", "x+y", JobState.ROLLING_BACK, null, 9L, 5));

    assertThat(requests)
        .containsExactly(
            "GET /ddl/v1/jobs?database=a%26b%3D%C3%A9&table=x%2By&state=rolling_back&before=9"
                + "&limit=5");
  }

  @Test
  void submitsWithTokenAndKey() {
    List<String> headers = new CopyOnWriteArrayList<>();
    handler =
        exchange -> {
          headers.add(exchange.getRequestHeaders().getFirst("Authorization"));
          headers.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
          send(exchange, 202, "{\"jobs\":[" + JOB + "]}");
        };

    assertThat(client.submit(new Submission(null, "shop", "DROP TABLE é", null), "v42"))
        .extracting(Job::id)
        .containsExactly(7L);
    assertThat(headers).containsExactly("Bearer " + TOKEN, "v42");
    assertThat(requests.get(0)).startsWith("POST /v1/jobs {").contains("DROP TABLE é");
  }

  @Test
  void aRefusalKeepsItsCodeEvenIfThatIsNew() {
    answer(409, "{\"error\":{\"code\":\"NEW_CODE\",\"message\":\"No\",\"mysqlErrno\":1146}}");

    AlterflowException refusal = failure();
    assertThat(refusal).isExactlyInstanceOf(AlterflowException.class);
    assertThat(refusal.problem()).isEqualTo(new Problem("NEW_CODE", "No", 1146));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{}",
        "<html>Sign in</html>",
        "{\"id\":7,\"state\":",
        "{\"id\":7,\"state\":\"sleepy\"}",
        "{\"jobs\":[null]}",
        JOB + JOB
      })
  void aReplyThatIsNotOursIsNoRefusal(String body) {
    answer(200, body);

    assertThat(failure())
        .isInstanceOf(NodeUnreachableException.class)
        .hasMessageEndingWith("the reply is not one of Alterflow's");
    assertThatThrownBy(() -> client.jobs(JobFilter.ALL))
        .isInstanceOf(NodeUnreachableException.class);
  }

  @Test
  void aProxysErrorPageMeansUnreachableUnlessItIsAboutSize() {
    answer(502, "<h1>Bad Gateway</h1>");
    assertThat(failure()).isInstanceOf(NodeUnreachableException.class).hasMessageContaining("502");

    answer(413, "<h1>Too Large</h1>");
    assertThat(failure().problem().code()).isEqualTo("TOO_LARGE");
  }

  @Test
  void aRedirectIsNotFollowedWithTheToken() {
    handler =
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          send(exchange, 302, "");
        };

    assertThat(failure()).hasMessageContaining("HTTP 302");
    assertThat(requests).hasSize(1);
  }

  @Test
  void aReplyThatBreaksOffAndAClosedPortAreUnreachable() {
    handler =
        exchange -> {
          exchange.sendResponseHeaders(200, 1000);
          throw new IOException("The node died");
        };
    assertThat(failure()).isInstanceOf(NodeUnreachableException.class);

    server.stop(0);
    assertThat(failure())
        .hasMessage("Cannot reach Alterflow at " + address + ": nothing accepts connections there");
  }

  @Test
  void aReplyThatStallsAfterItsHeadersTimesOut() {
    handler = exchange -> exchange.sendResponseHeaders(200, 1000);
    Transport transport = new Transport(address, null, Transport.newHttpClient().build());

    assertThatThrownBy(
            () -> transport.text(transport.request("GET", "/", null), Duration.ofSeconds(1)))
        .isInstanceOf(NodeUnreachableException.class)
        .hasMessageEndingWith("no answer in 1 s");
  }

  @Test
  void noMessageShowsASecret() {
    answer(401, "{\"error\":{\"code\":\"UNAUTHENTICATED\",\"message\":\"Bad " + TOKEN + "\"}}");
    assertThat(failure()).hasMessage("Bad ***");

    assertThatThrownBy(() -> new AlterflowClient(address, TOKEN + "\nX: y"))
        .hasMessage("The token must be printable ASCII on one line, and not empty")
        .hasNoCause();
    assertThatThrownBy(() -> new AlterflowClient(URI.create("http://me:pw1@127.0.0.1"), null))
        .hasMessageContaining("no user name")
        .hasMessageNotContaining("pw1");
  }

  private AlterflowException failure() {
    return catchThrowableOfType(AlterflowException.class, () -> client.job(7));
  }

  private void answer(int status, String body) {
    handler = exchange -> send(exchange, status, body);
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
