package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.io.LittleEndianDataOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An immutable set of GTIDs. A source is a server's UUID, or that, a colon and a tag. The newest
 * run of numbers is kept apart, so that the set after each transaction costs a few bytes.
 */
final class GtidSet {
  private static final GtidSet EMPTY = new GtidSet(new TreeMap<>(), "", 0, 0);
  private static final int TAGGED_FORMAT = 1;

  private final SortedMap<String, ImmutableRangeSet<Long>> earlier;
  private final String runSource;
  private final long runStart;
  private final long runEnd;

  private GtidSet(
      SortedMap<String, ImmutableRangeSet<Long>> earlier, String source, long start, long end) {
    this.earlier = earlier;
    this.runSource = source;
    this.runStart = start;
    this.runEnd = end;
  }

  static GtidSet parse(String text) {
    GtidSet set = EMPTY;
    for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      List<String> fields = Splitter.on(':').splitToList(entry.toLowerCase(Locale.ROOT));
      String source = fields.get(0);
      for (String field : fields.subList(1, fields.size())) {
        if (Character.isDigit(field.charAt(0))) {
          List<String> ends = Splitter.on('-').splitToList(field);
          long last = Long.parseLong(Iterables.getLast(ends));
          set = set.with(source, Long.parseLong(ends.get(0)), last + 1);
        } else {
          source = fields.get(0) + ":" + field;
        }
      }
    }
    return set;
  }

  static String source(byte[] uuid, String tag) {
    String name =
        new StringBuilder(HexFormat.of().formatHex(uuid))
            .insert(20, '-')
            .insert(16, '-')
            .insert(12, '-')
            .insert(8, '-')
            .toString();
    return tag.isEmpty() ? name : name + ":" + tag;
  }

  /** Adds the numbers from start, and below end. */
  GtidSet with(String source, long start, long end) {
    return source.equals(runSource) && start == runEnd
        ? new GtidSet(earlier, source, runStart, end)
        : new GtidSet(all(), source, start, end);
  }

  /** Adds the set that opens each log file. */
  GtidSet withEncoded(EventBody body) throws IOException {
    long header = body.littleEndian(8);
    boolean tagged = header >>> 56 == TAGGED_FORMAT;
    GtidSet set = this;
    for (long sources = tagged ? header << 8 >>> 16 : header; sources > 0; sources--) {
      String source = source(body.bytes(16), tagged ? body.text(body.variableLength()) : "");
      for (long ranges = body.littleEndian(8); ranges > 0; ranges--) {
        set = set.with(source, body.littleEndian(8), body.littleEndian(8));
      }
    }
    return set;
  }

  boolean contains(String source, long number) {
    return (source.equals(runSource) && number >= runStart && number < runEnd)
        || earlier.getOrDefault(source, ImmutableRangeSet.of()).contains(number);
  }

  /** Uses the form with tags only if there are any, as servers before 8.3 do not know it. */
  byte[] encode() throws IOException {
    SortedMap<String, ImmutableRangeSet<Long>> all = all();
    boolean tagged = all.keySet().stream().anyMatch(source -> source.contains(":"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    LittleEndianDataOutputStream out = new LittleEndianDataOutputStream(bytes);
    long count = all.size();
    out.writeLong(tagged ? (long) TAGGED_FORMAT << 56 | count << 8 | TAGGED_FORMAT : count);
    for (Map.Entry<String, ImmutableRangeSet<Long>> entry : all.entrySet()) {
      List<String> source = Splitter.on(':').splitToList(entry.getKey());
      out.write(HexFormat.of().parseHex(source.get(0).replace("-", "")));
      if (tagged) {
        String tag = requireNonNull(Iterables.get(source, 1, ""));
        out.write(tag.length() << 1);
        out.write(tag.getBytes(UTF_8));
      }
      out.writeLong(entry.getValue().asRanges().size());
      for (Range<Long> range : entry.getValue().asRanges()) {
        out.writeLong(range.lowerEndpoint());
        out.writeLong(range.upperEndpoint());
      }
    }
    return bytes.toByteArray();
  }

  @Override
  public String toString() {
    List<String> entries = new ArrayList<>();
    all()
        .forEach(
            (source, ranges) ->
                entries.add(
                    source + ranges.asRanges().stream().map(GtidSet::print).collect(joining())));
    return String.join(",", entries);
  }

  private static String print(Range<Long> range) {
    long last = range.upperEndpoint() - 1;
    return ":" + range.lowerEndpoint() + (last == range.lowerEndpoint() ? "" : "-" + last);
  }

  private SortedMap<String, ImmutableRangeSet<Long>> all() {
    SortedMap<String, ImmutableRangeSet<Long>> all = new TreeMap<>(earlier);
    if (runStart < runEnd) {
      all.merge(
          runSource,
          ImmutableRangeSet.of(Range.closedOpen(runStart, runEnd)),
          (known, run) -> known.union(run));
    }
    return all;
  }
}
