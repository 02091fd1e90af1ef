package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.alterflow.activities.mysql.key.CharacterSets;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement as a query event holds it.
 *
 * @param schema the session's default schema, or empty
 * @param whole false if only the start of a very long statement was kept
 */
record LoggedStatement(
    String schema, String text, @Nullable String asUtf8, long sqlMode, boolean whole) {
  /** Far above any DDL; a write of this size counts as one that may touch the table. */
  private static final int MOST_BYTES = 1 << 20;

  private static final long ANSI_QUOTES = 1 << 2;
  private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

  /** Reads a query event, or with extra bytes in its header the like event of LOAD DATA. */
  static LoggedStatement read(EventBody event, int extraHeader) throws IOException {
    event.pass(8);
    int schemaLength = event.oneByte();
    event.pass(2);
    long statusLength = event.littleEndian(2);
    event.pass(extraHeader);
    long afterStatus = event.remaining() - statusLength;
    long sqlMode = 0;
    Charset charset = UTF_8;
    // The session's settings come in a fixed order, with these first.
    for (boolean known = true; known && event.remaining() > afterStatus; ) {
      switch (event.oneByte()) {
        case 0, 3 -> event.pass(4);
        case 1 -> sqlMode = event.littleEndian(8);
        case 6 -> event.pass(event.oneByte());
        case 4 -> {
          charset = CharacterSets.ofCollation((int) event.littleEndian(2)).orElse(UTF_8);
          known = false;
        }
        default -> known = false;
      }
    }
    event.pass(event.remaining() - afterStatus);
    String schema = event.text(schemaLength);
    event.pass(1);
    byte[] bytes = event.bytes(Math.min(event.remaining(), MOST_BYTES));
    String text = new String(bytes, charset);
    String asUtf8 = Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : text;
    return new LoggedStatement(
        schema, text, asUtf8.equals(text) ? null : asUtf8, sqlMode, event.remaining() == 0);
  }

  /**
   * Returns the statement's words in each reading. What the server rewrites, such as DROP TABLE, is
   * in UTF-8 whatever character set the event names.
   */
  List<Words> readings() {
    return Stream.concat(Stream.of(text), Stream.ofNullable(asUtf8))
        .map(
            reading ->
                Words.of(
                    reading, (sqlMode & ANSI_QUOTES) != 0, (sqlMode & NO_BACKSLASH_ESCAPES) == 0))
        .toList();
  }
}
