package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.TableMember;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import java.util.List;
import java.util.Set;

/** Reads the dependencies that a target's catalog holds now. */
record CatalogDependencies(TargetSession session, NameFolding folding, IndirectUses indirect) {
  CatalogDependencies(TargetSession session, NameFolding folding) {
    this(session, folding, new IndirectUses(session));
  }

  /** Code that the account may not read is taken to write anywhere in its schema. */
  List<Use> behind(Use use) {
    IndirectUses.Behind behind = indirect.behind(use);
    return behind.hidden()
        ? List.of(new Use(ObjectName.ofSchema(use.name().schema()), true))
        : behind.uses().stream()
            .map(used -> new Use(folding.name(used.name()), used.writes()))
            .toList();
  }

  /** Returns at least the foreign keys of these tables and schemas. */
  List<Dependency> foreignKeysOf(Set<ObjectName> children) {
    return references(Constraints.linksFrom(session, children));
  }

  /** Returns at least the foreign keys that refer to these tables. */
  List<Dependency> foreignKeysTo(Set<ObjectName> parents) {
    return references(Constraints.linksTo(session, parents));
  }

  private List<Dependency> references(List<ForeignKeyLink> links) {
    return links.stream()
        .map(
            link ->
                dependency(
                    Dependency.Kind.REFERENCES,
                    ObjectName.of(link.child()),
                    ObjectName.of(link.parent())))
        .toList();
  }

  List<Dependency> constraintsIn(String schema) {
    return belonging(Constraints.inSchema(session, schema));
  }

  List<Dependency> triggersIn(String schema) {
    return belonging(StoredPrograms.triggersIn(session, schema));
  }

  List<Dependency> viewsIn(String schema) {
    return StoredPrograms.viewUses(session, schema).stream()
        .map(use -> dependency(Dependency.Kind.USES, ObjectName.of(use.view()), use.used()))
        .toList();
  }

  private List<Dependency> belonging(List<TableMember> members) {
    return members.stream()
        .map(
            member ->
                dependency(
                    Dependency.Kind.BELONGS_TO, member.name(), ObjectName.of(member.table())))
        .toList();
  }

  private Dependency dependency(Dependency.Kind kind, ObjectName from, ObjectName to) {
    return new Dependency(kind, folding.name(from), folding.name(to));
  }
}
