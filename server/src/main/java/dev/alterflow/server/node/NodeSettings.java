package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a node needs to run jobs. A worker count of 0 leaves that pool to other nodes. */
public record NodeSettings(
    Temporal temporal,
    Login metadata,
    List<TargetSettings> targets,
    int generalWorkers,
    int reorgWorkers,
    List<Webhook> webhooks) {

  /**
   * Where Temporal is. With an SSL context the connection uses TLS, and the certificate must carry
   * {@code tlsServerName}, or else the host of the address.
   */
  public record Temporal(
      String address,
      String namespace,
      @Nullable String uiUrl,
      @Nullable SslContext tls,
      @Nullable String tlsServerName,
      @Nullable String apiKey) {
    @Override
    public String toString() {
      return namespace + " at " + address;
    }
  }
}
