package dev.alterflow.server;

import com.google.common.base.Throwables;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.server.config.AlterflowConfiguration;
import dev.alterflow.server.config.LogLayout;
import io.dropwizard.logging.common.LoggingUtil;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.TimeZone;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The commands {@code server} and {@code check}. A failure is one line, never a stack trace. */
final class NodeCommands {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCommands.class);
  private static final String USAGE =
      """
      Usage: alterflow server CONFIG.yml   Starts a node, and runs until it is stopped.
             alterflow check CONFIG.yml    Checks the file, and connects to nothing.\
      """;

  private NodeCommands() {}

  /** Returns the exit status. */
  static int run(String[] arguments) {
    if (arguments.length == 2 && Set.of("-h", "--help").contains(arguments[1])) {
      System.out.println(USAGE);
      return 0;
    }
    if (arguments.length != 2) {
      System.err.println(USAGE);
      return 2;
    }
    try {
      run(arguments[0], Path.of(arguments[1]));
      return 0;
    } catch (Exception e) {
      LOG.debug("Cannot start", e);
      // Stopping the log flushes it, so that the reason is the last line.
      LoggingUtil.getLoggerContext().stop();
      System.err.println("alterflow: " + LogLayout.oneLine(reason(e)));
      return 1;
    }
  }

  private static void run(String command, Path file) throws Exception {
    AlterflowApplication application = new AlterflowApplication(FaultPoints.NONE);
    AlterflowConfiguration configuration = application.read(file, System.getenv());
    if (command.equals("check")) {
      System.out.println(file + " is a valid configuration");
    } else {
      // The driver takes stored times through the default zone, where some do not exist.
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
      Compilers.optimiseOnlyTheLogReader();
      application.start(configuration).join();
    }
  }

  private static String reason(Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof AlterflowException refusal) {
        return refusal.problem().message();
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    return "Cannot start: " + (root == failure ? "" : failure.getMessage() + ": ") + root;
  }
}
