package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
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
 * Gathers the claims and dependencies of one job, following known dependencies within a bound.
 * Names are folded.
 */
final class JobClaims {
  private final Dependencies known;
  private final Map<ObjectName, Boolean> claims = new LinkedHashMap<>();
  private final Set<Dependency> dependencies = new LinkedHashSet<>();
  private int steps;

  /**
   * Starts with no claim.
   *
   * @param steps how many names to visit before claiming whole schemas instead
   */
  JobClaims(Dependencies known, int steps) {
    this.known = known;
    this.steps = steps;
  }

  void claim(ObjectName name, boolean exclusive) {
    claims.merge(name, exclusive, Boolean::logicalOr);
    claims.putIfAbsent(ObjectName.ofSchema(name.schema()), false);
  }

  void addDependency(Dependency.Kind kind, ObjectName from, ObjectName to) {
    Dependency dependency = new Dependency(kind, from, to);
    dependencies.add(dependency);
    // Known at once, because one RENAME TABLE can move a table twice: a TO b, b TO c.
    known.add(dependency);
  }

  /** Shares whatever the foreign keys of this table may refer to when the job runs. */
  void shareParents(ObjectName table) {
    visit(
        known.aliases(table),
        alias -> visit(known.parents(alias), parent -> claimAliases(parent, false)));
  }

  /**
   * Claims what a change to this table may need besides the table. A swap alters its children, and
   * a copy follows the cascades that reach it from any ancestor.
   *
   * <p>The keys to the children are recorded too. While a swap runs, the catalog shows them with a
   * working table as their parent, and a job that is submitted then would miss those children.
   */
  void claimFamily(ObjectName table) {
    visit(
        known.aliases(table),
        alias ->
            visit(
                known.children(alias),
                child -> {
                  claimAliases(child, true);
                  addDependency(Dependency.Kind.REFERENCES, child, alias);
                }));
    Set<ObjectName> seen = new HashSet<>(Set.of(table));
    Deque<ObjectName> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      visit(
          known.aliases(open.remove()),
          alias -> {
            claim(alias, false);
            visit(
                known.parents(alias),
                parent -> {
                  if (seen.add(parent)) {
                    open.add(parent);
                  }
                });
          });
    }
  }

  /** Shares the parents that the tables of a schema have in other schemas. */
  void shareParentsOutside(String schema) {
    visit(known.possibleChildren(schema), this::shareParents);
    claims.keySet().removeIf(name -> name.kind() == Kind.TABLE && name.schema().equals(schema));
  }

  /**
   * Claims the name of a new constraint or trigger. Whether the name is free depends on the jobs of
   * the table that has it now, so that table is claimed too.
   */
  void claimMemberName(ObjectName name, ObjectName table) {
    claim(name, true);
    claimOwners(name, false);
    addDependency(Dependency.Kind.BELONGS_TO, name, table);
  }

  void claimOwners(ObjectName name, boolean exclusive) {
    visit(known.owners(name), owner -> claimAliases(owner, exclusive));
  }

  /** A table that moves to another schema needs the names of its constraints there. */
  void moveConstraints(ObjectName from, ObjectName to) {
    Set<ObjectName> moved = new LinkedHashSet<>();
    visit(known.aliases(from), alias -> visit(known.constraints(alias), moved::add));
    for (ObjectName name : moved) {
      claimMemberName(new ObjectName(name.kind(), to.schema(), name.name()), to);
    }
  }

  /** Shares all that these names use in turn, if they are views. */
  void shareUsed(List<ObjectName> names) {
    Set<ObjectName> seen = new HashSet<>(names);
    Deque<ObjectName> open = new ArrayDeque<>(names);
    while (!open.isEmpty()) {
      ObjectName name = open.remove();
      claim(name, false);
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

  /** Claims what statements on rows read and write, also through stored code and foreign keys. */
  void claimUses(List<Use> named) {
    Set<Use> seen = new HashSet<>(named);
    Deque<Use> open = new ArrayDeque<>(named);
    while (!open.isEmpty()) {
      Use use = open.remove();
      claim(use.name(), use.writes());
      if (use.name().kind() != Kind.SCHEMA) {
        visit(
            known.aliases(use.name()),
            alias -> {
              claim(alias, use.writes());
              visit(
                  known.behind(new Use(alias, use.writes())),
                  next -> {
                    if (seen.add(next)) {
                      open.add(next);
                    }
                  });
            });
      }
    }
  }

  /** If there were too many dependencies to follow, claims every schema that they could reach. */
  Claimed finish() {
    if (steps < 0) {
      Set<String> schemas = new LinkedHashSet<>();
      for (ObjectName name : claims.keySet()) {
        if (!schemas.contains(name.schema())) {
          schemas.addAll(known.linkedSchemas(name.schema()));
        }
      }
      claims.clear();
      schemas.forEach(schema -> claim(ObjectName.ofSchema(schema), true));
    }
    return new Claimed(
        claims.entrySet().stream().map(each -> new Claim(each.getKey(), each.getValue())).toList(),
        List.copyOf(dependencies));
  }

  private void claimAliases(ObjectName table, boolean exclusive) {
    visit(known.aliases(table), alias -> claim(alias, exclusive));
  }

  private <T> void visit(Collection<T> dependent, Consumer<T> action) {
    if (steps < 0) {
      return;
    }
    steps -= dependent.size();
    if (steps >= 0) {
      // A copy, as the action may read more of the catalog.
      List.copyOf(dependent).forEach(action);
    }
  }
}
