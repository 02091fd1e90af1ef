package dev.alterflow.server.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.NodeUnreachableException;
import dev.alterflow.api.Problem;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** One run of the command line: the flags that every command has, its output and its node. */
final class Invocation {
  static final String DEFAULT_URL = "http://127.0.0.1:8080";

  @Option(
      names = "--json",
      scope = INHERIT,
      order = 97,
      description = "Print one JSON document; all else goes to standard error.")
  boolean json;

  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = INHERIT,
      order = 98,
      description = "The node to call, in place of ALTERFLOW_URL.")
  @Nullable String url;

  private final Shell shell;
  private final Output out;
  private final Output err;

  Invocation(Shell shell) {
    this.shell = shell;
    this.out = new Output(shell.out());
    this.err = new Output(shell.err());
  }

  Shell shell() {
    return shell;
  }

  Output out() {
    return out;
  }

  Output err() {
    return err;
  }

  /** Where words for a person go. */
  Output words() {
    return json ? err : out;
  }

  AlterflowClient connect() {
    String address = url != null ? url : shell.variable("ALTERFLOW_URL").orElse(DEFAULT_URL);
    try {
      URI node = new URI(address);
      HttpClient.Builder http = AlterflowClient.newHttpClient();
      if ("http".equals(node.getScheme())) {
        http.sslContext(new NoTls()).sslParameters(new SSLParameters());
      }
      return new AlterflowClient(
          node, shell.variable("ALTERFLOW_TOKEN").orElse(null), http.build());
    } catch (URISyntaxException e) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "The node's URL must look like " + DEFAULT_URL + ". Check ALTERFLOW_URL or --url");
    }
  }

  /** Prints a command's result, as JSON or in words. */
  void answer(Object document, Consumer<Output> inWords) {
    if (json) {
      out.json(document);
    } else {
      inWords.accept(out);
    }
  }

  /** Prints the result of a command that has succeeded, and returns its exit status. */
  int done(Object document, Consumer<Output> inWords) {
    answer(document, inWords);
    return ExitStatus.DONE.code();
  }

  /** Reports a request that got no answer, with the advice if it can have reached the node. */
  ExitStatus reportUnknownOutcome(NodeUnreachableException failure, String advice) {
    ExitStatus status = report(failure);
    if (!(failure.getCause() instanceof ConnectException)) {
      err.line(advice);
    }
    return status;
  }

  ExitStatus report(AlterflowException failure) {
    Problem problem = failure.problem();
    if (json) {
      out.json(Map.of("error", problem));
    }
    err.line("alterflow: " + JobText.problem(problem));
    if (failure.is(ErrorCode.UNAUTHENTICATED)) {
      err.line("The command line takes its token from ALTERFLOW_TOKEN.");
    } else if (failure instanceof NodeUnreachableException
        && url == null
        && shell.variable("ALTERFLOW_URL").isEmpty()) {
      err.line("If the node is elsewhere, set ALTERFLOW_URL.");
    }
    return failure.is(ErrorCode.UNAVAILABLE) ? ExitStatus.UNREACHABLE : ExitStatus.REFUSED;
  }

  /**
   * Spares a plain connection the quarter of a second that loading ciphers and certificates takes.
   */
  private static final class NoTls extends SSLContext {
    NoTls() {
      super(null, null, "none");
    }
  }
}
