package dev.alterflow.server.config;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.server.gateway.GatewaySettings;
import dev.alterflow.server.gateway.signin.OwnKeys;
import io.dropwizard.util.Duration;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A port that speaks MySQL's protocol, and turns its clients' schema changes into jobs.
 *
 * @param port the port to listen on
 * @param bindHost the address to listen on; 127.0.0.1 by default
 * @param users the accounts that may sign in, each as a name or as name@host
 * @param tls the gateway's certificate, with which it admits no client without TLS; required beyond
 *     loopback
 * @param maxConnections how many clients may be connected at once
 * @param signInTimeout how long a client may take to sign in
 */
record GatewayConfiguration(
    @Nullable Integer port,
    @Nullable String bindHost,
    @Nullable List<String> users,
    @Nullable Tls tls,
    @Nullable Integer maxConnections,
    @Nullable Duration signInTimeout) {

  /**
   * The certificate that clients see.
   *
   * @param certFile the PEM certificate chain
   * @param keyFile its key, in unencrypted PKCS#8 PEM
   * @param selfSigned makes up a certificate at each start, which no client can verify
   */
  record Tls(@Nullable String certFile, @Nullable String keyFile, @Nullable Boolean selfSigned) {
    @Nullable SSLContext context(Key key) {
      if (selfSigned != null && selfSigned) {
        if (certFile != null || keyFile != null) {
          throw key.child("selfSigned").refusal("cannot go with certFile or keyFile");
        }
        return null;
      }
      try {
        return OwnKeys.certified(
            TlsConfiguration.file(key.child("certFile"), certFile),
            TlsConfiguration.file(key.child("keyFile"), keyFile));
      } catch (IllegalArgumentException | SSLException e) {
        throw TlsConfiguration.unusableKeyPair(key);
      }
    }
  }

  GatewaySettings settings(Key key, TargetSettings target) {
    InetSocketAddress address =
        new InetSocketAddress(
            requireNonNullElse(bindHost, "127.0.0.1"),
            key.child("port").within(key.child("port").required(port), 0, 0, 65_535));
    if (address.isUnresolved()) {
      throw key.child("bindHost").refusal("names no known host");
    }
    if (tls == null && !address.getAddress().isLoopbackAddress()) {
      throw key.child("tls")
          .refusal(
              "is missing, and beyond loopback a gateway requires TLS."
                  + " Give it certFile and keyFile, or set 'bindHost: 127.0.0.1'");
    }
    if (signInTimeout != null
        && (signInTimeout.toSeconds() < 1 || signInTimeout.toSeconds() > 600)) {
      throw key.child("signInTimeout").refusal("must be from 1 second to 10 minutes");
    }
    return new GatewaySettings(
        target.name(),
        target.login(),
        address,
        accounts(key.child("users")),
        tls == null ? null : tls.context(key.child("tls")),
        tls != null,
        key.child("maxConnections")
            .within(maxConnections, GatewaySettings.DEFAULT_MAX_CONNECTIONS, 1, 10_000),
        signInTimeout == null
            ? GatewaySettings.DEFAULT_SIGN_IN_TIMEOUT
            : signInTimeout.toJavaDuration());
  }

  private Set<String> accounts(Key key) {
    if (users == null || users.isEmpty()) {
      throw key.refusal("must name at least one MySQL account");
    }
    for (int index = 0; index < users.size(); index++) {
      key.item(index).required(users.get(index));
    }
    return Set.copyOf(users);
  }
}
