package dev.alterflow.server.gateway.protocol;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** One leg of a relayed connection: its socket, with or without TLS, and the packets on it. */
public final class Leg implements Closeable {
  private final Socket plain;
  private final PacketChannel packets;
  private Socket socket;

  public Leg(Socket plain) throws IOException {
    this.plain = plain;
    socket = plain;
    plain.setTcpNoDelay(true);
    plain.setKeepAlive(true);
    packets = new PacketChannel(plain.getInputStream(), plain.getOutputStream());
  }

  public PacketChannel packets() {
    return packets;
  }

  public InetAddress peer() {
    return plain.getInetAddress();
  }

  public boolean isSecure() {
    return socket instanceof SSLSocket;
  }

  /** Goes on as the server side of TLS. */
  public void acceptTls(SSLContext context) throws IOException {
    SSLSocket secure =
        (SSLSocket) context.getSocketFactory().createSocket(plain, packets.takeBuffered(), true);
    secure.startHandshake();
    continueOn(secure);
  }

  /** Goes on over a TLS socket that is layered on this one. */
  public void continueOn(Socket secure) throws IOException {
    socket = secure;
    packets.replaceStreams(secure.getInputStream(), secure.getOutputStream());
  }

  /** Says whether the peer has sent something within the limit. Fails if the peer has gone. */
  public boolean awaitInput(Duration limit) throws IOException {
    socket.setSoTimeout((int) limit.toMillis());
    try {
      packets.readAhead();
      return true;
    } catch (SocketTimeoutException e) {
      return packets.hasBuffered();
    } finally {
      socket.setSoTimeout(0);
    }
  }

  /** Any thread may call this. It bypasses TLS, whose farewell would wait for a stalled peer. */
  @Override
  public void close() throws IOException {
    plain.close();
  }
}
