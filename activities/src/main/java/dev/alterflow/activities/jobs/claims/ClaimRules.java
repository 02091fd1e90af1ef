package dev.alterflow.activities.jobs.claims;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.activities.mysql.sql.RowUses;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * Decides which names a job must claim, so that jobs end as they would if run one by one in id
 * order.
 *
 * <p>A job claims what it changes exclusively. What it only reads, and every schema involved, it
 * claims shared.
 *
 * <p>A statement also depends on objects that it does not name, and each such {@link Dependency} is
 * claimed from one end only. A job on a child table takes a shared claim on the parent. That orders
 * it against every job on the parent, and jobs on two children still run at once. A job that may
 * replace a table also claims its children, whose foreign keys it alters, and shares all its
 * ancestors. In the same way a view takes a shared claim on what it selects from, and a job that
 * creates a constraint or a trigger takes one on the table that may have that name now.
 */
public final class ClaimRules {
  /**
   * Dependencies to follow in one call. Without a bound, a script's claims could grow with its
   * square.
   */
  private static final int STEPS_PER_CALL = 1_000_000;

  /**
   * Statements whose outcome can depend on the parent of a table that they change, or change it.
   */
  private static final Set<StatementType> TOUCH_FOREIGN_KEYS =
      EnumSet.of(
          StatementType.ALTER_TABLE,
          StatementType.CREATE_INDEX,
          StatementType.DROP_INDEX,
          StatementType.RENAME_TABLE,
          StatementType.TRUNCATE_TABLE,
          StatementType.DROP_TABLE,
          StatementType.DROP_DATABASE);

  /** Statements that may put another table in their table's place, or set it aside. */
  private static final Set<StatementType> REPLACE_TABLES =
      EnumSet.of(
          StatementType.ALTER_TABLE,
          StatementType.CREATE_INDEX,
          StatementType.DROP_INDEX,
          StatementType.TRUNCATE_TABLE,
          StatementType.DROP_TABLE);

  /** This may also match inside a name or a string, which only adds a needless claim. */
  private static final Pattern CHECK = Pattern.compile("CHECK\\b", Pattern.CASE_INSENSITIVE);

  private final NameFolding folding;
  private final Dependencies known;

  private ClaimRules(List<Dependency> pending, TargetSession session, boolean foldsNames) {
    this.folding = new NameFolding(foldsNames);
    this.known = new Dependencies(new CatalogDependencies(session, folding), pending);
  }

  /**
   * Returns the claims and dependencies of each statement.
   *
   * @param pending the dependencies of the target's unfinished jobs, in any order. They must be
   *     read before this call reads the catalog, so that a job that finishes meanwhile shows in one
   *     of the two.
   */
  public static List<Claimed> claim(
      List<Statement> script, List<Dependency> pending, TargetSession session, boolean foldsNames) {
    ClaimRules rules = new ClaimRules(pending, session, foldsNames);
    rules.known.readForeignKeys(
        script.stream()
            .filter(statement -> TOUCH_FOREIGN_KEYS.contains(statement.type()))
            .flatMap(statement -> rules.folded(statement.changes()).stream())
            .collect(toSet()));

    if (script.stream().anyMatch(statement -> REPLACE_TABLES.contains(statement.type()))) {
      // The catalog has a table that the script renames, and so its family, under the old name.
      rules.known.readFamilies(
          script.stream()
              .filter(each -> REPLACE_TABLES.contains(each.type()) || !each.renames().isEmpty())
              .flatMap(statement -> rules.folded(statement.changes()).stream())
              .collect(toSet()),
          script.stream()
              .flatMap(statement -> statement.parents().stream())
              .map(rules.folding::table)
              .collect(toSet()));
    }
    List<Claimed> claimed = new ArrayList<>();
    for (Statement statement : script) {
      claimed.add(rules.claim(statement, STEPS_PER_CALL / script.size()));
    }
    return claimed;
  }

  /**
   * Returns the claims of a job that puts other versions of these tables in their place.
   *
   * @param restored the definitions that come back, with their constraints and triggers
   */
  public static Claimed claimTables(
      List<TableName> tables,
      List<TableDefinition> restored,
      List<Dependency> pending,
      TargetSession session,
      boolean foldsNames) {
    ClaimRules rules = new ClaimRules(pending, session, foldsNames);
    List<ObjectName> names = tables.stream().map(rules.folding::table).toList();
    rules.known.readForeignKeys(Set.copyOf(names));
    rules.known.readFamilies(
        Set.copyOf(names),
        restored.stream()
            .flatMap(table -> table.foreignKeys().stream())
            .map(key -> rules.folding.table(key.parent()))
            .collect(toSet()));
    JobClaims job = new JobClaims(rules.known, STEPS_PER_CALL);
    restored.forEach(table -> rules.restore(job, table));
    for (ObjectName table : names) {
      job.claim(table, true);
      job.claimFamily(table);
      job.claimMemberName(rules.folding.generatedName(Kind.CHECK, table), table);
    }
    return job.finish();
  }

  private Claimed claim(Statement statement, int steps) {
    JobClaims job = new JobClaims(known, steps);
    if (statement.type().isOnRows()) {
      job.claimUses(
          IndirectUses.namedBy(statement).stream()
              .map(use -> new Use(folding.name(use.name()), use.writes()))
              .toList());
      return job.finish();
    }
    List<ObjectName> changes = folded(statement.changes());
    List<ObjectName> reads = folded(statement.reads());
    ObjectName subject = changes.get(0);
    changes.forEach(name -> job.claim(name, true));
    reads.forEach(name -> job.claim(name, false));
    switch (statement.type()) {
      case CREATE_TABLE, ALTER_TABLE -> defineConstraints(job, statement, subject);
      case CREATE_VIEW, ALTER_VIEW -> {
        job.shareUsed(reads);
        reads.forEach(used -> job.addDependency(Dependency.Kind.USES, subject, used));
      }
      case CREATE_TRIGGER -> {
        job.claimMemberName(subject, changes.get(1));
        addProgram(job, statement, changes.get(1));
      }
      case CREATE_FUNCTION, CREATE_PROCEDURE -> addProgram(job, statement, subject);
      case DROP_TRIGGER -> job.claimOwners(subject, true);
      default -> {}
    }
    if (statement.type() == StatementType.DROP_DATABASE) {
      job.shareParentsOutside(subject.schema());
    } else if (REPLACE_TABLES.contains(statement.type())) {
      changes.forEach(job::claimFamily);
    } else if (TOUCH_FOREIGN_KEYS.contains(statement.type())) {
      changes.forEach(job::shareParents);
    }
    for (Statement.Rename rename : statement.renames()) {
      rename(job, folding.table(rename.from()), folding.table(rename.to()));
    }
    return job.finish();
  }

  /**
   * The catalog no longer shows the parents of a dropped table, or the names that it needs back.
   */
  private void restore(JobClaims job, TableDefinition restored) {
    ObjectName table = folding.table(restored.name());
    BiConsumer<Kind, String> claimName =
        (kind, name) ->
            job.claimMemberName(
                folding.name(new ObjectName(kind, restored.name().schema(), name)), table);
    CreateText.parse(restored.text())
        .all(CreateText.Kind.CHECK)
        .forEach(check -> claimName.accept(Kind.CHECK, check.name()));
    restored.triggers().forEach(trigger -> claimName.accept(Kind.TRIGGER, trigger.name()));
    for (ForeignKey key : restored.foreignKeys()) {
      claimName.accept(Kind.FOREIGN_KEY, key.name());
      job.claim(folding.table(key.parent()), false);
      job.addDependency(Dependency.Kind.REFERENCES, table, folding.table(key.parent()));
    }
  }

  private void defineConstraints(JobClaims job, Statement statement, ObjectName table) {
    for (TableName parent : statement.parents()) {
      job.claim(folding.table(parent), false);
      job.addDependency(Dependency.Kind.REFERENCES, table, folding.table(parent));
    }
    folded(statement.constraints()).forEach(name -> job.claimMemberName(name, table));
    if (!statement.parents().isEmpty()) {
      job.claimMemberName(folding.generatedName(Kind.FOREIGN_KEY, table), table);
    }
    // LIKE copies CHECK constraints under generated names.
    if (!statement.reads().isEmpty() || CHECK.matcher(statement.sql()).find()) {
      job.claimMemberName(folding.generatedName(Kind.CHECK, table), table);
    }
  }

  /** Statements on rows that are submitted before the program exists must know what it names. */
  private void addProgram(JobClaims job, Statement statement, ObjectName runBy) {
    for (Use use : RowUses.ofDefinition(statement.changes().get(0), statement.cursor())) {
      job.addDependency(Dependency.Kind.RUNS, runBy, folding.name(use.name()));
    }
  }

  private void rename(JobClaims job, ObjectName from, ObjectName to) {
    if (!from.schema().equals(to.schema())) {
      job.moveConstraints(from, to);
    }
    job.addDependency(Dependency.Kind.BECOMES, from, to);
    // Generated names follow the table's.
    job.claimMemberName(folding.generatedName(Kind.FOREIGN_KEY, to), to);
    job.claimMemberName(folding.generatedName(Kind.CHECK, to), to);
  }

  private List<ObjectName> folded(List<ObjectName> names) {
    return names.stream().map(folding::name).toList();
  }
}
