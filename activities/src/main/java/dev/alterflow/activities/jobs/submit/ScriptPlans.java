package dev.alterflow.activities.jobs.submit;

import dev.alterflow.activities.change.plan.Preview;
import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans a script on the results of the unfinished jobs that it would wait for. */
final class ScriptPlans {
  private static final int MAX_PLAN_TRIES = 3;

  private ScriptPlans() {}

  /** {@code claims} has those of the n-th statement under the id {@code Long.MAX_VALUE - n}. */
  static List<Plan> of(MetadataStore store, ScriptRequest script, Map<Long, List<Held>> claims) {
    Supplier<JobsAhead> findAhead =
        () ->
            store.read(
                "list",
                session -> JobsAhead.find(session, Conflicts.blockers(session, claims).values()));
    JobsAhead ahead = findAhead.get();
    List<Plan> plans = preview(script, ahead);
    // If a job took effect meanwhile, its change may have been made twice on the clones.
    for (int tries = 1; tries < MAX_PLAN_TRIES && !ahead.jobs().isEmpty(); tries++) {
      JobsAhead now = findAhead.get();
      if (now.jobs().keySet().containsAll(ahead.jobs().keySet())) {
        break;
      }
      ahead = now;
      plans = preview(script, ahead);
    }
    Map<Long, List<Long>> blockers =
        store.read("list", session -> Conflicts.blockers(session, claims));
    List<Plan> blocked = new ArrayList<>();
    for (int i = 0; i < plans.size(); i++) {
      blocked.add(
          blocked(plans.get(i), blockers.getOrDefault(Long.MAX_VALUE - i, List.of()), ahead));
    }
    return blocked;
  }

  private static List<Plan> preview(ScriptRequest script, JobsAhead ahead) {
    try {
      return Preview.plan(
          script.target(),
          List.copyOf(ahead.jobs().values()),
          script.statements(),
          script.effectiveOptions());
    } catch (MySqlException e) {
      throw TargetSet.refusal(script.target().name(), e);
    }
  }

  private static Plan blocked(Plan plan, List<Long> blockers, JobsAhead ahead) {
    return new Plan(
        plan.sql(),
        plan.method(),
        plan.reason(),
        plan.rowsEstimated(),
        plan.extraBytes(),
        plan.before(),
        plan.after(),
        plan.revertible(),
        plan.relatedTables(),
        blockers,
        blockers.isEmpty()
            ? plan.warnings()
            : Stream.concat(plan.warnings().stream(), ahead.warnings().stream()).toList(),
        plan.error());
  }
}
