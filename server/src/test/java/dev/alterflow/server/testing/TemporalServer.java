package dev.alterflow.server.testing;

import com.google.common.base.Suppliers;
import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real Temporal development server from the PATH, on loopback, with a database file. */
public final class TemporalServer implements AutoCloseable {
  private static final Supplier<TemporalServer> SHARED = Suppliers.memoize(TemporalServer::start);

  private final int port = ServerProcess.freePort();
  private final AtomicInteger namespaces = new AtomicInteger();
  private final ServerProcess process;

  private TemporalServer() {
    Scratch folder = Scratch.create("temporal");
    process =
        new ServerProcess(
            folder,
            List.of(
                Programs.find("temporal"),
                "server",
                "start-dev",
                "--headless",
                "--ip=" + ServerProcess.HOST,
                "--port=" + port,
                "--db-filename=" + folder.resolve("temporal.db"),
                // Without these four, a small job takes six times as long.
                "--sqlite-pragma=journal_mode=wal",
                "--sqlite-pragma=synchronous=normal",
                "--dynamic-config-value=system.enableActivityEagerExecution=true",
                "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
                // Otherwise no timer or retry comes in under a second.
                "--dynamic-config-value=history.timerProcessorMaxTimeShift=\"50ms\""));
    restart();
  }

  /** The server that all tests of this JVM share; do not close or kill it. */
  public static TemporalServer shared() {
    return SHARED.get();
  }

  /** Starts a server of the caller's own. */
  public static TemporalServer start() {
    return new TemporalServer();
  }

  public String address() {
    return ServerProcess.HOST + ":" + port;
  }

  /** Creates a namespace and returns its name. */
  public String newNamespace() {
    String name = "test" + namespaces.incrementAndGet();
    command(name, "operator", "namespace", "create");
    return name;
  }

  /** Runs Temporal's own command line, such as {@code workflow terminate}, for its output. */
  public String command(String namespace, String... arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.find("temporal")));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--address=" + address(), "--namespace=" + namespace));
    return Programs.run(command);
  }

  /** Ends the server with SIGKILL. */
  public void kill() {
    process.kill();
  }

  /** Kills the server if it runs, and starts it again with the same data and port. */
  public void restart() {
    process.start(() -> ServerProcess.listens(port) && answers());
  }

  private boolean answers() {
    try {
      command("default", "operator", "namespace", "describe");
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  public void freeze() {
    process.freeze();
  }

  public void thaw() {
    process.thaw();
  }

  @Override
  public void close() {
    process.close();
  }
}
