package dev.alterflow.server.gateway.signin;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_HANDSHAKE_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NET_READ_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SECURE_TRANSPORT_REQUIRED;
import static dev.alterflow.server.gateway.protocol.Protocol.CARRIED;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_MULTI_STATEMENTS;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_SSL;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_QUIT;
import static dev.alterflow.server.gateway.protocol.Protocol.ERR;
import static dev.alterflow.server.gateway.protocol.Protocol.OK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.mysql.cj.exceptions.CJException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.PacketChannel;
import dev.alterflow.server.gateway.protocol.Payload;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs one client in to the target as its own account, and owns the connection to the target. */
public final class SignIn implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SignIn.class);

  /** The name under which the target sees a client that was turned away or that gave up. */
  private static final String NOBODY = "alterflow-gateway-refused";

  /** Who may sign in, and how. */
  public record Rules(ListedAccounts accounts, SSLContext tls, boolean requiresTls) {}

  /**
   * A client that is signed in.
   *
   * @param account as CURRENT_USER() shows it
   * @param serverVersion as in version comments
   */
  public record Session(
      TargetConnection target, String account, int serverVersion, boolean multiStatements) {}

  private final Rules rules;
  private final TargetAddress address;
  private final Leg client;
  private volatile @Nullable Leg target;
  private @Nullable Authentication authentication;

  public SignIn(Rules rules, TargetAddress address, Leg client) {
    this.rules = rules;
    this.address = address;
    this.client = client;
  }

  /** Returns once the client has its OK. The caller sends a refusal on, and hangs up. */
  public Session run() throws IOException, ErrorPacket {
    TargetAddress.Connection connection;
    Greeting greeting;
    try {
      connection = address.connect();
      target = connection.leg();
      byte[] packet = Authentication.read(connection.leg());
      if (new Payload(packet).fixed(1) == ERR) {
        throw ErrorPacket.parse(packet);
      }
      greeting = new Greeting(packet);
    } catch (IOException | CJException e) {
      throw ErrorPacket.asGreeting(ER_NET_READ_ERROR, unreachable(e));
    }
    HandshakeResponse response;
    try {
      response = readResponse(greeting);
      requireListed(response.user());
    } catch (IOException | ErrorPacket e) {
      connection.respond(greeting, HandshakeResponse.ofNobody(NOBODY));
      failToSignIn(connection.leg());
      throw e;
    }
    try {
      connection.respond(greeting, response);
    } catch (IOException | CJException e) {
      throw ErrorPacket.of(ER_NET_READ_ERROR, "08S01", unreachable(e));
    }
    authentication = new Authentication(client, connection.leg(), address, greeting.scramble());
    TargetConnection session = new TargetConnection(connection.leg(), response.capabilities());
    String account = authenticate(session, response.user());
    PacketChannel.pair(client.packets(), connection.leg().packets());
    return new Session(
        session,
        account,
        ServerFacts.versionOf(greeting.version()),
        (response.capabilities() & CLIENT_MULTI_STATEMENTS) != 0);
  }

  /** Serves the client's current packet, a COM_CHANGE_USER, and returns the new account. */
  public String changeUser(TargetConnection session) throws IOException, ErrorPacket {
    byte[] packet = client.packets().read(Authentication.MAX_PACKET);
    Payload payload = new Payload(packet).skip(1);
    String user = new String(payload.nulTerminated(), UTF_8);
    requireListed(user);
    payload.bytes(payload.fixed(1)); // The proof.
    payload.nulTerminated(); // The database.
    if (!payload.atEnd()
        && !Authentication.carries(new String(payload.skip(2).nulTerminated(), ISO_8859_1))) {
      throw Authentication.denied(
          "the client must use caching_sha2_password or mysql_native_password");
    }
    session.leg().packets().startCommand();
    session.leg().packets().write(packet);
    return authenticate(session, user);
  }

  /** Any thread may call this. */
  @Override
  public void close() throws IOException {
    Leg opened = target;
    if (opened != null) {
      opened.close();
    }
  }

  private HandshakeResponse readResponse(Greeting greeting) throws IOException, ErrorPacket {
    int offered = (greeting.capabilities() & CARRIED) | CLIENT_SSL;
    client.packets().write(greeting.offering(offered));
    try {
      byte[] packet = Authentication.read(client);
      if (packet.length == HandshakeResponse.SSL_REQUEST_LENGTH
          && (new Payload(packet).fixed(4) & CLIENT_SSL) != 0) {
        client.acceptTls(rules.tls());
        packet = Authentication.read(client);
      }
      if (rules.requiresTls() && !client.isSecure()) {
        throw ErrorPacket.of(
            ER_SECURE_TRANSPORT_REQUIRED,
            "HY000",
            "Alterflow's gateway requires TLS. Turn it on in the client");
      }
      return new HandshakeResponse(packet, offered);
    } catch (ProtocolException e) {
      throw ErrorPacket.of(ER_HANDSHAKE_ERROR, "08S01", "Bad handshake: " + e.getMessage());
    }
  }

  /** The client hears of success only once we know which account MySQL has picked for the name. */
  private String authenticate(TargetConnection session, String user)
      throws IOException, ErrorPacket {
    Authentication exchange = requireNonNull(authentication);
    byte[] accepted;
    try {
      accepted = exchange.relay();
    } finally {
      if (exchange.targetWaits()) {
        session.leg().packets().write(new byte[0]);
        failToSignIn(session.leg());
      }
    }
    String query = "SELECT CAST(CONVERT(CURRENT_USER() USING utf8mb4) AS BINARY) LIMIT 1";
    String account = requireNonNull(session.query(query).get(0).get(0));
    if (!rules.accounts().admits(account, client.peer())) {
      session.send(COM_QUIT, new byte[0]);
      session.leg().packets().flush();
      throw Authentication.denied(
          "MySQL takes '%s' for the account %s, which is not listed in the gateway's 'users'"
              .formatted(user, account));
    }
    client.packets().write(accepted);
    client.packets().flush();
    return account;
  }

  private void requireListed(String user) throws ErrorPacket {
    if (!rules.accounts().mayAdmit(user)) {
      throw Authentication.denied("this user is not listed in its 'users'");
    }
  }

  /**
   * Takes a handshake to its end with empty passwords. MySQL counts those that are broken off, and
   * at max_connect_errors it blocks the host. Port scans and health checks would otherwise lock the
   * node out of its target.
   */
  private static void failToSignIn(Leg leg) throws IOException {
    for (int round = 0; round < Authentication.MAX_ROUNDS; round++) {
      long first = new Payload(Authentication.read(leg)).fixed(1);
      if (first == ERR || first == OK) {
        return;
      }
      leg.packets().write(new byte[0]);
    }
  }

  /** A client that has not signed in is not told where the target is. */
  private static String unreachable(Exception cause) {
    LOG.warn(
        "The gateway cannot connect to its target: {}", Throwables.getRootCause(cause).toString());
    return "Alterflow's gateway cannot connect to its target. The node's log says why";
  }
}
