package dev.alterflow.server.gateway.signin;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_ACCESS_DENIED_ERROR;
import static dev.alterflow.server.gateway.protocol.Protocol.AUTH_MORE_DATA;
import static dev.alterflow.server.gateway.protocol.Protocol.AUTH_SWITCH;
import static dev.alterflow.server.gateway.protocol.Protocol.ERR;
import static dev.alterflow.server.gateway.protocol.Protocol.OK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import com.mysql.cj.protocol.ExportControlled;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.Payload;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Arrays;
import javax.crypto.Cipher;

/**
 * Relays one exchange of authentication. The client has the target's own scramble, so its proof is
 * simply passed on, and only the target decides whether it is right.
 *
 * <p>The exception is caching_sha2_password with a cold cache, where the server needs the password
 * itself: as it is over TLS, and under RSA otherwise. If only one leg has TLS, the gateway turns
 * one form into the other.
 */
final class Authentication {
  static final String CACHING_SHA2 = "caching_sha2_password";

  /** What MySQL allows for a client's connection attributes, and a little for the other fields. */
  static final int MAX_PACKET = 66 * 1024;

  /** A switch of plugin, a request for the password, one for a key, and the verdict need four. */
  static final int MAX_ROUNDS = 6;

  private static final byte[] FAST_AUTH_SUCCESS = {AUTH_MORE_DATA, 3};
  private static final byte[] PERFORM_FULL_AUTHENTICATION = {AUTH_MORE_DATA, 4};
  private static final byte[] REQUEST_PUBLIC_KEY = {2};
  private static final String RSA = "RSA/ECB/OAEPWithSHA-1AndMGF1Padding";

  private final Leg client;
  private final Leg target;
  private final TargetAddress address;
  private byte[] scramble;
  private boolean targetWaits;

  Authentication(Leg client, Leg target, TargetAddress address, byte[] scramble) {
    this.client = client;
    this.target = target;
    this.address = address;
    this.scramble = scramble;
  }

  static boolean carries(String plugin) {
    return plugin.equals(CACHING_SHA2) || plugin.equals("mysql_native_password");
  }

  /** Whether the exchange was broken off while the target waited for the client. */
  boolean targetWaits() {
    return targetWaits;
  }

  /** Runs until the target accepts, and returns its OK packet, which the client has yet to get. */
  byte[] relay() throws IOException, ErrorPacket {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      byte[] packet = fromTarget();
      if (packet[0] == OK) {
        return packet;
      }
      targetWaits = !Arrays.equals(packet, FAST_AUTH_SUCCESS);
      if ((packet[0] & 0xFF) == AUTH_SWITCH) {
        switchPlugin(new Payload(packet).skip(1));
      }
      client.packets().write(packet);
      if (targetWaits) {
        byte[] answer = read(client);
        client.packets().wipe();
        if (client.isSecure() != target.isSecure()
            && Arrays.equals(packet, PERFORM_FULL_AUTHENTICATION)) {
          answer = client.isSecure() ? encrypt(answer) : decrypt(answer);
        }
        target.packets().write(answer);
        Arrays.fill(answer, (byte) 0);
        targetWaits = false;
      }
    }
    throw denied("the exchange of passwords does not end");
  }

  static byte[] read(Leg leg) throws IOException {
    leg.packets().next();
    return leg.packets().read(MAX_PACKET);
  }

  static ErrorPacket denied(String reason) {
    return ErrorPacket.of(
        ER_ACCESS_DENIED_ERROR, "28000", "Access denied by Alterflow's gateway: " + reason);
  }

  private byte[] fromTarget() throws IOException, ErrorPacket {
    byte[] packet = read(target);
    if (new Payload(packet).fixed(1) == ERR) {
      throw ErrorPacket.parse(packet);
    }
    return packet;
  }

  private void switchPlugin(Payload request) throws IOException, ErrorPacket {
    if (!carries(new String(request.nulTerminated(), ISO_8859_1))) {
      throw denied("the account must use caching_sha2_password or mysql_native_password");
    }
    scramble = request.bytes(scramble.length);
  }

  private byte[] encrypt(byte[] password) throws IOException, ErrorPacket {
    String key = address.publicKey();
    if (key == null) {
      if (!address.mayAskForPublicKey()) {
        throw denied(
            "it cannot send the password to the target safely. In the target's URL, allow TLS,"
                + " or set serverRSAPublicKeyFile or allowPublicKeyRetrieval");
      }
      target.packets().write(REQUEST_PUBLIC_KEY);
      key = new String(new Payload(fromTarget()).skip(1).rest(), ISO_8859_1);
    }
    try {
      return rsa(Cipher.ENCRYPT_MODE, ExportControlled.decodeRSAPublicKey(key), xor(password));
    } finally {
      Arrays.fill(password, (byte) 0);
    }
  }

  private byte[] decrypt(byte[] answer) throws IOException, ErrorPacket {
    if (!Arrays.equals(answer, REQUEST_PUBLIC_KEY)) {
      throw denied(
          "it cannot use the target's RSA key. Connect with TLS, or ask for the public key");
    }
    KeyPair keys = OwnKeys.rsa();
    client
        .packets()
        .write(Bytes.concat(new byte[] {AUTH_MORE_DATA}, OwnKeys.pem(keys.getPublic())));
    return xor(rsa(Cipher.DECRYPT_MODE, keys.getPrivate(), read(client)));
  }

  private static byte[] rsa(int mode, java.security.Key key, byte[] input) throws ErrorPacket {
    try {
      Cipher cipher = Cipher.getInstance(RSA);
      cipher.init(mode, key);
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw denied("the password could not be passed on under RSA. Use TLS on both legs");
    }
  }

  private byte[] xor(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] ^= scramble[i % scramble.length];
    }
    return bytes;
  }
}
