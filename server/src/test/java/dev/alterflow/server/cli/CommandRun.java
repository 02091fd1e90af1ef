package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a command printed and returned when it was run in this process. */
record CommandRun(int status, String out, String err) {
  static CommandRun of(Map<String, String> environment, String... args) {
    return of(environment, new byte[0], Optional.empty(), args);
  }

  static CommandRun of(
      Map<String, String> environment, byte[] input, Optional<Screen> screen, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Shell shell = new Shell(environment, new ByteArrayInputStream(input), out, err, () -> screen);
    return new CommandRun(Cli.run(List.of(args), shell), out.toString(UTF_8), err.toString(UTF_8));
  }

  CommandRun expect(int expected) {
    assertThat(status).as("the status after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
