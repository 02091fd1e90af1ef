package dev.alterflow.server.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.sun.net.httpserver.HttpExchange;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.jobs.webhook.Deliveries;
import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.WebhookEvent;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.Receiver;
import dev.alterflow.server.testing.Stack;
import java.security.GeneralSecurityException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.slf4j.LoggerFactory;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebhooksTest {
  private final Receiver good = new Receiver();
  private final Receiver faulty = new Receiver();
  private final Webhook faultyHook = faulty.webhook("faulty", "done");
  private final Stack stack =
      Stack.builder()
          .workers(2, 1)
          .webhooks(faultyHook, good.webhook("good", "ready", "paused", "failed", "done"))
          .build();
  private final String database = stack.mysql().newDatabase();
  private int tables;

  @AfterEach
  void mend() {
    faulty.replyWith(Receiver.ACCEPT);
  }

  @AfterAll
  void stop() {
    good.close();
    faulty.close();
    stack.close();
  }

  @Test
  void announcesEachStateOnceAndSignsIt() throws GeneralSecurityException {
    Checks.run(stack, database, "CREATE TABLE `<!here> @all a.com` (id INT PRIMARY KEY)");
    Job job = stack.submit(database, "DROP TABLE `<!here> @all a.com`", Options.MANUAL);
    Checks.awaitState(stack, job, JobState.READY);
    stack.act(job, JobAction.PAUSE);
    stack.act(job, JobAction.RESUME);
    Checks.awaitState(stack, job, JobState.READY);
    stack.finish(stack.act(job, JobAction.CUT_OVER));

    List<Receiver.Request> requests = good.await(4, of(job));
    assertThat(requests)
        .extracting(request -> request.event().event())
        .containsExactly("ready", "paused", "ready", "done");
    assertThat(requests).extracting(request -> request.event().id()).doesNotHaveDuplicates();
    assertThat(faulty.await(1, of(job)))
        .extracting(request -> request.event().event())
        .containsOnly("done");
    Receiver.Request done = requests.get(3);
    assertThat(done.event().text())
        .isEqualTo(
            "Alterflow job %d is done: drop table `??here? ?all a?com` in `%s` on target `main`.",
            job.id(), database);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(Receiver.SECRET.getBytes(UTF_8), "HmacSHA256"));
    String signed = done.headers().getFirst("Alterflow-Timestamp") + "." + done.body();
    assertThat(done.headers().getFirst("Alterflow-Signature"))
        .isEqualTo("sha256=" + HexFormat.of().formatHex(mac.doFinal(signed.getBytes(UTF_8))));
  }

  @Test
  void rolloutSpeaksForItsMembers() {
    Rollouts rollouts = stack.node().rollouts();
    Tenants tenants = new Tenants("hooked").on(stack.mysql(), 3);
    LocalTime later = LocalTime.now(ZoneOffset.UTC).plusHours(5).truncatedTo(ChronoUnit.MINUTES);
    JobOptions closed =
        JobOptions.builder().window(later + "-" + later.plusHours(1) + " UTC").build();
    long id =
        rollouts
            .start(
                tenants.request(Tenants.COUNT).withOptions(closed),
                Set.of(Stack.TARGET),
                null,
                Stack.ACTOR)
            .id();
    Tenants.reach(rollouts, id, RolloutState.READY);

    rollouts.act(id, RolloutAction.CUT_OVER, Stack.ACTOR);

    WebhookEvent done =
        good.await(1, event -> event.rollout() != null && event.event().equals("done"))
            .get(0)
            .event();
    assertThat(done.rollout()).isEqualTo(new WebhookEvent.RolloutFacts(id, Map.of("done", 3)));
    assertThat(good.requests(event -> event.rollout() != null))
        .extracting(request -> request.event().text())
        .containsExactly(
            "Alterflow rollout " + id + " is ready. Members: 1 ready, 2 waiting.",
            "Alterflow rollout " + id + " is done. Members: 3 done.");
    assertThat(good.requests(event -> event.text().contains("hooked"))).isEmpty();
  }

  @Test
  void failureCarriesItsCodeAndNoRowValue() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE login (name VARCHAR(20) PRIMARY KEY)",
        "INSERT INTO login VALUES ('s3cret')");
    Job job = stack.submit(database, "INSERT INTO login VALUES ('s3cret')");
    Problem error = Checks.awaitState(stack, job, JobState.FAILED).error();

    Receiver.Request failed = good.await(1, of(job)).get(0);
    assertThat(error.message()).contains("s3cret");
    assertThat(failed.event().job().errorCode()).isEqualTo(error.code());
    assertThat(failed.body()).doesNotContain("s3cret");
  }

  @Test
  void silentReceiverHoldsUpNeitherJobsNorAnotherReceiver() {
    List<HttpExchange> unanswered = new CopyOnWriteArrayList<>();
    faulty.replyWith(unanswered::add);
    Job first = createTable();
    faulty.await(1, of(first));

    // There are more of these than the node has workers.
    for (Job job : List.of(createTable(), createTable(), createTable())) {
      assertThat(good.await(1, of(job)).get(0).event().event()).isEqualTo("done");
    }

    faulty.replyWith(Receiver.ACCEPT);
    unanswered.forEach(HttpExchange::close);
    assertThat(faulty.await(2, of(first)))
        .extracting(Receiver.Request::body)
        .containsOnly(good.await(1, of(first)).get(0).body());
  }

  @Test
  void redirectIsNotFollowedAndTriesAreBounded() {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger(Deliveries.class);
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    try (Receiver elsewhere = new Receiver()) {
      faulty.replyWith(
          exchange -> {
            exchange.getResponseHeaders().add("Location", elsewhere.url().toString());
            exchange.sendResponseHeaders(307, -1);
            exchange.close();
          });
      String id = faulty.await(2, of(createTable())).get(0).event().id();
      Checks.eventually(
          "the last try",
          () -> {
            Checks.run(
                stack,
                stack.metadataSchema(),
                "UPDATE ddl_delivery SET failures = 35, due_at = created_at WHERE " + rowOf(id));
            return !isStored(id);
          });

      assertThat(elsewhere.requests(event -> true)).isEmpty();
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }
    assertThat(log.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .anyMatch(
            line -> line.contains("to faulty (try 36 of 36, so it is dropped): it answered 307"))
        .noneMatch(line -> line.contains("s3cret"));
  }

  @Test
  void endlessReplyCountsAsAccepted() {
    faulty.replyWith(
        exchange -> {
          exchange.sendResponseHeaders(200, Long.MAX_VALUE);
          exchange.getResponseBody().write(new byte[100]);
          exchange.getResponseBody().flush();
        });
    String id = faulty.await(1, of(createTable())).get(0).event().id();

    Checks.eventually("the end of the delivery", () -> !isStored(id));
    assertThat(faulty.requests(event -> event.id().equals(id))).hasSize(1);
  }

  @Test
  void eventOutlastsItsNodeAndTemporalsDataUntilItIsPruned() {
    Receiver dead = new Receiver();
    try (Receiver late = new Receiver();
        Stack own =
            Stack.builder()
                .webhooks(dead.webhook("dead", "done"), late.webhook("late", "done"))
                .build()) {
      dead.close();
      late.replyWith(HttpExchange::close);
      Job job = own.finish(own.submit(null, "CREATE DATABASE shop"));
      String id = late.await(1, of(job)).get(0).event().id();
      own.node().close();
      String deadRow = "receiver = '" + dead.webhook("dead").receiver() + "'";
      assertThat(
              Checks.value(
                  own,
                  own.metadataSchema(),
                  "SELECT GROUP_CONCAT(receiver, event_json) FROM ddl_delivery"))
          .contains(dead.webhook("dead").receiver())
          .doesNotContain("s3cret");
      Checks.run(
          own,
          own.metadataSchema(),
          "UPDATE ddl_delivery SET created_at = created_at - INTERVAL 8 DAY WHERE " + deadRow);

      late.replyWith(Receiver.ACCEPT);
      int refused = late.requests(of(job)).size();
      NodeSettings before = own.settings();
      NodeSettings.Temporal emptied =
          new NodeSettings.Temporal(
              own.temporal().address(), own.temporal().newNamespace(), null, null, null, null);
      own.startNode(
          new NodeSettings(emptied, before.metadata(), before.targets(), 1, 0, before.webhooks()));

      assertThat(late.await(refused + 1, of(job)))
          .extracting(request -> request.event().id())
          .containsOnly(id);
      Checks.eventually(
          "an empty table",
          () ->
              Checks.value(own, own.metadataSchema(), "SELECT COUNT(*) FROM ddl_delivery")
                  .equals("0"));
    }
  }

  private Job createTable() {
    return stack.finish(
        stack.submit(database, "CREATE TABLE t" + tables++ + " (id INT PRIMARY KEY)"));
  }

  private boolean isStored(String eventId) {
    return !Checks.value(
            stack,
            stack.metadataSchema(),
            "SELECT COUNT(*) FROM ddl_delivery WHERE " + rowOf(eventId))
        .equals("0");
  }

  private String rowOf(String eventId) {
    return "receiver = '" + faultyHook.receiver() + "' AND event_json LIKE '%" + eventId + "%'";
  }

  private static Predicate<WebhookEvent> of(Job job) {
    return event -> event.job() != null && event.job().id() == job.id();
  }
}
