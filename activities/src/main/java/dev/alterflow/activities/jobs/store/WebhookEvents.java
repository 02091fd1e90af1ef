package dev.alterflow.activities.jobs.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.WebhookEvent;
import dev.alterflow.api.WireName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Stores an event for each webhook that wants it. Call it in the transaction that changes the
 * state, so that no crash can keep the change and lose its event.
 */
public final class WebhookEvents {
  private static final int MAX_OBJECTS = 10;

  /** Chat services make mentions of "@here" and "&lt;!channel&gt;", and a link of "example.com". */
  private static final Pattern MARKUP = Pattern.compile("[^\\p{L}\\p{N}_$ -]");

  private WebhookEvents() {}

  /** Announces that a rollout has entered the state, with its count of members in each state. */
  public static void rolloutEntered(
      MetadataSession session, long id, WireName state, Map<? extends WireName, Integer> members) {
    List<String> receivers = session.receiversOf(state);
    if (receivers.isEmpty()) {
      return;
    }
    Map<String, Integer> counts = new TreeMap<>();
    members.forEach((memberState, count) -> counts.put(memberState.wireName(), count));
    counts.values().removeIf(count -> count == 0);
    String text =
        "Alterflow rollout "
            + id
            + " "
            + phrase(state)
            + ". Members: "
            + counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "))
            + ".";
    DeliveryTable.add(
        session,
        receivers,
        new WebhookEvent(
            UUID.randomUUID().toString(),
            state.wireName(),
            now(),
            text,
            null,
            new WebhookEvent.RolloutFacts(id, counts)));
  }

  static void jobEntered(MetadataSession session, OpenJob job) {
    JobState state = job.state();
    JobRequest request = job.request();
    List<String> receivers = session.receiversOf(state);
    // A rollout speaks for its members, whose jobs would flood a channel with thousands of events.
    if (receivers.isEmpty() || request.context().member() != null) {
      return;
    }
    Problem error = state == JobState.DONE ? null : job.error();
    WaitingFor waiting = state.isFinal() ? null : job.waiting().reason();
    WebhookEvent.JobFacts facts =
        new WebhookEvent.JobFacts(
            job.id(),
            request.submissionId(),
            request.target(),
            request.type(),
            request.objects().stream().limit(MAX_OBJECTS).toList(),
            error == null ? null : error.code(),
            waiting == null ? null : waiting.code());
    // Restored metadata ends its jobs again. The same id lets a receiver drop the repeat.
    UUID id =
        state.isFinal()
            ? UUID.nameUUIDFromBytes((request.mark() + state.wireName()).getBytes(UTF_8))
            : UUID.randomUUID();
    DeliveryTable.add(
        session,
        receivers,
        new WebhookEvent(id.toString(), state.wireName(), now(), text(facts, state), facts, null));
  }

  private static String text(WebhookEvent.JobFacts job, JobState state) {
    String object = job.objects().isEmpty() ? "" : " " + describe(job.objects().get(0));
    String reason = job.errorCode() != null ? job.errorCode() : job.waitCode();
    return "Alterflow job "
        + job.id()
        + " "
        + phrase(state)
        + (reason == null ? "" : " (" + reason + ")")
        + ": "
        + job.type().replace('_', ' ')
        + object
        + " on target `"
        + job.target()
        + "`.";
  }

  private static String phrase(WireName state) {
    return (state.wireName().equals("failed") ? "has " : "is ") + state.wireName();
  }

  private static String describe(NamedObject object) {
    String name = object.name();
    return (name == null ? "" : quote(name) + " in ") + quote(object.database());
  }

  private static String quote(String name) {
    return "`" + MARKUP.matcher(name).replaceAll("?") + "`";
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }
}
