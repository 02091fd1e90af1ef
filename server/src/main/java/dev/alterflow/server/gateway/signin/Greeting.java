package dev.alterflow.server.gateway.signin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import dev.alterflow.server.gateway.protocol.Payload;
import dev.alterflow.server.gateway.protocol.PayloadBuilder;
import java.net.ProtocolException;

/** The server's first packet, HandshakeV10. The client gets it with other capabilities. */
final class Greeting {
  private static final int PROTOCOL_VERSION = 10;

  private final byte[] version;
  private final long connectionId;
  private final byte[] scrambleStart;
  private final int capabilities;
  private final byte[] collationAndStatus;
  private final byte[] tail;
  private final byte[] scramble;

  Greeting(byte[] packet) throws ProtocolException {
    Payload payload = new Payload(packet);
    if (payload.fixed(1) != PROTOCOL_VERSION) {
      throw new ProtocolException("The target does not greet as MySQL does");
    }
    version = payload.nulTerminated();
    connectionId = payload.fixed(4);
    scrambleStart = payload.bytes(8);
    long lower = payload.skip(1).fixed(2);
    collationAndStatus = payload.bytes(3);
    capabilities = (int) (lower | payload.fixed(2) << 16);
    tail = payload.rest();
    scramble = Bytes.concat(scrambleStart, new Payload(tail).skip(11).bytes(12));
  }

  String version() {
    return new String(version, ISO_8859_1);
  }

  int capabilities() {
    return capabilities;
  }

  byte[] scramble() {
    return scramble.clone();
  }

  /** The connection id stays the target's, as a client names it in KILL QUERY. */
  byte[] offering(int offered) {
    return new PayloadBuilder()
        .fixed(1, PROTOCOL_VERSION)
        .nulTerminated(version)
        .fixed(4, connectionId)
        .nulTerminated(scrambleStart)
        .fixed(2, offered)
        .bytes(collationAndStatus)
        .fixed(2, offered >> 16)
        .bytes(tail)
        .build();
  }
}
