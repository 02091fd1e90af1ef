package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_CON_COUNT_ERROR;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.mysql.cj.exceptions.CJException;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.jobs.rights.ClientRights;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.signin.ListedAccounts;
import dev.alterflow.server.gateway.signin.OwnKeys;
import dev.alterflow.server.gateway.signin.SignIn;
import dev.alterflow.server.gateway.signin.TargetAddress;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A port that speaks MySQL's protocol for one target. Each client gets a thread and a connection of
 * its own to the target, and its schema changes become jobs.
 */
public final class Gateway implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  /** How long the target then gets to end the handshake of a client whose time is up. */
  private static final Duration TARGET_GRACE = Duration.ofSeconds(3);

  /** Keeps the loop from spinning while the process has no file descriptor left. */
  private static final Duration ACCEPT_RETRY = Duration.ofMillis(200);

  private final GatewaySettings settings;
  private final SignIn.Rules rules;
  private final TargetAddress targetAddress;
  private final WakeLocks wakeLocks;
  private final ServerSocket listener;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final Set<SignIn> targetLegs = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool(named("gateway-%d"));
  private final ScheduledThreadPoolExecutor deadlines =
      new ScheduledThreadPoolExecutor(1, named("gateway-deadlines"));

  /** Takes the port. Clients are served only from {@link #serve} on. */
  public Gateway(GatewaySettings settings) {
    this.settings = settings;
    InetSocketAddress address = settings.address();
    rules =
        new SignIn.Rules(
            new ListedAccounts(settings.users()),
            Objects.requireNonNullElseGet(settings.tls(), OwnKeys::selfSigned),
            settings.requiresTls());
    targetAddress = new TargetAddress(settings.login());
    wakeLocks = new WakeLocks(settings.login());
    deadlines.setRemoveOnCancelPolicy(true);
    try {
      listener =
          new ServerSocket(address.getPort(), settings.maxConnections(), address.getAddress());
    } catch (IOException e) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE,
          "Cannot listen on %s:%d: %s. Free the port, or name another under 'targets.%s.gateway'"
              .formatted(
                  address.getHostString(), address.getPort(), e.getMessage(), settings.target()),
          e);
    }
  }

  public void serve(Jobs jobs, ClientRights rights) {
    Services services = new Services(settings.target(), jobs, rights, wakeLocks);
    threads.execute(() -> accept(services));
    LOG.info(
        "The gateway to target {} listens on {}:{}",
        settings.target(),
        settings.address().getHostString(),
        port());
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Hangs up on all clients. Their jobs go on. */
  @Override
  public void close() {
    closeQuietly(listener);
    threads.shutdown();
    deadlines.shutdownNow();
    clients.forEach(Gateway::closeQuietly);
    targetLegs.forEach(Gateway::closeQuietly);
    wakeLocks.close();
  }

  private void accept(Services services) {
    while (!listener.isClosed()) {
      try {
        admit(listener.accept(), services);
      } catch (IOException e) {
        if (!listener.isClosed()) {
          LOG.warn("The gateway could not accept a connection: {}", e.toString());
          Uninterruptibles.sleepUninterruptibly(ACCEPT_RETRY);
        }
      }
    }
  }

  private void admit(Socket socket, Services services) {
    try {
      if (clients.size() >= settings.maxConnections()) {
        throw ErrorPacket.asGreeting(
            ER_CON_COUNT_ERROR,
            "Too many connections to Alterflow's gateway. Close some, or raise its maxConnections");
      }
      clients.add(socket);
      threads.execute(() -> converse(socket, services));
    } catch (ErrorPacket refusal) {
      try (socket) {
        refusal.writeTo(new Leg(socket).packets());
      } catch (IOException e) {
        LOG.debug("A client left before it was refused: {}", e.toString());
      }
    } catch (RejectedExecutionException stopping) {
      closeQuietly(socket);
    }
  }

  private void converse(Socket socket, Services services) {
    try (socket) {
      Leg client = new Leg(socket);
      SignIn signIn = new SignIn(rules, targetAddress, client);
      targetLegs.add(signIn);
      try (signIn) {
        SignIn.Session session = inTime(client, signIn, signIn::run);
        Conversation.ChangeUser changeUser =
            () -> inTime(client, signIn, () -> signIn.changeUser(session.target()));
        new Conversation(services, client, session, changeUser).run();
      } catch (ErrorPacket refusal) {
        refusal.writeTo(client.packets());
      } finally {
        targetLegs.remove(signIn);
      }
    } catch (IOException | UncheckedIOException | CJException | RejectedExecutionException e) {
      LOG.debug("A connection through the gateway has ended: {}", e.getClass().getName());
    } catch (RuntimeException e) {
      // The message could quote a client's statement, and so a password or a row.
      Throwable trace = new Throwable(e.getClass().getName());
      trace.setStackTrace(e.getStackTrace());
      LOG.error("The gateway met a bug, and has hung up on one client", trace);
    } finally {
      clients.remove(socket);
    }
  }

  private interface Exchange<T> {
    T run() throws IOException, ErrorPacket;
  }

  /** A timeout on each read would let a client go on for hours, a byte at a time. */
  private <T> T inTime(Leg client, SignIn signIn, Exchange<T> exchange)
      throws IOException, ErrorPacket {
    Future<?> clientDeadline = closeAfter(settings.signInTimeout(), client);
    Future<?> targetDeadline = closeAfter(settings.signInTimeout().plus(TARGET_GRACE), signIn);
    try {
      return exchange.run();
    } finally {
      clientDeadline.cancel(false);
      targetDeadline.cancel(false);
    }
  }

  private Future<?> closeAfter(Duration delay, Closeable connection) {
    return deadlines.schedule(
        () -> closeQuietly(connection), delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static void closeQuietly(Closeable connection) {
    try {
      connection.close();
    } catch (IOException e) {
      LOG.debug("A socket did not close cleanly: {}", e.toString());
    }
  }

  private static ThreadFactory named(String names) {
    return new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build();
  }
}
