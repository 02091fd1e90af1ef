package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads the expression on the right of a SET. The target works it out when the script is submitted
 * or planned, with Alterflow's rights, so it must not read a table or a file, write or wait. Every
 * word in it must therefore be a known one, which leaves no way to name a table or a routine.
 */
final class SettingExpression {
  private static final Set<String> WORDS =
      Set.copyOf(
          Splitter.on(' ')
              .splitToList(
                  """
                  SELECT FROM DUAL NULL TRUE FALSE AND OR XOR NOT IS IN BETWEEN LIKE REGEXP RLIKE \
                  CASE WHEN THEN ELSE END IF IFNULL NULLIF ISNULL COALESCE GREATEST LEAST \
                  CONCAT CONCAT_WS REPLACE REGEXP_REPLACE REGEXP_LIKE REGEXP_SUBSTR LOWER UPPER \
                  LCASE UCASE TRIM LTRIM RTRIM BOTH LEADING TRAILING LEFT RIGHT MID SUBSTR \
                  SUBSTRING SUBSTRING_INDEX FOR LENGTH CHAR_LENGTH LOCATE INSTR POSITION \
                  FIND_IN_SET CAST CONVERT AS USING CHAR SIGNED UNSIGNED INTEGER DECIMAL UTF8 \
                  UTF8MB4 _UTF8 _UTF8MB4 DIV MOD ABS POW POWER ROUND FLOOR CEIL CEILING VERSION \
                  NOW UNIX_TIMESTAMP\
                  """));

  private static final String OPERATORS = "()+-*/%,=<>!&|^~";

  private SettingExpression() {}

  /**
   * Reads up to the next assignment, and returns the expression without its comments.
   *
   * @param userVariable gives the literal to put in a user variable's place
   */
  static String read(Cursor cursor, Function<Token, String> userVariable) {
    StringBuilder text = new StringBuilder();
    boolean selects = false;
    while (!cursor.atEnd() && !(cursor.depth() == 0 && (cursor.at(",") || cursor.at(")")))) {
      Token token = cursor.peek();
      if (!isAllowed(token)) {
        throw (selects && cursor.depth() > 0) || cursor.peek(1).is("(") || cursor.peek(1).is(".")
            ? notConstant(cursor)
            : cursor.unexpected("a value, an operator or the end of the statement");
      }
      // Two minus signs that a comment kept from being followed by a space must not start one.
      if (token.start() > cursor.previous().end() || token.is("-")) {
        text.append(' ');
      }
      selects |= token.is("SELECT");
      cursor.next();
      text.append(isUserVariable(token) ? " " + userVariable.apply(token) + " " : token.text());
      if (text.length() > 64 * SettingValue.MAX_LENGTH && token.kind() != Kind.STRING) {
        throw cursor.refusal(ErrorCode.TOO_LARGE, "the expression is too long. Write its value");
      }
    }
    if (text.isEmpty() || cursor.depth() > 0) {
      throw cursor.unexpected(text.isEmpty() ? "a value" : ")");
    }
    return text.toString();
  }

  /** Returns the rest of an assignment, if it is one expression and needs no user variable. */
  static Optional<String> constantAfterEquals(Cursor cursor) {
    cursor.accept(":");
    try {
      cursor.expect("=");
      String text =
          read(
              cursor,
              variable -> {
                throw notConstant(cursor);
              });
      return cursor.atEnd() ? Optional.of(text) : Optional.empty();
    } catch (AlterflowException notConstant) {
      return Optional.empty();
    }
  }

  static boolean isUserVariable(Token token) {
    return token.kind() == Kind.VARIABLE && !token.text().startsWith("@@");
  }

  private static boolean isAllowed(Token token) {
    return switch (token.kind()) {
      case STRING, NUMBER, VARIABLE -> true;
      case WORD -> WORDS.contains(token.key());
      case SYMBOL -> OPERATORS.contains(token.key());
      default -> false;
    };
  }

  private static AlterflowException notConstant(Cursor cursor) {
    cursor.next();
    return cursor.refusal(
        ErrorCode.NOT_DDL,
        "a setting is worked out before the script runs, so it may use variables and simple"
            + " functions such as REPLACE, but no table and no other function. Write the value itself");
  }
}
