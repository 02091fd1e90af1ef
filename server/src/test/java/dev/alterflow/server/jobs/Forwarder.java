package dev.alterflow.server.jobs;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.testing.MySqlServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** A loopback address that leads to whichever server is the primary, as a virtual IP does. */
final class Forwarder implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket listener;
  private volatile int port;

  Forwarder(MySqlServer server) throws IOException {
    pointAt(server);
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  /** Open connections stay where they are. */
  void pointAt(MySqlServer server) {
    port = server.port();
  }

  /** The same login, through this address. */
  Login through(Login login) {
    return new Login(
        login.url().replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/"),
        login.user(),
        login.password());
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException | RejectedExecutionException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
      threads.execute(() -> pump(client, server));
      pump(server, client);
    } catch (IOException | RejectedExecutionException gone) {
      // The client sees its connection end, as it would with the server itself.
    }
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException gone) {
      // Either side has hung up, and now both are closed.
    }
  }
}
