package dev.alterflow.activities.mysql.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A query as a client sends it to a server: bytes in the connection's character set, with none of
 * the delimiters and markers of a script. It is lexed with one character for each byte, so an
 * offset in a token is an offset in the bytes.
 */
public final class ClientText {
  /** A statement that starts with any other word is {@link Kind#OTHER}, unless it is batched. */
  public static final Set<String> WATCHED_VERBS =
      Set.of(
          "CREATE",
          "ALTER",
          "DROP",
          "RENAME",
          "TRUNCATE",
          "ANALYZE",
          "OPTIMIZE",
          "PREPARE",
          "EXECUTE",
          "ADMIN");

  public static final Set<String> BATCHABLE_VERBS = Set.of("UPDATE", "DELETE", "WITH");

  /** In these character sets, a character's second byte may be that of a backslash or backtick. */
  private static final Map<String, CharMatcher> LEAD_BYTES =
      Map.of(
          "gbk", CharMatcher.inRange('\u0081', '\u00FE'),
          "gb18030", CharMatcher.inRange('\u0081', '\u00FE'),
          "big5", CharMatcher.inRange('\u00A1', '\u00F9'),
          "sjis",
              CharMatcher.inRange('\u0081', '\u009F').or(CharMatcher.inRange('\u00E0', '\u00FC')),
          "cp932",
              CharMatcher.inRange('\u0081', '\u009F').or(CharMatcher.inRange('\u00E0', '\u00FC')));

  /** The longest end of a compound statement is END LOOP label. */
  private static final int TOKENS_OF_AN_END = 3;

  /** Most statements show their kind within this many bytes, and a long one need not be copied. */
  private static final int HEAD_LENGTH = 1024;

  /** What a statement is to the gateway. */
  public enum Kind {
    /** A schema change or a batched statement. */
    CHANGE,
    PREPARE,
    EXECUTE,
    ADMIN,
    OTHER
  }

  /** What is asked of the client's session, only where the bytes alone leave a doubt. */
  public interface Session {
    Reading reading() throws SQLException;

    /** Whether MySQL finds no syntax error in the statement. */
    boolean parses(byte[] statement) throws SQLException;
  }

  /** The settings that decide where quotes end. */
  public record Reading(String sqlMode, String characterSet) {}

  /** The parts of PREPARE name FROM source, as written, with one character for each byte. */
  public record Preparation(String name, String source, boolean fromVariable) {}

  private final byte[] bytes;
  private final String text;
  private final Dialect usual;
  private final Map<String, String> textByCharacterSet = new HashMap<>();

  public ClientText(byte[] bytes, int serverVersion) {
    this.bytes = bytes;
    text = new String(bytes, ISO_8859_1);
    usual = Dialect.of(serverVersion, "");
  }

  /** Returns the kind of a statement. Its first words read alike under all settings. */
  public static Kind kindOf(byte[] statement, int serverVersion) {
    Dialect dialect = Dialect.of(serverVersion, "");
    String ascii = ascii(statement, Math.min(statement.length, HEAD_LENGTH));
    Cursor cursor = new Cursor(ascii, dialect);
    if (cursor.peek(2).end() == HEAD_LENGTH || BATCHABLE_VERBS.contains(cursor.peek().key())) {
      ascii = ascii(statement, statement.length);
      cursor = new Cursor(ascii, dialect);
    }
    String verb = cursor.peek().key();
    if (BATCHABLE_VERBS.contains(verb)) {
      return ascii.contains("/*+") && RowStatementReader.hasHint(cursor) ? Kind.CHANGE : Kind.OTHER;
    }
    return switch (verb) {
      case "PREPARE" -> Kind.PREPARE;
      case "EXECUTE" -> Kind.EXECUTE;
      case "ADMIN" -> Kind.ADMIN;
      case "CREATE", "ALTER", "DROP", "RENAME" ->
          StatementReader.isOtherObject(cursor.peek(1)) && !cursor.peek(2).is("INDEX")
              ? Kind.OTHER
              : Kind.CHANGE;
      default -> WATCHED_VERBS.contains(verb) ? Kind.CHANGE : Kind.OTHER;
    };
  }

  /**
   * Whether the statement at this offset is {@link Kind#OTHER} by its first words, however it goes
   * on. The hint of a batched statement follows its verb, which after WITH may be far off.
   */
  public static boolean startsAsOther(byte[] bytes, int start, int serverVersion) {
    byte[] head = Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + HEAD_LENGTH));
    String ascii = ascii(head, head.length);
    Cursor cursor = new Cursor(ascii, Dialect.of(serverVersion, ""));
    Token verb = cursor.peek();
    if (BATCHABLE_VERBS.contains(verb.key())) {
      return !verb.is("WITH") && cursor.peek(1).end() < head.length && !ascii.contains("/*+");
    }
    return verb.kind() == Token.Kind.WORD
        && verb.end() < head.length
        && !WATCHED_VERBS.contains(verb.key());
  }

  /** Whether a character's second byte may be that of a backslash or backtick. */
  public static boolean hasAsciiSecondBytes(String characterSet) {
    return LEAD_BYTES.containsKey(characterSet);
  }

  /** Returns the offset of the semicolon that ends the statement there, or the text's length. */
  public int endOfStatement(int start, Session session) throws SQLException {
    Extent extent = measure(new Lexer(text, usual, start, null));
    Source source = new Source(text, 1, usual);
    if (dependsOnSettings(start, extent.end())) {
      source = source(session.reading());
      extent = measure(new Lexer(source.text(), source.dialect(), start, null));
    }
    if (!extent.program() || session.parses(Arrays.copyOfRange(bytes, start, extent.end()))) {
      return extent.end();
    }
    // BEGIN and END are legal names, so blocks can be miscounted. MySQL then picks among the ends.
    source = source(session.reading());
    Lexer lexer = new Lexer(source.text(), source.dialect(), start, null);
    int sinceEnd = Integer.MIN_VALUE;
    for (Token token = lexer.next(); !token.isEnd(); token = lexer.next()) {
      if (token.is(";")) {
        if (sinceEnd < TOKENS_OF_AN_END
            && session.parses(Arrays.copyOfRange(bytes, start, token.start()))) {
          return token.start();
        }
        sinceEnd = TOKENS_OF_AN_END;
      }
      sinceEnd = token.is("END") ? 0 : sinceEnd + 1;
    }
    return bytes.length;
  }

  /** Reads a PREPARE statement. Returns nothing if it is malformed. */
  public Optional<Preparation> preparation(Session session) throws SQLException {
    Cursor cursor =
        new Cursor(
            dependsOnSettings(0, bytes.length)
                ? source(session.reading())
                : new Source(text, 1, usual));
    boolean prepares = cursor.accept("PREPARE");
    Token name = cursor.next();
    boolean from = cursor.accept("FROM");
    Token source = cursor.next();
    cursor.accept(";");
    boolean variable = SettingExpression.isUserVariable(source);
    return prepares && from && cursor.atEnd() && (variable || source.kind() == Token.Kind.STRING)
        ? Optional.of(new Preparation(written(name), written(source), variable))
        : Optional.empty();
  }

  /** Some character sets have spaces beyond ASCII. In the others, MySQL finds a syntax error. */
  private static String ascii(byte[] statement, int length) {
    byte[] blanked = new byte[length];
    for (int i = 0; i < length; i++) {
      blanked[i] = statement[i] < ' ' && statement[i] != '\n' ? (byte) ' ' : statement[i];
    }
    return new String(blanked, ISO_8859_1);
  }

  private record Extent(int end, boolean program) {}

  private static Extent measure(Lexer lexer) {
    Token token = lexer.next();
    Nesting nesting = new Nesting(token);
    while (!token.isEnd() && (!token.is(";") || nesting.inBlock())) {
      nesting.add(token);
      token = lexer.next();
    }
    return new Extent(token.start(), nesting.isProgram());
  }

  /** Whether a quote follows a backslash, or a backtick may be the second byte of a character. */
  private boolean dependsOnSettings(int start, int end) {
    for (int i = start + 1; i < end; i++) {
      boolean quote = bytes[i] == '\'' || bytes[i] == '"';
      if ((quote && bytes[i - 1] == '\\') || (bytes[i] == '`' && bytes[i - 1] < 0)) {
        return true;
      }
    }
    return false;
  }

  private Source source(Reading reading) {
    return new Source(
        textByCharacterSet.computeIfAbsent(reading.characterSet(), this::withSecondBytesHidden),
        1,
        Dialect.of(usual.serverVersion(), reading.sqlMode()));
  }

  private String withSecondBytesHidden(String characterSet) {
    CharMatcher lead = LEAD_BYTES.get(characterSet);
    if (lead == null) {
      return text;
    }
    byte[] hidden = bytes.clone();
    for (int i = 0; i + 1 < hidden.length; i++) {
      if (lead.matches(text.charAt(i)) && text.charAt(i + 1) >= '@') {
        hidden[++i] = (byte) 0x80;
      }
    }
    return new String(hidden, ISO_8859_1);
  }

  private String written(Token token) {
    return text.substring(token.start(), token.end());
  }
}
