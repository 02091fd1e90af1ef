package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gathers the claims and ties of one job, following known ties within a bound. Names are folded.
 */
final class JobClaims {
  private final Dependencies known;
  private final Map<ObjectName, Boolean> claims = new LinkedHashMap<>();
  private final Set<Dependency> ties = new LinkedHashSet<>();
  private int steps;

  /**
   * Starts with no claim.
   *
   * @param steps how many tied names to visit before claiming whole schemas instead
   */
  JobClaims(Dependencies known, int steps) {
    this.known = known;
    this.steps = steps;
  }

  void take(ObjectName name, boolean exclusive) {
    claims.merge(name, exclusive, Boolean::logicalOr);
    claims.putIfAbsent(ObjectName.ofSchema(name.schema()), false);
  }

  void tie(Dependency.Kind kind, ObjectName from, ObjectName to) {
    Dependency tie = new Dependency(kind, from, to);
    ties.add(tie);
    // At once: a statement can rename a table twice, and must then follow its own first step.
    known.add(tie);
  }

  /** Shares whatever the foreign keys of this table may refer to when the job runs. */
  void shareParents(ObjectName table) {
    visit(
        known.aliases(table),
        alias -> visit(known.parents(alias), parent -> takeAliases(parent, false)));
  }

  /** Shares the parents that the tables of a schema have in other schemas. */
  void shareParentsOutside(String schema) {
    visit(known.possibleChildren(schema), this::shareParents);
    claims.keySet().removeIf(name -> name.kind() == Kind.TABLE && name.schema().equals(schema));
  }

  /** Gives a table a constraint or a trigger, which fails or not as the name's owner keeps it. */
  void giveName(ObjectName name, ObjectName table) {
    take(name, true);
    takeOwners(name, false);
    tie(Dependency.Kind.BELONGS_TO, name, table);
  }

  void takeOwners(ObjectName name, boolean exclusive) {
    visit(known.owners(name), owner -> takeAliases(owner, exclusive));
  }

  /** A table that moves to another schema needs the names of its constraints there. */
  void moveConstraints(ObjectName from, ObjectName to) {
    Set<ObjectName> moved = new LinkedHashSet<>();
    visit(known.aliases(from), alias -> visit(known.constraints(alias), moved::add));
    for (ObjectName name : moved) {
      giveName(new ObjectName(name.kind(), to.schema(), name.name()), to);
    }
  }

  /** Shares all that these names use in turn, if they are views. */
  void shareUsed(List<ObjectName> names) {
    Set<ObjectName> seen = new HashSet<>(names);
    Deque<ObjectName> open = new ArrayDeque<>(names);
    while (!open.isEmpty()) {
      ObjectName name = open.remove();
      take(name, false);
      if (name.kind() == Kind.TABLE) {
        visit(
            known.aliases(name),
            alias ->
                visit(
                    known.uses(alias),
                    used -> {
                      if (seen.add(used)) {
                        open.add(used);
                      }
                    }));
      }
    }
  }

  Claimed finish() {
    if (steps < 0) {
      Set<String> schemas = new LinkedHashSet<>();
      for (ObjectName name : claims.keySet()) {
        if (!schemas.contains(name.schema())) {
          schemas.addAll(known.linkedSchemas(name.schema()));
        }
      }
      claims.clear();
      schemas.forEach(schema -> take(ObjectName.ofSchema(schema), true));
    }
    return new Claimed(
        claims.entrySet().stream().map(each -> new Claim(each.getKey(), each.getValue())).toList(),
        List.copyOf(ties));
  }

  private void takeAliases(ObjectName table, boolean exclusive) {
    visit(known.aliases(table), alias -> take(alias, exclusive));
  }

  private <T> void visit(Collection<T> tied, Consumer<T> action) {
    if (steps < 0) {
      return;
    }
    steps -= tied.size();
    if (steps >= 0) {
      // A copy, as the action may read more of the catalog.
      List.copyOf(tied).forEach(action);
    }
  }
}
