package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a terminal, in characters. */
record Screen(int columns, int rows) {
  /** For a terminal that reports no size, as a serial line or a new container's does. */
  static final Screen CLASSIC = new Screen(80, 24);

  private static final Pattern STTY_SIZE = Pattern.compile("([1-9]\\d{0,4}) ([1-9]\\d{0,4})");

  /**
   * Asks {@code stty}, because Java knows neither a terminal's size nor, once standard input is
   * redirected, that there is one.
   */
  static Optional<Screen> ofStandardOutput() {
    try {
      Process stty =
          new ProcessBuilder("/bin/sh", "-c", "test -t 1 && exec stty size <&1 >&2")
              .redirectOutput(Redirect.INHERIT)
              .start();
      String answer = new String(stty.getErrorStream().readNBytes(200), UTF_8).strip();
      Matcher size = STTY_SIZE.matcher(answer);
      if (size.matches()) {
        return Optional.of(
            new Screen(Integer.parseInt(size.group(2)), Integer.parseInt(size.group(1))));
      }
      return answer.isEmpty() ? Optional.empty() : Optional.of(CLASSIC);
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }
}
