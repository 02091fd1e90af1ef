package dev.alterflow.activities.jobs;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.TableSearch;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.workflows.JobRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the working tables and schemas that no job owns, such as those of a job that the metadata
 * has forgotten. One of them may be the only copy of a dropped table, so none goes unless asked.
 */
final class Leftovers {
  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

  /** Previews use the id 0, and housekeeping drops their empty clones. */
  private static final Pattern WORKING_NAME =
      Pattern.compile(
          Pattern.quote(Target.WORKING_PREFIX) + "([1-9]\\d{0,17})_([0-9a-f]{8})_(\\w+)");

  private final MetadataStore store;
  private final TargetSet targets;
  private final TargetGuard guard;

  Leftovers(MetadataStore store, TargetSet targets, TargetGuard guard) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
  }

  List<Leftover> list(String target) {
    return guard.ask(target, this::find);
  }

  /** Drops all of these, or none if one is not a leftover. */
  List<Leftover> drop(String target, List<NamedObject> objects, String actor) {
    return guard.ask(
        target,
        session -> {
          List<Leftover> chosen =
              find(session).stream().filter(found -> objects.contains(found.object())).toList();
          for (NamedObject object : objects) {
            if (chosen.stream().noneMatch(found -> found.object().equals(object))) {
              throw new AlterflowException(
                  ErrorCode.ILLEGAL_STATE,
                  "Cannot drop %s: it is not a leftover. 'alterflow target leftovers %s' lists them"
                      .formatted(object, target));
            }
          }
          return drop(target, session, chosen, actor);
        });
  }

  /** Drops the shadow that is left of a job whose swap the target has lost. */
  void purgeLostJob(JobRequest job, String actor) {
    List<Leftover> dropped =
        guard.ask(
            job.target(),
            session -> {
              List<Leftover> own =
                  find(session).stream()
                      .filter(
                          found ->
                              !found.holdsOldRows()
                                  && workingName(found.object()).startsWith(job.mark()))
                      .toList();
              return drop(job.target(), session, own, actor);
            });
    String names = dropped.stream().map(found -> found.object().toString()).collect(joining(", "));
    store.write(
        "update",
        session -> {
          KeptTable.remove(session, job.id());
          LostTable.acknowledge(session, List.of(job.id()));
          EventTable.add(session, job.id(), actor, "purge", names);
        });
  }

  private List<Leftover> find(TargetSession session) {
    // Read before the metadata: a job is there before it makes any table.
    Map<NamedObject, Long> sizes = new TreeMap<>(Comparator.comparing(NamedObject::toString));
    for (String schema : Schemas.startingWith(session, Target.WORKING_PREFIX)) {
      sizes.put(new NamedObject(schema, null), 0L);
    }
    for (TableName table : TableSearch.startingWith(session, Target.WORKING_PREFIX)) {
      boolean inWorkingSchema = WORKING_NAME.matcher(table.schema()).matches();
      sizes.merge(
          new NamedObject(table.schema(), inWorkingSchema ? null : table.name()),
          Catalog.size(session, table).bytes(),
          Long::sum);
    }
    List<Leftover> leftovers = new ArrayList<>();
    sizes.forEach(
        (object, bytes) -> {
          Matcher name = WORKING_NAME.matcher(workingName(object));
          if (name.matches()) {
            JobRef job = new JobRef(Long.parseLong(name.group(1)), name.group(2));
            if (!isOwned(session, job)) {
              leftovers.add(new Leftover(object, job.id(), bytes, name.group(3).startsWith("old")));
            }
          }
        });
    return leftovers;
  }

  /** A job of another installation that is at work on this server holds the lock of its name. */
  private boolean isOwned(TargetSession on, JobRef job) {
    return on.one("SELECT IS_FREE_LOCK(?)", JobRequest.mark(job)).number(0) == 0
        || store.read(
            "get",
            session -> {
              // In this order, because a job stops being unfinished as it starts to keep tables.
              boolean owns =
                  JobTable.find(session, job.id()).isPresent()
                      || (KeptTable.find(session, job.id()).isPresent()
                          && !LostTable.contains(session, job.id()));
              return owns && JobTable.request(session, job.id()).ref().equals(job);
            });
  }

  private List<Leftover> drop(
      String target, TargetSession session, List<Leftover> leftovers, String actor) {
    leftovers.forEach(leftover -> requireNoHalfSwap(session, leftover));
    try (Watchdog watchdog =
        Watchdog.watch(targets.get(target), session, Watchdog.Limits.LOCK_WAITS, () -> false)) {
      for (Leftover leftover : leftovers) {
        NamedObject object = leftover.object();
        dropTriggers(session, object);
        if (object.name() == null) {
          WorkingSchemas.dropWithClones(session, object.database());
        } else {
          WorkingTables.drop(session, new TableName(object.database(), object.name()));
        }
        LOG.info("{} dropped a leftover of job {} on target {}", actor, leftover.jobId(), target);
      }
    }
    return leftovers;
  }

  /**
   * A job that was cut short near its swap has triggers on the user's table that write to its
   * shadow.
   */
  private static void dropTriggers(TargetSession session, NamedObject leftover) {
    for (ObjectName trigger : TableSearch.triggersStartingWith(session, mark(leftover))) {
      // Replication filters go by the default database.
      session.execute("USE " + Quote.identifier(trigger.schema()));
      session.execute("DROP TRIGGER IF EXISTS " + trigger.asTable().quoted());
    }
  }

  /**
   * A job that was cut short within its swap may have moved children or triggers to its shadow. Its
   * own triggers then keep the application's writes right, and they go with any of its leftovers.
   */
  private static void requireNoHalfSwap(TargetSession session, Leftover leftover) {
    String mark = mark(leftover.object());
    List<String> moved = new ArrayList<>();
    for (TableName table : TableSearch.startingWith(session, mark)) {
      Constraints.children(session, table).stream()
          .filter(link -> !isWorkingTable(link.child()))
          .forEach(link -> moved.add("the foreign key " + link.name() + " of " + link.child()));
      if (Stream.of(table.schema(), table.name()).noneMatch(n -> n.startsWith(mark + "_old"))) {
        Catalog.triggers(session, table).forEach(name -> moved.add("the trigger " + name));
      }
    }
    String refusal =
        "Cannot drop %s: job %d was cut short in its swap, and "
            .formatted(leftover.object(), leftover.jobId());
    if (!moved.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.ILLEGAL_STATE,
          refusal
              + "has moved %s to a working table. Move them back to your table first"
                  .formatted(String.join(", ", moved)));
    }
    // Behind the guard, a trigger or a CHECK may be on neither table.
    for (ObjectName guard : TableSearch.triggersStartingWith(session, mark + "_guard_")) {
      Optional<TableName> guarded = StoredPrograms.tableOfTrigger(session, guard);
      if (guarded.isPresent() && !isWorkingTable(guarded.get())) {
        throw new AlterflowException(
            ErrorCode.ILLEGAL_STATE,
            refusal
                + "%s may lack triggers, foreign keys or CHECKs. Put those back, then drop the triggers %s_guard_*, which refuse writes to it"
                    .formatted(guarded.get(), mark));
      }
    }
  }

  private static boolean isWorkingTable(TableName table) {
    return table.schema().startsWith(Target.WORKING_PREFIX)
        || table.name().startsWith(Target.WORKING_PREFIX);
  }

  private static String mark(NamedObject leftover) {
    String name = workingName(leftover);
    Matcher parts = WORKING_NAME.matcher(name);
    checkState(parts.matches());
    return name.substring(0, parts.end(2));
  }

  private static String workingName(NamedObject object) {
    return requireNonNullElse(object.name(), object.database());
  }
}
