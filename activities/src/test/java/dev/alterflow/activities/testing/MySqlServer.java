package dev.alterflow.activities.testing;

import com.google.common.base.Suppliers;
import com.google.common.collect.ObjectArrays;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/**
 * A real mysqld from the PATH, on loopback. Its zone is Europe/Berlin, and {@code util.seq(n)}
 * holds 1 to 100000.
 */
public final class MySqlServer implements AutoCloseable {
  private static final String[] GTID = {"--gtid-mode=ON", "--enforce-gtid-consistency=ON"};
  private static final int SAYS_REPLICA_SINCE = 80023;
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static final Supplier<MySqlServer> SHARED =
      Suppliers.memoize(MySqlServer::startLikeShared);

  private final int port = ServerProcess.freePort();
  private final ServerProcess process;

  private MySqlServer(String... given) {
    List<String> options = new ArrayList<>();
    options.add("--server-id=" + port);
    options.add("--log-bin=binlog");
    options.add("--relay-log=relay");
    options.add("--log-bin-trust-function-creators=ON");
    options.add("--default-time-zone=" + MySqlTemplate.ZONE);
    options.add("--max-connections=500");
    options.addAll(List.of(given));
    Scratch folder = Scratch.create("mysql");
    process = new ServerProcess(folder, MySqlTemplate.command(folder, port, options));
    MySqlTemplate.copyTo(folder, options);
    restart();
  }

  /**
   * The server that all tests of this JVM share; do not close, kill or reconfigure it. It has GTIDs
   * if ALTERFLOW_TEST_GTID is 1.
   */
  public static MySqlServer shared() {
    return SHARED.get();
  }

  /** Starts a server of the caller's own. The options override the fixture's. */
  public static MySqlServer start(String... mysqldOptions) {
    return new MySqlServer(mysqldOptions);
  }

  /** Starts a server of the caller's own, which has GTIDs if the shared one has. */
  public static MySqlServer startLikeShared() {
    return "1".equals(System.getenv("ALTERFLOW_TEST_GTID")) ? start(GTID) : start();
  }

  public int port() {
    return port;
  }

  /** As in version comments: 80402 for 8.4.2. */
  public int version() {
    try (TargetSession root = root()) {
      return ServerFacts.read(root).version();
    }
  }

  /** Alterflow's account, which has {@link LeastGrants}. A schema can be appended to the URL. */
  public Login login() {
    return new Login(url(), MySqlTemplate.USER, MySqlTemplate.PASSWORD);
  }

  public Login rootLogin() {
    return new Login(url(), "root", "");
  }

  private String url() {
    return "jdbc:mysql://" + ServerProcess.HOST + ":" + port + "/";
  }

  /** Opens a session as root. */
  public TargetSession root() {
    return TargetSession.open(rootLogin());
  }

  /** Opens a session as Alterflow. */
  public TargetSession session() {
    return TargetSession.open(login());
  }

  /** Makes a target called main with the default settings. */
  public Target target() {
    return new Target(TargetSettings.withDefaults("main", login()));
  }

  /** Creates an empty schema and returns its name. */
  public String newDatabase() {
    String name = "db" + DATABASES.incrementAndGet();
    try (TargetSession root = root()) {
      root.execute("CREATE DATABASE " + Quote.identifier(name));
    }
    return name;
  }

  /** Starts a replica, which replays all that this server has logged. The caller closes it. */
  public MySqlServer replica(String... mysqldOptions) {
    boolean gtid;
    try (TargetSession root = root()) {
      gtid = root.one("SELECT @@gtid_mode").text(0).equals("ON");
    }
    MySqlServer replica =
        start(gtid ? ObjectArrays.concat(GTID, mysqldOptions, String.class) : mysqldOptions);
    replica.follow(port, gtid);
    return replica;
  }

  private void follow(int primaryPort, boolean gtid) {
    boolean modern = version() >= SAYS_REPLICA_SINCE;
    String role = modern ? "REPLICA" : "SLAVE";
    String change =
        ("CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root',"
                + " SOURCE_AUTO_POSITION = %d, SOURCE_CONNECT_RETRY = 1, SOURCE_SSL = 1")
            .formatted(ServerProcess.HOST, primaryPort, gtid ? 1 : 0);
    try (TargetSession root = root()) {
      root.execute(modern ? change : change.replaceAll("(REPLICATION )?SOURCE", "MASTER"));
      root.execute("START " + role);
      Awaitility.await("the replica to connect")
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> root.one("SHOW " + role + " STATUS").text(role + "_IO_Running").equals("Yes"));
    }
  }

  /** Ends the server with SIGKILL. */
  public void kill() {
    process.kill();
  }

  /** Kills the server if it runs, and starts it again with the same data and port. */
  public void restart() {
    process.start(this::answers);
  }

  private boolean answers() {
    if (!ServerProcess.listens(port)) {
      return false;
    }
    try {
      root().close();
      return true;
    } catch (MySqlException e) {
      return false;
    }
  }

  /** Stops the process with SIGSTOP: connections stay open, and nothing answers. */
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
