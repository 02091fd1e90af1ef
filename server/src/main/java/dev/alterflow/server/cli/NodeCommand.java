package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * The commands that start Dropwizard, as help and completion know them. The jar's entry point runs
 * them itself, so they come here only when a client's flag stands before them.
 */
abstract class NodeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "CONFIG.yml", description = "The node's configuration.")
  @Nullable Path configuration;

  @Override
  public Integer call() {
    throw new AlterflowException(
        ErrorCode.INVALID_REQUEST,
        "'server' and 'check' take a configuration file and no flags: alterflow server "
            + configuration);
  }

  @Command(
      description = "Start a node: the API, the dashboard and the workers.",
      footer = "  alterflow server alterflow.yml")
  static final class Server extends NodeCommand {}

  @Command(
      description = "Check a node's configuration file without starting it.",
      footer = "  alterflow check alterflow.yml")
  static final class Check extends NodeCommand {}
}
