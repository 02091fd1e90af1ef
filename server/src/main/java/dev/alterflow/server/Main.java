package dev.alterflow.server;

import dev.alterflow.server.cli.Cli;
import java.util.Locale;
import java.util.Set;

/** The jar's entry point. A client command loads none of Dropwizard, so that it starts quickly. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // SQL is built with %d, which in a locale such as ar_EG writes digits that MySQL cannot read.
    Locale.setDefault(Locale.ROOT);
    boolean node = arguments.length > 0 && Set.of("server", "check").contains(arguments[0]);
    int status = node ? NodeCommands.run(arguments) : Cli.run(arguments);
    if (status != 0 || !node) {
      System.exit(status);
    }
  }
}
