package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_MEMBER;
import static java.util.Objects.requireNonNull;

import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.WaitingFor;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Tells what a rollout's ready members wait for, which only their jobs know. */
public final class ReadyMembers {
  private static final Table<?> WITH_JOBS =
      DDL_MEMBER.straightJoin(DDL_JOB).on(DDL_JOB.JOB_ID.eq(DDL_MEMBER.JOB_ID));

  private static final Condition WAITS_FOR_WINDOW =
      DSL.condition("JSON_VALUE({0}, '$.until') IS NOT NULL", DDL_JOB.WAITING_JSON);

  private ReadyMembers() {}

  /** Counts those that only a cut-over lets go on, by their target. */
  public static Map<String, Integer> heldForOperator(MetadataSession session, long rolloutId) {
    return session
        .sql()
        .select(DDL_MEMBER.TARGET, DSL.count())
        .from(WITH_JOBS)
        // A manual cut-over holds only some kinds of statement. The others are ready for a window.
        .where(ready(rolloutId), DDL_JOB.CUT_OVER_REQUESTED.isFalse(), DSL.not(WAITS_FOR_WINDOW))
        .groupBy(DDL_MEMBER.TARGET)
        .fetchMap(row -> row.value1(), row -> row.value2());
  }

  /** Returns the wait of the member whose window opens first. */
  public static Optional<WaitingFor> window(MetadataSession session, long rolloutId) {
    return session
        .sql()
        .select(DDL_JOB.WAITING_JSON)
        .from(WITH_JOBS)
        .where(ready(rolloutId), WAITS_FOR_WINDOW)
        .limit(RolloutRequest.MAX_CONCURRENCY)
        .fetch(row -> Json.read(row.value1(), WaitingFor.class))
        .stream()
        .min(Comparator.comparing(wait -> requireNonNull(wait.until())));
  }

  private static Condition ready(long rolloutId) {
    return MemberTable.inStates(rolloutId, Set.of(MemberState.READY))
        .and(DDL_JOB.STATE.eq(JobState.READY.wireName()));
  }
}
