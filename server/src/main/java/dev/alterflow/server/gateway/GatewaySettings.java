package dev.alterflow.server.gateway;

import dev.alterflow.activities.mysql.Login;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A target's gateway as configured.
 *
 * @param login Alterflow's own account on the target
 * @param tls the configured certificate; null for a self-signed one
 * @param requiresTls whether a client without TLS is refused
 */
public record GatewaySettings(
    String target,
    Login login,
    InetSocketAddress address,
    Set<String> users,
    @Nullable SSLContext tls,
    boolean requiresTls,
    int maxConnections,
    Duration signInTimeout) {
  /** Below MySQL's default max_connections of 151, which leaves room for the jobs themselves. */
  public static final int DEFAULT_MAX_CONNECTIONS = 100;

  /** Below MySQL's connect_timeout of 10 s, so that we end a slow handshake before it does. */
  public static final Duration DEFAULT_SIGN_IN_TIMEOUT = Duration.ofSeconds(9);
}
