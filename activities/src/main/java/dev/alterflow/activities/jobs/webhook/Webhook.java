package dev.alterflow.activities.jobs.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.alterflow.activities.jobs.store.Subscription;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A configured receiver of events.
 *
 * @param label its place in the configuration, such as {@code webhooks[0]}, by which logs name it
 * @param url a secret, as whoever knows a chat service's URL can post there
 * @param secret the key that signs each request
 * @param states the states of jobs and rollouts that it is told of
 */
public record Webhook(String label, URI url, @Nullable String secret, Set<String> states) {
  /** Stands for the URL in the metadata and in Temporal, and is the same on every node. */
  public String receiver() {
    return Hashing.sha256().hashString(url.toString(), UTF_8).toString().substring(0, 16);
  }

  public Subscription subscription() {
    return new Subscription(receiver(), states);
  }

  @Override
  public String toString() {
    return label;
  }
}
