package dev.alterflow.server.exactness;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of the resource folder {@code cases}. docs/development.md describes the format. */
record Case(
    String name, Expectation expectation, JobOptions options, Map<Section, List<String>> sections) {
  enum Expectation {
    APPLIED,
    REJECTED,
    APPLIED_OR_REFUSED
  }

  enum Section {
    SETUP,
    WRITES,
    LATE,
    ALTER,
    CHECK
  }

  private static final Splitter SECTIONS = Splitter.onPattern("(?m)^-- @");
  private static final Splitter STATEMENTS =
      Splitter.onPattern("(?m);\\s*$").trimResults().omitEmptyStrings();

  static Case read(Path file) {
    List<String> parts;
    try {
      parts = SECTIONS.splitToList(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<Section, List<String>> sections = new EnumMap<>(Section.class);
    for (String part : parts.subList(1, parts.size())) {
      int lineEnd = part.indexOf('\n');
      sections.put(
          Section.valueOf(constant(part.substring(0, lineEnd))),
          STATEMENTS.splitToList(part.substring(lineEnd)));
    }
    return new Case(
        file.getFileName().toString().replace(".sql", ""),
        Expectation.valueOf(constant(field(parts.get(0), "expect").orElseThrow())),
        Json.read(field(parts.get(0), "options").orElse("{}"), JobOptions.class),
        sections);
  }

  private static Optional<String> field(String header, String name) {
    Matcher line = Pattern.compile("(?m)^-- " + name + ": (.*)$").matcher(header);
    return line.find() ? Optional.of(line.group(1)) : Optional.empty();
  }

  private static String constant(String word) {
    return word.strip().toUpperCase(Locale.ROOT).replace('-', '_');
  }

  List<String> statements(Section section) {
    return sections.getOrDefault(section, List.of());
  }

  String alter() {
    return Iterables.getOnlyElement(statements(Section.ALTER));
  }
}
