package dev.alterflow.server.config;

import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.api.WebhookEvent;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A receiver of events.
 *
 * @param url where they are posted
 * @param secret the key that signs them; without one they are not signed
 * @param events the states that are announced; by default ready, paused, failed and done
 */
record WebhookConfiguration(
    @Nullable Secret url, @Nullable Secret secret, @Nullable List<String> events) {
  /** Each one has a worker of its own on every node. */
  private static final int MAX_WEBHOOKS = 20;

  private static final int MAX_PORT = 65_535;
  private static final Set<String> DEFAULT_EVENTS = Set.of("ready", "paused", "failed", "done");

  static List<Webhook> settings(Key key, List<WebhookConfiguration> configured) {
    if (configured.size() > MAX_WEBHOOKS) {
      throw key.refusal("may list up to " + MAX_WEBHOOKS + " webhooks");
    }
    List<Webhook> webhooks = new ArrayList<>();
    for (int index = 0; index < configured.size(); index++) {
      Key item = key.item(index);
      Webhook webhook = item.required(configured.get(index)).settings(item);
      if (webhooks.stream().anyMatch(earlier -> earlier.url().equals(webhook.url()))) {
        throw item.child("url")
            .refusal("is the same as an earlier webhook's. List all its events in one entry");
      }
      webhooks.add(webhook);
    }
    return List.copyOf(webhooks);
  }

  private Webhook settings(Key key) {
    if (secret != null && secret.text().isBlank()) {
      throw key.child("secret")
          .refusal("is empty. Set it, or leave it out to send unsigned requests");
    }
    if (events != null
        && (events.isEmpty()
            || events.stream()
                .anyMatch(event -> event == null || !WebhookEvent.STATES.contains(event)))) {
      throw key.child("events")
          .refusal(
              "must list some of " + String.join(", ", WebhookEvent.STATES) + ", or be left out");
    }
    return new Webhook(
        key.path(),
        address(key.child("url")),
        secret == null ? null : secret.text(),
        events == null ? DEFAULT_EVENTS : Set.copyOf(events));
  }

  /** No refusal quotes the URL, as it is a secret. */
  private URI address(Key key) {
    String expected = "must be an http or https URL, such as https://hooks.example.com/alterflow";
    URI address;
    try {
      address = new URI(key.required(url).text());
    } catch (URISyntaxException e) {
      throw key.refusal(expected);
    }
    boolean http =
        "http".equalsIgnoreCase(address.getScheme())
            || "https".equalsIgnoreCase(address.getScheme());
    if (!http || address.getHost() == null || address.getPort() > MAX_PORT) {
      throw key.refusal(expected);
    }
    if (address.getRawUserInfo() != null) {
      throw key.refusal(
          "must not hold a user or a password. Let the receiver check the signature, or a token in the path");
    }
    return address;
  }
}
