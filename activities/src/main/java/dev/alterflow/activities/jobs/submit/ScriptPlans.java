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
import java.util.stream.Stream;

/** Plans a script on the results of the unfinished jobs that it would wait for. */
final class ScriptPlans {
  private ScriptPlans() {}

  static List<Plan> of(MetadataStore store, ScriptRequest script, List<List<Held>> held) {
    Map<Long, List<Held>> claims = JobsAhead.behindEveryJob(held);
    return JobsAhead.assume(
        store, claims, ahead -> withBlockers(store, preview(script, ahead), claims, ahead));
  }

  private static List<Plan> withBlockers(
      MetadataStore store, List<Plan> plans, Map<Long, List<Held>> claims, JobsAhead ahead) {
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
