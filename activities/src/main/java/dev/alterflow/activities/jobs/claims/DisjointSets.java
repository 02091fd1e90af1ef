package dev.alterflow.activities.jobs.claims;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A union-find structure. A member that was never joined is a set of its own. */
final class DisjointSets<T> {
  private final Map<T, List<T>> groups = new HashMap<>();

  /** The same list for all members, in which the first stands for the group. */
  List<T> of(T member) {
    return groups.getOrDefault(member, List.of(member));
  }

  /** Moves the smaller group, so that n joins cost n log n. */
  void join(T one, T other) {
    List<T> first = groups.computeIfAbsent(one, key -> new ArrayList<>(List.of(key)));
    List<T> second = groups.computeIfAbsent(other, key -> new ArrayList<>(List.of(key)));
    if (first.get(0).equals(second.get(0))) {
      return;
    }
    List<T> larger = first.size() >= second.size() ? first : second;
    List<T> smaller = first.size() >= second.size() ? second : first;
    larger.addAll(smaller);
    smaller.forEach(member -> groups.put(member, larger));
  }
}
