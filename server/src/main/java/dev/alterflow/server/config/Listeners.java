package dev.alterflow.server.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.server.ServerFactory;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.jetty.ConnectorFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;

/** The addresses that the API and the admin pages listen on. */
public record Listeners(List<InetSocketAddress> application, List<InetSocketAddress> admin) {
  static Listeners of(ServerFactory server) {
    if (server instanceof SimpleServerFactory simple) {
      List<InetSocketAddress> both = addresses(List.of(simple.getConnector()));
      return new Listeners(both, both);
    }
    DefaultServerFactory usual = (DefaultServerFactory) server;
    return new Listeners(
        addresses(usual.getApplicationConnectors()), addresses(usual.getAdminConnectors()));
  }

  public boolean isAdminLoopbackOnly() {
    return admin.stream().allMatch(Listeners::isLoopback);
  }

  /** Finds a port that is taken before the workers take on jobs that they would have to drop. */
  public void requireFree() {
    for (InetSocketAddress address : Iterables.concat(application, admin)) {
      try (ServerSocket probe = new ServerSocket()) {
        probe.setReuseAddress(true);
        probe.bind(address);
      } catch (IOException e) {
        throw new AlterflowException(
            ErrorCode.UNAVAILABLE,
            "Cannot listen on %s: %s. Free the port, or name another under 'server'"
                .formatted(text(address), e.getMessage()),
            e);
      }
    }
  }

  void requireLoopback() {
    for (InetSocketAddress address : Iterables.concat(application, admin)) {
      if (!isLoopback(address)) {
        throw new Key("server")
            .refusal(
                "would listen on "
                    + text(address)
                    + ", but without tokens a node serves loopback only."
                    + " Add 'tokens', or give that connector 'bindHost: 127.0.0.1'");
      }
    }
  }

  private static List<InetSocketAddress> addresses(List<ConnectorFactory> connectors) {
    return connectors.stream()
        .map(HttpConnectorFactory.class::cast)
        .map(
            connector ->
                new InetSocketAddress(
                    requireNonNullElse(connector.getBindHost(), "0.0.0.0"), connector.getPort()))
        .toList();
  }

  private static boolean isLoopback(InetSocketAddress address) {
    return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
  }

  private static String text(InetSocketAddress address) {
    return address.getHostString() + ":" + address.getPort();
  }
}
