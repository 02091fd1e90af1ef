package dev.alterflow.activities.testing;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A child process that listens on loopback and can be killed, frozen and started again. It and its
 * folder go on close, or when the JVM ends.
 */
public final class ServerProcess implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  /** Crash recovery, or the start of a JVM, on a loaded machine with two cores. */
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  /** The exit statuses after SIGKILL and SIGTERM. */
  private static final Set<Integer> SIGNALLED = Set.of(0, 137, 143);

  private static final int LOG_TAIL = 12_000;
  private static final Set<ServerProcess> OPEN = ConcurrentHashMap.newKeySet();
  private static final Set<Integer> PORTS = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(ServerProcess::close)));
  }

  private final Scratch folder;
  private final List<String> command;
  private volatile @Nullable Process process;

  /** Takes over the folder. Nothing runs before {@link #start}. */
  public ServerProcess(Scratch folder, List<String> command) {
    this.folder = folder;
    this.command = List.copyOf(command);
    OPEN.add(this);
  }

  /**
   * Picks a port below the range of outgoing connections, one of which could otherwise take it
   * while its server is down.
   */
  public static int freePort() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      // Tests run in two JVMs at once, and one must not take a port that the other has picked.
      int port =
          2 * ThreadLocalRandom.current().nextInt(7500, 16_000) + Integer.getInteger("fork", 0) % 2;
      if (PORTS.add(port) && isFree(port)) {
        return port;
      }
    }
    throw new IllegalStateException("Cannot find a free port on " + HOST);
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(InetAddresses.forString(HOST), port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public static boolean listens(int port) {
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(InetAddresses.forString(HOST), port), 1000);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Starts the process, after killing an earlier one, and waits until it is ready. */
  public void start(BooleanSupplier ready) {
    kill();
    Process started;
    try {
      started =
          new ProcessBuilder(command)
              .directory(folder.path().toFile())
              .redirectErrorStream(true)
              .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    process = started;
    Instant deadline = Instant.now().plus(TIMEOUT);
    while (!ready.getAsBoolean()) {
      if (!started.isAlive() || Instant.now().isAfter(deadline)) {
        kill();
        throw new IllegalStateException(command.get(0) + " did not start:\n" + logTail());
      }
      sleepUninterruptibly(Duration.ofMillis(50));
    }
    Future<?> unused = started.onExit().thenAccept(this::reportCrash);
  }

  /** All that the process has written, over all of its starts. */
  public String log() {
    return Programs.read(folder.resolve("log"));
  }

  private String logTail() {
    String log = log();
    return log.substring(Math.max(0, log.length() - LOG_TAIL));
  }

  /**
   * A test whose server has crashed sees only lost connections, and the log goes with the folder.
   */
  private void reportCrash(Process ended) {
    if (!SIGNALLED.contains(ended.exitValue())) {
      System.err.printf(
          "%s ended by itself, with status %d:%n%s%n",
          command.get(0), ended.exitValue(), logTail());
    }
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    Process running = process;
    if (running != null) {
      awaitExit(running.destroyForcibly());
    }
  }

  /** Sends SIGTERM, waits for the end and returns the exit status. */
  public int terminate() {
    Process running = running();
    running.destroy();
    return awaitExit(running);
  }

  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  private void signal(String name) {
    Programs.run(List.of("sh", "-c", "kill -s " + name + " " + running().pid()));
  }

  private Process running() {
    Process running = process;
    checkState(running != null && running.isAlive(), "%s is not running", command.get(0));
    return running;
  }

  private static int awaitExit(Process running) {
    return running.onExit().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  @Override
  public synchronized void close() {
    kill();
    folder.close();
    OPEN.remove(this);
  }
}
