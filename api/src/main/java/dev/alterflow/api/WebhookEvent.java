package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of a webhook's request. It has either a job or a rollout. SQL and the messages of errors
 * are left out, as they can hold the values of rows.
 *
 * @param id the same in every repeat of this event
 * @param event the state that the job or rollout has entered, one of {@link #STATES}
 * @param text one sentence for chat services to show
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WebhookEvent(
    String id,
    String event,
    Instant at,
    String text,
    @Nullable JobFacts job,
    @Nullable RolloutFacts rollout) {
  /** The states that a webhook can ask for. */
  public static final List<String> STATES =
      List.of("ready", "paused", "failed", "done", "cancelled");

  /**
   * The job of an event.
   *
   * @param objects the first ten objects that it changes
   * @param errorCode one of {@link ErrorCode}
   * @param waitCode one of {@link WaitCode}
   */
  public record JobFacts(
      long id,
      String submissionId,
      String target,
      String type,
      List<NamedObject> objects,
      @Nullable String errorCode,
      @Nullable String waitCode) {}

  /** The rollout of an event, with the number of its members in each state. */
  public record RolloutFacts(long id, Map<String, Integer> members) {}
}
