package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins consecutive statements on rows into the text of one job, and splits that text again. */
public final class RowRun {
  /** Each is held in memory with its names while its script is read. */
  static final int MAX_PARTS = 100_000;

  /** Segments are stored with the job, in a column of 64 KiB. */
  private static final int MAX_SEGMENTS_LENGTH = 24_000;

  private static final String SEPARATOR = ";\n";

  /**
   * A stretch of a run's text whose statements share a database and settings. The text between two
   * segments shows the USE or SET that made the difference, and is never run.
   */
  public record Segment(int start, int end, @Nullable String database, SessionSettings session) {}

  private final List<Statement> parts = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder settingsText = new StringBuilder();

  /** Takes a USE or a SET that stands after the last statement. */
  void addSetting(Source setting) {
    Cursor cursor = new Cursor(setting);
    if (!parts.isEmpty() && (cursor.at("USE") || cursor.at("SET"))) {
      settingsText.append(SEPARATOR).append(setting.text());
    }
  }

  void add(Statement part) {
    Statement last = Iterables.getLast(parts, null);
    boolean goesOn = last != null && part.sharesSessionWith(last);
    if (last != null) {
      text.append(goesOn ? "" : settingsText).append(SEPARATOR);
    }
    settingsText.setLength(0);
    int start = goesOn ? segments.remove(segments.size() - 1).start() : text.length();
    text.append(part.sql());
    segments.add(new Segment(start, text.length(), part.database(), part.session()));
    parts.add(part);
    if (last != null && !goesOn && Utf8.encodedLength(Json.write(segments)) > MAX_SEGMENTS_LENGTH) {
      throw Source.refusal(
          ErrorCode.TOO_LARGE,
          part.line(),
          "the database or the settings change too often between these statements on rows. Submit them in parts");
    }
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  /** Returns the statement that stands for the whole run. */
  Statement finish() {
    return whole(text.toString(), parts, segments.size() == 1 ? List.of() : segments);
  }

  /** Splits a run's text. Each statement's line is then that within the text. */
  public static Statement reread(String sql, List<Segment> segments, int serverVersion) {
    List<Statement> parts = new ArrayList<>();
    for (Segment segment : segments) {
      Dialect dialect = Dialect.of(serverVersion, segment.session().sqlMode());
      ScriptSplitter splitter =
          new ScriptSplitter(sql.substring(segment.start(), segment.end()), program -> true);
      int linesBefore = Source.lineEnds(sql, 0, segment.start());
      for (Source next = splitter.next(dialect); next != null; next = splitter.next(dialect)) {
        Source source = new Source(next.text(), linesBefore + next.firstLine(), dialect);
        parts.add(RowStatementReader.read(source, segment.database(), segment.session()));
      }
    }
    return parts.get(0).type() == StatementType.BATCHED_DATA
        ? parts.get(0)
        : whole(sql, parts, segments.size() == 1 ? List.of() : segments);
  }

  private static Statement whole(String sql, List<Statement> parts, List<Segment> segments) {
    Statement first = parts.get(0);
    return new Statement(
        sql,
        first.line(),
        first.database(),
        first.session(),
        first.dialect(),
        StatementType.DATA,
        parts.stream().flatMap(part -> part.changes().stream()).distinct().toList(),
        parts.stream().flatMap(part -> part.reads().stream()).distinct().toList(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null,
        new Statement.Run(List.copyOf(parts), List.copyOf(segments)));
  }
}
