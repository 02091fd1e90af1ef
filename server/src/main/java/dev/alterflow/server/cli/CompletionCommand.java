package dev.alterflow.server.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Print the completion script for bash and zsh.",
    footer = "  source <(alterflow completion)")
final class CompletionCommand implements Callable<Integer> {
  private final Invocation invocation;

  CompletionCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String script = AutoComplete.bash("alterflow", Cli.commands(invocation, ""));
    return invocation.done(Map.of("script", script), out -> out.writer().println(script));
  }
}
