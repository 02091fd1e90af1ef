package dev.alterflow.server.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TemporalServerTest {
  @Test
  void keepsANamespaceOverAKill() {
    try (TemporalServer server = TemporalServer.start()) {
      String namespace = server.newNamespace();
      server.command(namespace, "workflow", "start", "--type=Probe", "--task-queue=nobody");
      server.restart();
      assertThat(server.command(namespace, "operator", "namespace", "describe"))
          .contains(namespace);
    }
  }
}
