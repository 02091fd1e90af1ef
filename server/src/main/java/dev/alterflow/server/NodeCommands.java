package dev.alterflow.server;

import com.google.common.base.Throwables;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.server.config.ConfigurationFile;
import dev.alterflow.server.config.LogLayout;
import io.dropwizard.jersey.validation.Validators;
import io.dropwizard.logging.common.BootstrapLogging;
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

  /** Returns the exit status. After 0 from {@code server}, the node runs on in its own threads. */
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
      run(arguments[0], arguments[1]);
      return 0;
    } catch (Exception e) {
      LOG.debug("Cannot start", e);
      // Stopping the log flushes it, so that the reason is the last line.
      LoggingUtil.getLoggerContext().stop();
      System.err.println("alterflow: " + LogLayout.oneLine(reason(e)));
      return 1;
    }
  }

  private static void run(String command, String file) throws Exception {
    if (command.equals("check")) {
      BootstrapLogging.bootstrap();
      new ConfigurationFile(Validators.newValidator(), System.getenv()).read(Path.of(file));
      System.out.println(file + " is a valid configuration");
    } else {
      // The JDBC driver converts stored times through the default zone. In a zone with daylight
      // saving time, it would shift those that fall into the skipped hour.
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
      new AlterflowApplication(FaultPoints.NONE).serve(file);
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
