package dev.alterflow.server.cli;

import dev.alterflow.api.Job;
import dev.alterflow.api.Warning;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Shows watched jobs: as lines that stay, and on a terminal as a board below them that moves. */
final class ProgressView {
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";
  private static final String ERASE_BELOW = "\r\033[J";

  private final Output out;
  private final Supplier<Optional<Screen>> measure;
  private final JobLog log;
  private Optional<Screen> screen;
  private List<String> board = List.of();

  ProgressView(Invocation invocation) {
    out = invocation.words();
    measure = invocation.shell().screen();
    screen = invocation.json ? Optional.empty() : measure.get();
    log = new JobLog(screen.isEmpty());
  }

  void show(List<Job> jobs) {
    if (screen.isPresent()) {
      Optional<Screen> last = screen;
      screen = measure.get().or(() -> last);
    }
    paint(
        log.newLines(jobs, Instant.now()),
        screen.map(size -> Board.lines(jobs, size)).orElse(List.of()));
  }

  /** Prints the news, and on a terminal one bar below them. Returns whether there is a terminal. */
  boolean showBar(List<String> news, double percent, String text) {
    paint(
        news,
        screen
            .map(size -> List.of(Text.shorten(Board.bar(percent, size) + text, size.columns() - 1)))
            .orElse(List.of()));
    return screen.isPresent();
  }

  void warn(long id, List<Warning> warnings) {
    paint(log.newWarnings(id, warnings), board);
  }

  void note(String text) {
    paint(List.of(text), board);
  }

  void close() {
    paint(List.of(), List.of());
  }

  /** Writes once, so that the board does not flicker and a kill never leaves wrapping off. */
  private void paint(List<String> news, List<String> next) {
    StringBuilder text = new StringBuilder();
    if (!board.isEmpty()) {
      text.append("\033[").append(board.size()).append('A').append(ERASE_BELOW);
    }
    news.forEach(line -> text.append(Text.printable(line)).append('\n'));
    if (!next.isEmpty()) {
      // A terminal that counts a character wider than we do would wrap, and shift every redraw.
      text.append(WRAP_OFF).append(String.join("\n", next)).append('\n').append(WRAP_ON);
    }
    board = next;
    out.writer().print(text);
    out.writer().flush();
  }
}
