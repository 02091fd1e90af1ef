package dev.alterflow.server;

import dev.alterflow.server.cli.Cli;
import java.util.Set;

/** The jar's entry point. A client command loads none of Dropwizard, so that it starts quickly. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    boolean node = arguments.length > 0 && Set.of("server", "check").contains(arguments[0]);
    int status = node ? NodeCommands.run(arguments) : Cli.run(arguments);
    if (status != 0 || !node) {
      System.exit(status);
    }
  }
}
