package dev.alterflow.server.cli;

import static java.util.Objects.requireNonNullElse;
import static picocli.CommandLine.ScopeType.INHERIT;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The client commands. Nothing here may reach Dropwizard, which takes seconds to load. */
@Command(
    name = "alterflow",
    description = "Runs schema changes on MySQL: online, many at once, and through any crash.",
    synopsisSubcommandLabel = "COMMAND",
    scope = INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  alterflow plan -d shop -f migration.sql",
      "  alterflow submit -d shop 'ALTER TABLE orders MODIFY id BIGINT NOT NULL'",
      "  alterflow submit --help",
      "",
      "Environment:",
      "  ALTERFLOW_URL    The node to call; by default " + Invocation.DEFAULT_URL,
      "  ALTERFLOW_TOKEN  Your token, if the node asks for one",
      "",
      "Exit status:",
      "  0 done or ready    1 a job failed or was cancelled    2 refused",
      "  3 unreachable      4 still going"
    })
public final class Cli {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = INHERIT,
      order = 99,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Cli() {}

  /** Runs one command in this process's shell, and returns its exit status. */
  public static int run(String[] args) {
    ThreadGroup threads = new ThreadGroup("command");
    try {
      return CompletableFuture.supplyAsync(
              () -> run(List.of(args), Shell.ofThisProcess()),
              command -> new Thread(threads, command, "command").start())
          .join();
    } finally {
      // Java 17 cannot close an HTTP client, and on exit waits 300 ms for its selector thread.
      threads.interrupt();
    }
  }

  static int run(List<String> args, Shell shell) {
    Invocation invocation = new Invocation(shell);
    try {
      CommandLine commands = commands(invocation, args.isEmpty() ? "" : args.get(0));
      return commands.execute(Arguments.prepare(args).toArray(String[]::new));
    } catch (AlterflowException e) {
      invocation.json |= args.contains("--json");
      return invocation.report(e).code();
    }
  }

  /**
   * Builds only the wanted command if it is known, as reading them all takes a tenth of a second.
   */
  static CommandLine commands(Invocation invocation, String wanted) {
    CommandLine root = new CommandLine(new Cli()).addMixin("invocation", invocation);
    Map<String, Supplier<Object>> all = subcommands(invocation);
    all.forEach(
        (name, command) -> {
          if (name.equals(wanted) || !all.containsKey(wanted)) {
            root.addSubcommand(name, command.get());
          }
        });
    String version = Cli.class.getPackage().getImplementationVersion();
    root.getCommandSpec().version("alterflow " + requireNonNullElse(version, "(not packaged)"));
    Choices.register(root);
    return root.setExpandAtFiles(false)
        .setOut(invocation.out().writer())
        .setErr(invocation.err().writer())
        .registerConverter(Duration.class, Cli::duration)
        .setParameterExceptionHandler((mistake, args) -> explain(mistake, args, invocation))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (failure instanceof AlterflowException refusal) {
                return invocation.report(refusal).code();
              }
              String message = "The command met a bug: " + failure;
              return invocation.report(new AlterflowException(ErrorCode.INTERNAL, message)).code();
            });
  }

  private static Map<String, Supplier<Object>> subcommands(Invocation invocation) {
    Map<String, Supplier<Object>> all = new LinkedHashMap<>();
    all.put("submit", () -> new SubmitCommand(invocation));
    all.put("plan", () -> new PlanCommand(invocation));
    all.put("jobs", () -> new JobsCommand(invocation));
    all.put("show", () -> new ShowCommand(invocation));
    all.put("watch", () -> new WatchCommand(invocation));
    all.put("tune", () -> new TuneCommand(invocation));
    all.put("pause", () -> new ActionCommand.Pause(invocation));
    all.put("resume", () -> new ActionCommand.Resume(invocation));
    all.put("cancel", () -> new ActionCommand.Cancel(invocation));
    all.put("cut-over", () -> new ActionCommand.CutOver(invocation));
    all.put("retry", () -> new RetryCommand(invocation));
    all.put("revert", () -> new RevertCommand(invocation));
    all.put("purge", () -> new PurgeCommand(invocation));
    all.put("rollout", () -> new RolloutCommand(invocation));
    all.put("target", () -> new TargetCommand(invocation));
    all.put("server", NodeCommand.Server::new);
    all.put("check", NodeCommand.Check::new);
    all.put("completion", () -> new CompletionCommand(invocation));
    return all;
  }

  private static int explain(ParameterException mistake, String[] args, Invocation invocation) {
    CommandLine command = mistake.getCommandLine();
    // Parsing stopped at the mistake, perhaps short of this flag.
    invocation.json |= List.of(args).contains("--json");
    if (args.length == 0) {
      command.usage(command.getErr());
      return ExitStatus.REFUSED.code();
    }
    String message = Text.shorten(String.valueOf(mistake.getMessage()), 300);
    ExitStatus status =
        invocation.report(new AlterflowException(ErrorCode.INVALID_REQUEST, message));
    if (mistake instanceof UnmatchedArgumentException unmatched) {
      unmatched.printSuggestions(command.getErr());
    }
    invocation.err().line("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return status.code();
  }

  private static Duration duration(String text) {
    return Quantities.parseDuration(text)
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is not a duration such as 90s, 10m or 1h30m"));
  }
}
