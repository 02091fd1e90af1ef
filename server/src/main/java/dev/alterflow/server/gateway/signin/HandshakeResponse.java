package dev.alterflow.server.gateway.signin;

import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_CONNECT_WITH_DB;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_PLUGIN_AUTH;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_PROTOCOL_41;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_SECURE_CONNECTION;
import static dev.alterflow.server.gateway.protocol.Protocol.CLIENT_SSL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.server.gateway.protocol.Payload;
import dev.alterflow.server.gateway.protocol.PayloadBuilder;
import java.net.ProtocolException;

/** A client's answer to the greeting, HandshakeResponse41. */
final class HandshakeResponse {
  /** A request for TLS is a response that ends after this many bytes, before the user's name. */
  static final int SSL_REQUEST_LENGTH = 32;

  private static final int REQUIRED =
      CLIENT_PROTOCOL_41 | CLIENT_SECURE_CONNECTION | CLIENT_PLUGIN_AUTH;

  private final int capabilities;
  private final byte[] maxPacketAndCollation;
  private final byte[] user;
  private final byte[] proof;
  private final byte[] database;
  private final byte[] plugin;
  private final byte[] attributes;

  /** Some clients claim capabilities that were not offered. Those do not count. */
  HandshakeResponse(byte[] packet, int offered) throws ProtocolException {
    Payload payload = new Payload(packet);
    capabilities = (int) payload.fixed(4) & offered;
    if (!has(REQUIRED)) {
      throw new ProtocolException("The client's protocol is older than that of MySQL 5.5");
    }
    maxPacketAndCollation = payload.bytes(5);
    user = payload.skip(23).nulTerminated();
    proof =
        payload.bytes(
            has(CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA)
                ? payload.lengthEncoded()
                : payload.fixed(1));
    database = has(CLIENT_CONNECT_WITH_DB) ? payload.nulTerminated() : new byte[0];
    plugin = payload.nulTerminated();
    attributes = payload.rest();
  }

  /** Returns a response without a password, which a server answers with "Access denied". */
  static HandshakeResponse ofNobody(String user) throws ProtocolException {
    PayloadBuilder packet = new PayloadBuilder().fixed(4, REQUIRED).fixed(4, 0).fixed(1, 8);
    packet.bytes(new byte[23]).nulTerminated(user.getBytes(UTF_8)).fixed(1, 0);
    packet.nulTerminated(Authentication.CACHING_SHA2.getBytes(UTF_8));
    return new HandshakeResponse(packet.build(), REQUIRED);
  }

  int capabilities() {
    return capabilities;
  }

  String user() {
    return new String(user, UTF_8);
  }

  byte[] sslRequest() {
    return start(true).build();
  }

  /**
   * Returns the packet for the target. With another plugin than ours the proof may be the password
   * itself, so it is left out. The target then asks for one by the account's own plugin.
   */
  byte[] forTarget(boolean tls) {
    byte[] sent = Authentication.carries(new String(plugin, ISO_8859_1)) ? proof : new byte[0];
    PayloadBuilder packet = start(tls).nulTerminated(user);
    if (has(CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA)) {
      packet.lengthEncoded(sent.length);
    } else {
      packet.fixed(1, sent.length);
    }
    packet.bytes(sent);
    if (has(CLIENT_CONNECT_WITH_DB)) {
      packet.nulTerminated(database);
    }
    return packet.nulTerminated(plugin).bytes(attributes).build();
  }

  private PayloadBuilder start(boolean tls) {
    return new PayloadBuilder()
        .fixed(4, tls ? capabilities | CLIENT_SSL : capabilities & ~CLIENT_SSL)
        .bytes(maxPacketAndCollation)
        .bytes(new byte[23]);
  }

  private boolean has(int wanted) {
    return (capabilities & wanted) == wanted;
  }
}
