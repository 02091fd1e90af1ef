package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.api.Json;
import java.io.OutputStream;
import java.io.PrintWriter;

/** A stream of lines, in UTF-8 whatever the locale, on which users' text stays text. */
final class Output {
  private final PrintWriter writer;

  Output(OutputStream stream) {
    writer = new PrintWriter(stream, true, UTF_8);
  }

  /** Prints exactly one line; a line break in the text is shown, so it cannot forge another. */
  void line(String text) {
    writer.println(Text.printable(text));
  }

  /** Prints text of several lines, each behind the same margin. */
  void block(String margin, String text) {
    text.lines().forEach(line -> line(margin + line.replace("\t", "    ")));
  }

  void json(Object document) {
    writer.println(Text.printableJson(Json.write(document)));
  }

  /** The stream itself, for our own control sequences and fixed texts. */
  PrintWriter writer() {
    return writer;
  }
}
