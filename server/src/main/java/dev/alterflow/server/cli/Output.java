package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.api.Json;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;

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

  /** Prints the lines of a diff, with the added ones in green and the removed ones in red. */
  void diff(String margin, List<String> lines, boolean colour) {
    for (String line : lines) {
      String text = margin + Text.printable(line.replace("\t", "    "));
      String code = line.startsWith("+") ? "\033[32m" : line.startsWith("-") ? "\033[31m" : "";
      writer.println(colour && !code.isEmpty() ? code + text + "\033[m" : text);
    }
  }

  void json(Object document) {
    writer.println(Text.printableJson(Json.write(document)));
  }

  /** The stream itself, for our own control sequences and fixed texts. */
  PrintWriter writer() {
    return writer;
  }
}
