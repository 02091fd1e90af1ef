package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import dev.alterflow.activities.mysql.key.CharacterSets;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement as a QUERY_EVENT holds it.
 *
 * @param schema the session's default schema, or empty
 * @param asUtf8 the same bytes read as UTF-8, if that is possible and gives another text
 * @param collationServer the id of the session's collation_server, or 0 if the event lacks it
 * @param whole false if only the start of a very long statement was kept
 */
record LoggedStatement(
    String schema,
    String text,
    @Nullable String asUtf8,
    long sqlMode,
    int collationServer,
    boolean whole) {
  /** Bounds the heap that an event takes. A longer write counts as one that may touch the table. */
  private static final int MAX_BYTES = 1 << 20;

  private static final int Q_FLAGS2_CODE = 0;
  private static final int Q_SQL_MODE_CODE = 1;
  private static final int Q_AUTO_INCREMENT = 3;
  private static final int Q_CHARSET_CODE = 4;
  private static final int Q_CATALOG_NZ_CODE = 6;

  private static final long ANSI_QUOTES = 1 << 2;
  private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

  /** Reads a QUERY_EVENT, or an EXECUTE_LOAD_QUERY_EVENT, whose header has some extra bytes. */
  static LoggedStatement read(EventBody event, int extraHeader) throws IOException {
    event.skipExactly(8);
    int schemaLength = event.oneByte();
    event.skipExactly(2);
    long statusLength = event.littleEndian(2);
    event.skipExactly(extraHeader);
    long afterStatus = event.remaining() - statusLength;
    long sqlMode = 0;
    int collationServer = 0;
    Charset charset = UTF_8;
    // The status variables come in a fixed order, with these first.
    for (boolean known = true; known && event.remaining() > afterStatus; ) {
      switch (event.oneByte()) {
        case Q_FLAGS2_CODE, Q_AUTO_INCREMENT -> event.skipExactly(4);
        case Q_SQL_MODE_CODE -> sqlMode = event.littleEndian(8);
        case Q_CATALOG_NZ_CODE -> event.skipExactly(event.oneByte());
        case Q_CHARSET_CODE -> {
          charset = CharacterSets.ofCollation((int) event.littleEndian(2)).orElse(UTF_8);
          event.skipExactly(2); // collation_connection
          collationServer = (int) event.littleEndian(2);
          known = false;
        }
        default -> known = false;
      }
    }
    event.skipExactly(event.remaining() - afterStatus);
    String schema = event.text(schemaLength);
    event.skipExactly(1);
    byte[] bytes = event.bytes(Math.min(event.remaining(), MAX_BYTES));
    String text = new String(bytes, charset);
    String asUtf8 = Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : text;
    return new LoggedStatement(
        schema,
        text,
        asUtf8.equals(text) ? null : asUtf8,
        sqlMode,
        collationServer,
        event.remaining() == 0);
  }

  /**
   * Returns the statement in each way that its bytes may be meant. What the server rewrites, such
   * as DROP TABLE, is in UTF-8 whatever character set the event names. And in latin1 and its like,
   * MySQL takes a no-break space for a space.
   */
  List<LoggedStatement> decodings() {
    return Stream.of(text, text.replace('\u00A0', ' '), requireNonNullElse(asUtf8, text))
        .distinct()
        .map(decoded -> new LoggedStatement(schema, decoded, null, sqlMode, collationServer, whole))
        .toList();
  }

  Cursor cursor() {
    return new Cursor(
        text,
        new Dialect(
            Dialect.ANY_VERSION,
            (sqlMode & ANSI_QUOTES) != 0,
            (sqlMode & NO_BACKSLASH_ESCAPES) == 0));
  }
}
