package dev.alterflow.server.gateway.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.sql.SQLException;

/** An error with its packet, whose message is already in the character set of the client. */
public final class ErrorPacket extends SQLException {
  private static final long serialVersionUID = 1;

  private final byte[] packet;

  private ErrorPacket(int errno, String state, byte[] message, byte[] packet) {
    super(new String(message, UTF_8), state, errno);
    this.packet = packet;
  }

  public static ErrorPacket of(int errno, String state, String message) {
    return of(errno, state, message.getBytes(UTF_8));
  }

  public static ErrorPacket of(int errno, String state, byte[] message) {
    PayloadBuilder packet = new PayloadBuilder().fixed(1, Protocol.ERR).fixed(2, errno);
    packet.bytes(("#" + state).getBytes(US_ASCII)).bytes(message);
    return new ErrorPacket(errno, state, message, packet.build());
  }

  /** An error in place of the greeting has no SQLSTATE, as no capability is agreed on yet. */
  public static ErrorPacket asGreeting(int errno, String message) {
    byte[] text = message.getBytes(UTF_8);
    PayloadBuilder packet = new PayloadBuilder().fixed(1, Protocol.ERR).fixed(2, errno).bytes(text);
    return new ErrorPacket(errno, "HY000", text, packet.build());
  }

  public static ErrorPacket parse(byte[] packet) throws ProtocolException {
    Payload payload = new Payload(packet).skip(1);
    int errno = (int) payload.fixed(2);
    boolean hasState = !payload.atEnd() && packet[3] == '#';
    String state = hasState ? new String(payload.skip(1).bytes(5), US_ASCII) : "HY000";
    return new ErrorPacket(errno, state, payload.rest(), packet);
  }

  public void writeTo(PacketChannel channel) throws IOException {
    channel.write(packet);
    channel.flush();
  }
}
