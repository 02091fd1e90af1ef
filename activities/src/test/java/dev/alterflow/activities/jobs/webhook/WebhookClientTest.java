package dev.alterflow.activities.jobs.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class WebhookClientTest {
  @Test
  void givesUpOnAReceiverThatNeverAnswers() throws IOException, InterruptedException {
    try (ServerSocket silent =
        new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      URI url = URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/");
      WebhookClient client =
          new WebhookClient(new Webhook("silent", url, null, Set.of()), Duration.ofMillis(200));

      assertThat(client.post("{}")).contains("it did not answer in time");
    }
  }
}
