package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_INVALID_CHARACTER_STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.Token;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a client's session that decide what a statement's text means.
 *
 * @param characterSet its character_set_client
 * @param collation its collation_connection
 * @param results its character_set_results
 */
record SessionState(
    @Nullable String database,
    String sqlMode,
    String characterSet,
    String collation,
    @Nullable String results) {
  private static final String UTF8 = "utf8mb4";

  /** Questions to a session while it reads and writes UTF-8. */
  interface Questions<T> {
    T ask() throws SQLException;
  }

  static SessionState read(TargetConnection target) throws SQLException {
    List<@Nullable String> row =
        values(
            target,
            "DATABASE()",
            "@@sql_mode",
            "@@character_set_client",
            "@@collation_connection",
            "@@character_set_results");
    return new SessionState(
        row.get(0),
        requireNonNull(row.get(1)),
        requireNonNull(row.get(2)),
        requireNonNull(row.get(3)),
        row.get(4));
  }

  /** Evaluates expressions whatever the session's character sets and sql_select_limit are. */
  static List<@Nullable String> values(TargetConnection target, String... expressions)
      throws SQLException {
    String columns =
        Stream.of(expressions)
            .map(one -> "CAST(CONVERT(" + one + " USING utf8mb4) AS BINARY)")
            .collect(joining(", "));
    return target.query("SELECT " + columns + " LIMIT 1").get(0);
  }

  /** Switches the session to UTF-8 for the time of the questions. */
  <T> T inUtf8(TargetConnection target, Questions<T> questions) throws SQLException {
    if (characterSet.equals(UTF8) && collation.startsWith(UTF8) && UTF8.equals(results)) {
      return questions.ask();
    }
    target.query("SET NAMES " + UTF8);
    try {
      return questions.ask();
    } catch (ErrorPacket e) {
      // Its message is in UTF-8, and so has yet to be converted for the client.
      throw new SQLException(e.getMessage(), e.getSQLState(), e.getErrorCode(), e);
    } finally {
      target.query(
          "SET character_set_client = '%s', collation_connection = '%s', character_set_results = %s"
              .formatted(characterSet, collation, results == null ? "NULL" : "'" + results + "'"));
    }
  }

  /**
   * Returns a statement as Unicode, in which jobs are stored. It is refused if that could change
   * one of its values. MySQL does the conversion, as its tables differ from Java's.
   */
  String decode(Client client, byte[] text) throws SQLException {
    if (characterSet.equals("swe7")) {
      // It has letters in the place of some ASCII signs, so we would check one name and change
      // another.
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "The character set swe7 is not supported. Use SET NAMES utf8mb4");
    }
    boolean ascii = IntStream.range(0, text.length).allMatch(i -> text[i] >= 0);
    if (ascii || characterSet.startsWith("utf8") || characterSet.equals("binary")) {
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString();
      } catch (CharacterCodingException e) {
        throw notText();
      }
    }
    String hex = HexFormat.of().formatHex(text);
    String sql = values(client.target(), "_" + characterSet + " x'" + hex + "'").get(0);
    if (sql == null || collation.equals("binary") || hasRawBytes(sql, client.serverVersion())) {
      throw notText();
    }
    String back =
        values(client.target(), "HEX(CONVERT(" + Quote.text(sql) + " USING " + characterSet + "))")
            .get(0);
    if (!hex.equalsIgnoreCase(back)) {
      throw notText();
    }
    return sql;
  }

  /** After an introducer such as _binary, MySQL takes a string's bytes as they were sent. */
  private boolean hasRawBytes(String sql, int serverVersion) {
    Cursor cursor = new Cursor(sql, Dialect.of(serverVersion, sqlMode));
    while (!cursor.atEnd()) {
      boolean introduced = cursor.previous().key().startsWith("_");
      Token token = cursor.next();
      if (introduced
          && token.kind() == Token.Kind.STRING
          && !CharMatcher.ascii().matchesAllOf(token.text())) {
        return true;
      }
    }
    return false;
  }

  private SQLException notText() {
    return new SQLException(
        "Alterflow cannot store this statement, as some of its bytes are not text in "
            + characterSet
            + ". Write binary values in hexadecimal, such as x'FF'",
        "HY000",
        ER_INVALID_CHARACTER_STRING);
  }
}
