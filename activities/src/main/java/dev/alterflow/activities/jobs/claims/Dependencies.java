package dev.alterflow.activities.jobs.claims;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * All dependencies that may hold when a job runs: those of the catalog and those of unfinished
 * jobs. None is ever taken away, since the job that would drop it may fail. The catalog is read on
 * demand, and each part of it once.
 */
final class Dependencies {
  private final CatalogDependencies catalog;
  private final DisjointSets<ObjectName> aliases = new DisjointSets<>();
  private final DisjointSets<String> linkedSchemas = new DisjointSets<>();
  private final SetMultimap<ObjectName, ObjectName> parents = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ObjectName> children = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ObjectName> owners = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ObjectName> constraints = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ObjectName> uses = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ObjectName> runs = LinkedHashMultimap.create();
  private final SetMultimap<String, ObjectName> possibleChildren = LinkedHashMultimap.create();
  private final Set<String> constraintsRead = new HashSet<>();
  private final Set<String> triggersRead = new HashSet<>();
  private final Set<String> viewsRead = new HashSet<>();

  Dependencies(CatalogDependencies catalog, List<Dependency> pending) {
    this.catalog = catalog;
    pending.forEach(this::add);
  }

  void add(Dependency dependency) {
    linkedSchemas.join(dependency.from().schema(), dependency.to().schema());
    switch (dependency.kind()) {
      case REFERENCES -> {
        parents.put(dependency.from(), dependency.to());
        children.put(dependency.to(), dependency.from());
        possibleChildren.put(dependency.from().schema(), dependency.from());
      }
      case BELONGS_TO -> {
        owners.put(dependency.from(), dependency.to());
        if (dependency.from().kind() != Kind.TRIGGER) {
          constraints.put(dependency.to(), dependency.from());
        }
      }
      case USES -> uses.put(dependency.from(), dependency.to());
      case RUNS -> runs.put(dependency.from(), dependency.to());
      case BECOMES -> {
        aliases.join(dependency.from(), dependency.to());
        possibleChildren.put(dependency.to().schema(), dependency.to());
      }
    }
  }

  /** Reads the foreign keys of these tables and schemas, whatever pending renames make of them. */
  void readForeignKeys(Set<ObjectName> changed) {
    catalog.foreignKeysOf(withAliases(changed)).forEach(this::add);
  }

  /**
   * Reads the children of these tables, and their ancestors. {@link #readForeignKeys} must have
   * read their parents.
   *
   * @param newParents the tables that the keys which are yet to be added will refer to
   */
  void readFamilies(Set<ObjectName> tables, Set<ObjectName> newParents) {
    Set<ObjectName> read = withAliases(tables);
    catalog.foreignKeysTo(read).forEach(this::add);
    // Each round reads a generation of tables that none before it has.
    Set<ObjectName> generation = new HashSet<>(newParents);
    read.forEach(table -> generation.addAll(parents(table)));
    while (!read.containsAll(generation)) {
      Set<ObjectName> unread = withAliases(Sets.difference(generation, read));
      catalog.foreignKeysOf(unread).forEach(this::add);
      read.addAll(unread);
      unread.forEach(table -> generation.addAll(parents(table)));
    }
  }

  private Set<ObjectName> withAliases(Set<ObjectName> names) {
    Set<ObjectName> all = new HashSet<>();
    for (ObjectName name : names) {
      if (all.contains(name)) {
        continue;
      }
      if (name.kind() == Kind.SCHEMA) {
        linkedSchemas.of(name.schema()).forEach(each -> all.add(ObjectName.ofSchema(each)));
      } else {
        all.addAll(aliases(name));
      }
    }
    return all;
  }

  Set<ObjectName> children(ObjectName table) {
    return children.get(table);
  }

  /** Every name that the table may have had or may get through pending renames, its own too. */
  List<ObjectName> aliases(ObjectName table) {
    return aliases.of(table);
  }

  Set<ObjectName> parents(ObjectName table) {
    return parents.get(table);
  }

  /** The tables of a schema that have a foreign key, or may bring one along under a new name. */
  Set<ObjectName> possibleChildren(String schema) {
    return possibleChildren.get(schema);
  }

  /** The tables that have a constraint or a trigger of this name. */
  Set<ObjectName> owners(ObjectName name) {
    if (name.kind() == Kind.TRIGGER) {
      readOnce(triggersRead, name.schema(), catalog::triggersIn);
    } else {
      readOnce(constraintsRead, name.schema(), catalog::constraintsIn);
    }
    return owners.get(name);
  }

  Set<ObjectName> constraints(ObjectName table) {
    readOnce(constraintsRead, table.schema(), catalog::constraintsIn);
    return constraints.get(table);
  }

  Set<ObjectName> uses(ObjectName view) {
    readOnce(viewsRead, view.schema(), catalog::viewsIn);
    return uses.get(view);
  }

  /**
   * Returns what a statement on rows may touch directly behind one of its uses. What only an
   * unfinished job's trigger, routine or foreign key leads to counts as written. A schema stands
   * for all that hidden code could name.
   */
  List<Use> behind(Use use) {
    ObjectName name = use.name();
    List<Use> found = new ArrayList<>(catalog.behind(use));
    uses.get(name)
        .forEach(used -> found.add(new Use(used, use.writes() && used.kind() == Kind.TABLE)));
    if (use.writes() || name.kind() != Kind.TABLE) {
      runs.get(name).forEach(used -> found.add(new Use(used, used.kind() == Kind.TABLE)));
      parents.get(name).forEach(parent -> found.add(new Use(parent, false)));
      children.get(name).forEach(child -> found.add(new Use(child, true)));
    }
    return found;
  }

  /** The schemas that any chain of dependencies from this one can reach, itself included. */
  List<String> linkedSchemas(String schema) {
    List<String> linked = List.of();
    while (linked.size() < linkedSchemas.of(schema).size()) {
      linked = List.copyOf(linkedSchemas.of(schema));
      linked.forEach(each -> readOnce(viewsRead, each, catalog::viewsIn));
    }
    return linked;
  }

  private void readOnce(Set<String> read, String schema, Function<String, List<Dependency>> query) {
    if (read.add(schema)) {
      query.apply(schema).forEach(this::add);
    }
  }
}
