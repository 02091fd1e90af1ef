package dev.alterflow.server.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import dev.alterflow.server.node.NodeSettings;
import org.jspecify.annotations.Nullable;

/**
 * The Temporal service that runs the workflows.
 *
 * @param address its frontend, as HOST:PORT
 * @param namespace the namespace, which must exist
 * @param uiUrl its web UI, for the links of jobs
 * @param tls true, false or the files to use; by default on only with an API key
 * @param apiKey sent with every call
 */
record TemporalConfiguration(
    @Nullable String address,
    @Nullable String namespace,
    @Nullable String uiUrl,
    @Nullable TlsConfiguration tls,
    @Nullable Secret apiKey) {
  static final TemporalConfiguration DEFAULT =
      new TemporalConfiguration(null, null, null, null, null);

  NodeSettings.Temporal settings(Key key) {
    String frontend = requireNonNullElse(address, "127.0.0.1:7233");
    if (!isHostAndPort(frontend)) {
      throw key.child("address").refusal("must be HOST:PORT, such as 127.0.0.1:7233");
    }
    if (uiUrl != null && !uiUrl.matches("https?://\\S+")) {
      throw key.child("uiUrl").refusal("must be a URL such as http://127.0.0.1:8233");
    }
    // An empty key counts as none, so that one file can read it from an optional variable.
    String credential = apiKey == null || apiKey.text().isEmpty() ? null : apiKey.text();
    TlsConfiguration security = requireNonNullElse(tls, TlsConfiguration.of(credential != null));
    return new NodeSettings.Temporal(
        frontend,
        key.child("namespace").required(requireNonNullElse(namespace, "default")),
        uiUrl == null ? null : uiUrl.replaceFirst("/+$", ""),
        security.context(key.child("tls")),
        security.serverName(),
        credential);
  }

  private static boolean isHostAndPort(String text) {
    try {
      HostAndPort parsed = HostAndPort.fromString(text);
      return parsed.hasPort() && parsed.getHost().matches("[\\w.:-]+");
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
