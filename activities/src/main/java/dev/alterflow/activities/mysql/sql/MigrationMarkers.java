package dev.alterflow.activities.mysql.sql;

import dev.alterflow.api.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Obeys the comments with which migration tools divide a file: goose, dbmate, sql-migrate and Play.
 * To MySQL they are only comments, so it would run the "down" half too, and drop what the "up" half
 * has just made. As in those tools, a marker is a line, whatever stands around it.
 */
final class MigrationMarkers {
  private static final Pattern MARKER =
      Pattern.compile(
          "^[ \\t]*+(?:--|#)[ \\t-]*+(?:(?:\\+goose|\\+migrate)[ \\t]++|migrate:|!|//[ \\t]*+@)"
              + "(?:(?<up>ups?)|(?<down>downs?|undo)|(?<begin>StatementBegin)|StatementEnd)\\b.*",
          Pattern.CASE_INSENSITIVE | Pattern.MULTILINE | Pattern.UNIX_LINES);

  private static final String DELIMITER = "$end-of-block$";

  private MigrationMarkers() {}

  /** Returns the text without its "down" parts. Every line that is left keeps its number. */
  static String upHalf(Source script) {
    String text = script.text();
    Matcher marker = MARKER.matcher(text);
    StringBuilder kept = new StringBuilder();
    int position = 0;
    int firstDown = -1;
    boolean hasUp = false;
    boolean inDown = false;
    while (marker.find()) {
      if (inDown) {
        kept.append("\n".repeat(Source.lineEnds(text, position, marker.start())));
      } else {
        kept.append(text, position, marker.start());
      }
      position = marker.end();
      if (marker.group("up") != null) {
        kept.append(marker.group());
        hasUp = true;
        inDown = false;
      } else if (marker.group("down") != null) {
        // The half before it needs no semicolon at its end.
        kept.append(';');
        firstDown = firstDown < 0 ? marker.start() : firstDown;
        inDown = true;
      } else if (!inDown) {
        // Between these two markers, semicolons do not end a stored program.
        kept.append(
            marker.group("begin") != null ? "DELIMITER " + DELIMITER : DELIMITER + " DELIMITER ;");
      }
    }
    if (firstDown >= 0 && !hasUp) {
      throw script.refusalAt(
          firstDown,
          ErrorCode.INVALID_REQUEST,
          "it starts the \"down\" half of a migration, but no line marks an \"up\" half."
              + " Submit only the half that should run, without this line");
    }
    if (!hasUp) {
      return text;
    }
    return (inDown ? kept : kept.append(text, position, text.length())).toString();
  }
}
