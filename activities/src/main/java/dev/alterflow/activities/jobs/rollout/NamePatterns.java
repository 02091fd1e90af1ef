package dev.alterflow.activities.jobs.rollout;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Names in which {@code *} stands for any text. Nothing else is special, and case matters. */
public final class NamePatterns {
  private final Set<String> names;
  private final List<List<String>> wildcards;

  public NamePatterns(List<String> patterns) {
    names =
        patterns.stream()
            .filter(pattern -> !isWildcard(pattern))
            .collect(Collectors.toCollection(TreeSet::new));
    wildcards =
        patterns.stream()
            .filter(NamePatterns::isWildcard)
            .distinct()
            .map(Splitter.on('*')::splitToList)
            .toList();
  }

  public static boolean isWildcard(String pattern) {
    return pattern.contains("*");
  }

  /** Returns the patterns that are plain names, in order. */
  public Set<String> names() {
    return names;
  }

  public boolean matches(String name) {
    return names.contains(name) || wildcards.stream().anyMatch(parts -> matches(parts, name));
  }

  /** A regular expression would backtrack without bound on a pattern with many stars. */
  private static boolean matches(List<String> parts, String name) {
    if (!name.startsWith(parts.get(0))) {
      return false;
    }
    int matched = parts.get(0).length();
    for (String part : parts.subList(1, parts.size() - 1)) {
      int at = name.indexOf(part, matched);
      if (at < 0) {
        return false;
      }
      matched = at + part.length();
    }
    return name.substring(matched).endsWith(Iterables.getLast(parts));
  }
}
