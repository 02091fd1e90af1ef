package dev.alterflow.server.gateway.signin;

import com.mysql.cj.ServerVersion;
import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyDefinitions.SslMode;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.JdbcPropertySetImpl;
import com.mysql.cj.log.Log;
import com.mysql.cj.log.NullLogger;
import com.mysql.cj.protocol.ExportControlled;
import com.mysql.cj.protocol.a.NativeSocketConnection;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.Protocol;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Opens sockets to a target as its JDBC URL says. The driver does that, so the host, the TLS mode
 * and the trusted certificates mean what they do for Alterflow's own connections.
 */
public final class TargetAddress {
  private static final Log NO_LOG = new NullLogger("gateway");

  private final HostInfo host;
  private final PropertySet properties = new JdbcPropertySetImpl();

  public TargetAddress(Login login) {
    host =
        ConnectionUrl.getConnectionUrlInstance(login.url(), login.driverProperties()).getMainHost();
    Properties given = host.exposeAsProperties();
    // With the node's certificate, a client would pass for the holder of that certificate.
    given.remove(PropertyKey.clientCertificateKeyStoreUrl.getKeyName());
    given.setProperty(PropertyKey.fallbackToSystemKeyStore.getKeyName(), "false");
    // A client's statement may take any time.
    given.setProperty(PropertyKey.socketTimeout.getKeyName(), "0");
    properties.initializeProperties(given);
  }

  /** A new connection, before the target's greeting. */
  final class Connection {
    private final NativeSocketConnection driver = new NativeSocketConnection();
    private final Leg leg;

    private Connection() throws IOException {
      driver.connect(host.getHost(), host.getPort(), properties, null, NO_LOG, 0);
      leg = new Leg(driver.getMysqlSocket());
    }

    Leg leg() {
      return leg;
    }

    /** Answers the greeting, over TLS if the URL and the target allow it. */
    void respond(Greeting greeting, HandshakeResponse response) throws IOException {
      SslMode mode = properties.<SslMode>getEnumProperty(PropertyKey.sslMode).getValue();
      boolean tls =
          mode != SslMode.DISABLED && (greeting.capabilities() & Protocol.CLIENT_SSL) != 0;
      if (tls) {
        leg.packets().write(response.sslRequest());
        leg.packets().flush();
        ServerVersion version = ServerVersion.parseVersion(greeting.version());
        leg.continueOn(
            ExportControlled.performTlsHandshake(driver.getMysqlSocket(), driver, version, NO_LOG));
      } else if (mode != SslMode.DISABLED && mode != SslMode.PREFERRED) {
        throw new ProtocolException("The target's URL requires TLS, which the target lacks");
      }
      leg.packets().write(response.forTarget(tls));
    }
  }

  Connection connect() throws IOException {
    return new Connection();
  }

  /** Returns the target's RSA key in PEM, if the URL names its file. */
  @Nullable String publicKey() throws IOException {
    String file = properties.getStringProperty(PropertyKey.serverRSAPublicKeyFile).getValue();
    return file == null ? null : Files.readString(Path.of(file));
  }

  boolean mayAskForPublicKey() {
    return properties.getBooleanProperty(PropertyKey.allowPublicKeyRetrieval).getValue();
  }
}
