package dev.alterflow.server.config;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.server.testing.TemporalServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;

/** Puts mutual TLS in front of Temporal's development server, which has none of its own. */
final class TlsProxy implements AutoCloseable {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private final SSLServerSocket listener;
  private final int temporalPort;

  TlsProxy(TemporalServer temporal, SelfSigned server, SelfSigned client)
      throws IOException, GeneralSecurityException {
    temporalPort = HostAndPort.fromString(temporal.address()).getPort();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(server.store(), SelfSigned.PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(SelfSigned.trusting(client.certificateFile()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    listener =
        (SSLServerSocket)
            context
                .getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    SSLParameters parameters = listener.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {"h2"});
    parameters.setNeedClientAuth(true);
    listener.setSSLParameters(parameters);
    var unused = threads.submit(this::accept);
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private Void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket outside = listener.accept();
      Socket inside = new Socket(InetAddress.getLoopbackAddress(), temporalPort);
      var unusedIn = threads.submit(() -> pass(outside, inside));
      var unusedOut = threads.submit(() -> pass(inside, outside));
    }
    return null;
  }

  private static long pass(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
