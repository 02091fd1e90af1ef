package dev.alterflow.server.gateway;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.sql.Dialect;

/**
 * Finds the semicolon that ends a statement which arrives in pieces, and is too long to hold for
 * the lexer. It knows only quotes and comments, so the statement must define no stored program.
 */
final class StatementEnd {
  private enum Place {
    CODE,
    AFTER_SLASH,
    AFTER_DASH,
    AFTER_DASHES,
    QUOTES,
    AFTER_BACKSLASH,
    LINE_COMMENT,
    COMMENT_START,
    COMMENT,
    AFTER_STAR,
    UNSURE
  }

  private final Dialect dialect;
  private Place place = Place.CODE;
  private byte quote;

  StatementEnd(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Whether it has met a version comment, after which it finds no end. */
  boolean isUnsure() {
    return place == Place.UNSURE;
  }

  /** Reads the next piece. Returns the offset of the semicolon, or -1 if the statement goes on. */
  int find(byte[] piece, int from, int to) {
    for (int at = from; at < to; at++) {
      place = after(piece[at]);
      if (place == Place.CODE && piece[at] == ';') {
        return at;
      }
    }
    return -1;
  }

  private Place after(byte next) {
    return switch (place) {
      case CODE -> inCode(next);
      case AFTER_SLASH -> next == '*' ? Place.COMMENT_START : inCode(next);
      case AFTER_DASH -> next == '-' ? Place.AFTER_DASHES : inCode(next);
      case AFTER_DASHES -> afterDashes(next);
      case QUOTES -> inQuotes(next);
      case AFTER_BACKSLASH -> Place.QUOTES;
      case LINE_COMMENT -> next == '\n' ? Place.CODE : Place.LINE_COMMENT;
      case COMMENT_START -> next == '!' ? Place.UNSURE : inComment(next);
      case COMMENT -> inComment(next);
      case AFTER_STAR -> next == '/' ? Place.CODE : inComment(next);
      case UNSURE -> Place.UNSURE;
    };
  }

  private Place inCode(byte next) {
    quote = next;
    return switch (next) {
      case '\'', '"', '`' -> Place.QUOTES;
      case '/' -> Place.AFTER_SLASH;
      case '-' -> Place.AFTER_DASH;
      case '#' -> Place.LINE_COMMENT;
      default -> Place.CODE;
    };
  }

  /**
   * Whether a byte beyond ASCII is a space, and so starts a comment, depends on the character set.
   */
  private Place afterDashes(byte next) {
    if (next < 0) {
      return Place.UNSURE;
    }
    if (next <= ' ' || next == Ascii.DEL) {
      return next == '\n' ? Place.CODE : Place.LINE_COMMENT;
    }
    return next == '-' ? Place.AFTER_DASHES : inCode(next);
  }

  /** A doubled quote reads as the end of one string and the start of the next. */
  private Place inQuotes(byte next) {
    if (next == '\\') {
      boolean name = quote == '`' || (quote == '"' && dialect.ansiQuotes());
      return !name && dialect.backslashEscapes() ? Place.AFTER_BACKSLASH : Place.QUOTES;
    }
    return next == quote ? Place.CODE : Place.QUOTES;
  }

  private static Place inComment(byte next) {
    return next == '*' ? Place.AFTER_STAR : Place.COMMENT;
  }
}
