package dev.alterflow.activities.jobs.webhook;

import dev.alterflow.activities.jobs.store.DeliveryTable;
import dev.alterflow.activities.jobs.store.DeliveryTable.Delivery;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.api.Json;
import dev.alterflow.api.WebhookEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the stored events of one webhook. Each event counts its own tries in the metadata, so one
 * that the receiver refuses holds up no other, and the count outlasts Temporal's data.
 */
public final class Deliveries {
  private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

  /** With delays that double from a second up to an hour, these span about a day. */
  private static final int MAX_TRIES = 36;

  private static final Duration MAX_DELAY = Duration.ofHours(1);

  /**
   * Ends the events of a webhook that was removed, or whose queue grew faster than it was tried.
   */
  private static final Duration MAX_AGE = Duration.ofDays(7);

  private static final int MAX_PRUNED = 50_000;

  private final MetadataStore store;
  private final Webhook webhook;
  private final WebhookClient client;

  public Deliveries(MetadataStore store, Webhook webhook) {
    this.store = store;
    this.webhook = webhook;
    client = new WebhookClient(webhook, REQUEST_TIMEOUT);
  }

  /** Deletes the events that are too old to send, whichever webhook they were for. */
  public static void prune(MetadataStore store) {
    int pruned =
        store.read(
            "update",
            session ->
                DeliveryTable.removeOlder(session, Instant.now().minus(MAX_AGE), MAX_PRUNED));
    if (pruned > 0) {
      LOG.warn(
          "Dropped {} webhook events that were not delivered in {} days", pruned, MAX_AGE.toDays());
    }
  }

  public String receiver() {
    return webhook.receiver();
  }

  public boolean anyDue() {
    return nextDue().isPresent();
  }

  /** Tries the next event that is due, and returns false if there is none. */
  public boolean sendNext() throws InterruptedException {
    Delivery delivery = nextDue().orElse(null);
    if (delivery == null) {
      return false;
    }
    Optional<String> failure = client.post(delivery.eventJson());
    int tries = delivery.failures() + 1;
    boolean again = failure.isPresent() && tries < MAX_TRIES;
    if (failure.isPresent()) {
      LOG.warn(
          "Cannot send event {} to {} (try {} of {}{}): {}",
          Json.read(delivery.eventJson(), WebhookEvent.class).id(),
          webhook,
          tries,
          MAX_TRIES,
          again ? "" : ", so it is dropped",
          failure.get());
    }
    if (again) {
      Duration delay =
          Duration.ofSeconds(Math.min(1L << delivery.failures(), MAX_DELAY.toSeconds()));
      store.write(
          "update",
          session -> DeliveryTable.postpone(session, delivery, Instant.now().plus(delay)));
    } else {
      store.write("update", session -> DeliveryTable.remove(session, delivery));
    }
    return true;
  }

  private Optional<Delivery> nextDue() {
    return store.read("get", session -> DeliveryTable.nextDue(session, receiver()));
  }
}
