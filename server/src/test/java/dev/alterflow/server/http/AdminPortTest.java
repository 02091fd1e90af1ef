package dev.alterflow.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.server.access.AdminRequests;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.access.Tokens;
import jakarta.servlet.DispatcherType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rules for an admin port beyond loopback, on a server that has no pages behind them. */
@Tag("unit")
class AdminPortTest {
  private static final int PASSED = 404;

  @Test
  void onlyProbesPassWithoutAnAdminTokenForAllTargets() throws Exception {
    Set<String> targets = Set.of("main", "other");
    Tokens tokens =
        new Tokens(
            Map.of(
                "all", new Caller("all", Role.ADMIN, null, targets),
                "some", new Caller("some", Role.ADMIN, Set.of("main"), targets),
                "operator", new Caller("operator", Role.OPERATOR, null, targets)),
            targets);
    int port = ServerProcess.freePort();
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    ServletContextHandler pages = new ServletContextHandler();
    pages.addFilter(
        new Gate(new AdminRequests(tokens, false)::require),
        "/*",
        EnumSet.of(DispatcherType.REQUEST));
    server.setHandler(pages);
    server.start();
    try {
      Calls calls = Calls.to(port);
      assertThat(calls.get("/healthcheck").status()).isEqualTo(PASSED);
      assertThat(calls.get("/ping").status()).isEqualTo(PASSED);
      for (String path : List.of("/tasks/gc", "/threads", "/metrics", "/ping/../threads")) {
        calls.get(path).refusal(ErrorCode.UNAUTHENTICATED);
        calls.as("operator").get(path).refusal(ErrorCode.FORBIDDEN);
        calls.as("some").get(path).refusal(ErrorCode.FORBIDDEN);
        assertThat(calls.as("all").get(path).status()).isEqualTo(PASSED);
      }
    } finally {
      server.stop();
    }
  }
}
