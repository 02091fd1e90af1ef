package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_MEMBER;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_ROLLOUT;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlMemberRecord;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.WireName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The members of rollouts. Each change of state also keeps the rollout's counts right. */
public final class MemberTable {
  private MemberTable() {}

  /** A member's row. While it is {@code reserved} it counts as running, but has yet to get jobs. */
  public record Member(
      int number,
      String target,
      String database,
      MemberState state,
      boolean reserved,
      int attempt,
      boolean cutOverRequested,
      @Nullable String submissionId) {}

  /** A member's state, with the job and the error that explain it. */
  public record Status(MemberState state, @Nullable Long jobId, @Nullable Problem error) {}

  static void add(MetadataSession session, long rolloutId, List<RolloutGroup.Member> members) {
    List<DdlMemberRecord> rows = new ArrayList<>();
    for (RolloutGroup.Member member : members) {
      rows.add(
          new DdlMemberRecord(
              rolloutId,
              rows.size() + 1,
              member.target(),
              member.database(),
              MemberState.WAITING.wireName(),
              false,
              0,
              false,
              null,
              null,
              null));
    }
    Rows.insert(session, DDL_MEMBER, rows);
  }

  public static Optional<Member> lock(MetadataSession session, long rolloutId, int number) {
    return session
        .sql()
        .selectFrom(DDL_MEMBER)
        .where(is(rolloutId, number))
        .forUpdate()
        .fetchOptional(MemberTable::member);
  }

  public static void setStatus(
      MetadataSession session, OpenRollout rollout, Member member, Status status) {
    session
        .sql()
        .update(DDL_MEMBER)
        .set(DDL_MEMBER.STATE, status.state().wireName())
        .set(DDL_MEMBER.RESERVED, false)
        .set(DDL_MEMBER.JOB_ID, status.jobId())
        .set(DDL_MEMBER.ERROR_JSON, Columns.json(status.error()))
        .where(is(rollout.id(), member.number()))
        .execute();
    rollout.moved(member.state(), status.state(), 1);
  }

  /** Reserves the first waiting members of those targets. */
  public static int reserve(
      MetadataSession session, OpenRollout rollout, Collection<String> targets, int most) {
    // MySQL would sort all waiting members for an UPDATE with ORDER BY that changes its index.
    List<Integer> numbers =
        session
            .sql()
            .select(DDL_MEMBER.MEMBER_NO)
            .from(DDL_MEMBER.forceIndex("member_by_state"))
            .where(
                inStates(rollout.id(), Set.of(MemberState.WAITING)), DDL_MEMBER.TARGET.in(targets))
            .orderBy(DDL_MEMBER.TARGET, DDL_MEMBER.MEMBER_NO)
            .limit(most)
            .fetch(DDL_MEMBER.MEMBER_NO);
    if (!numbers.isEmpty()) {
      session
          .sql()
          .update(DDL_MEMBER)
          .set(DDL_MEMBER.STATE, MemberState.RUNNING.wireName())
          .set(DDL_MEMBER.RESERVED, true)
          .set(DDL_MEMBER.ATTEMPT, DDL_MEMBER.ATTEMPT.plus(1))
          .where(DDL_MEMBER.ROLLOUT_ID.eq(rollout.id()), DDL_MEMBER.MEMBER_NO.in(numbers))
          .execute();
      rollout.moved(MemberState.WAITING, MemberState.RUNNING, numbers.size());
    }
    return numbers.size();
  }

  public static List<Member> reserved(MetadataSession session, long rolloutId) {
    return session
        .sql()
        .selectFrom(DDL_MEMBER)
        .where(DDL_MEMBER.ROLLOUT_ID.eq(rolloutId), DDL_MEMBER.RESERVED.eq(true))
        .orderBy(DDL_MEMBER.MEMBER_NO)
        .fetch(MemberTable::member);
  }

  /** Puts the reserved members of those targets back to waiting, unless they have just got jobs. */
  public static void release(
      MetadataSession session, OpenRollout rollout, Collection<String> targets) {
    int released =
        session
            .sql()
            .update(DDL_MEMBER)
            .set(DDL_MEMBER.STATE, MemberState.WAITING.wireName())
            .set(DDL_MEMBER.RESERVED, false)
            .where(
                DDL_MEMBER.ROLLOUT_ID.eq(rollout.id()),
                DDL_MEMBER.RESERVED.eq(true),
                DDL_MEMBER.TARGET.in(targets))
            .execute();
    rollout.moved(MemberState.RUNNING, MemberState.WAITING, released);
  }

  /**
   * Ends a reservation in the transaction that adds the member's jobs. Returns false if it has
   * ended before, in which case those jobs must not be committed.
   */
  public static boolean redeem(
      MetadataSession session, long rolloutId, Member member, String submissionId) {
    return session
            .sql()
            .update(DDL_MEMBER)
            .set(DDL_MEMBER.RESERVED, false)
            .set(DDL_MEMBER.SUBMISSION_ID, DSL.coalesce(DDL_MEMBER.SUBMISSION_ID, submissionId))
            .where(
                is(rolloutId, member.number()),
                DDL_MEMBER.RESERVED.eq(true),
                DDL_MEMBER.ATTEMPT.eq(member.attempt()))
            .execute()
        == 1;
  }

  /** Moves every member in one state to another, and drops its error. */
  public static void moveAll(
      MetadataSession session, OpenRollout rollout, MemberState from, MemberState to) {
    move(session, rollout, from, to, DSL.noCondition());
  }

  /** Like {@link #moveAll}, for the members that have never had a job. */
  public static void moveUnsubmitted(
      MetadataSession session, OpenRollout rollout, MemberState from, MemberState to) {
    move(session, rollout, from, to, DDL_MEMBER.SUBMISSION_ID.isNull());
  }

  public static void requestCutOver(
      MetadataSession session, long rolloutId, Set<MemberState> states, boolean requested) {
    session
        .sql()
        .update(DDL_MEMBER)
        .set(DDL_MEMBER.CUT_OVER_REQUESTED, requested)
        .where(inStates(rolloutId, states))
        .execute();
  }

  public static int count(
      MetadataSession session,
      long rolloutId,
      Set<MemberState> states,
      Collection<String> targets) {
    return targets.isEmpty()
        ? 0
        : session
            .sql()
            .fetchCount(DDL_MEMBER, inStates(rolloutId, states).and(DDL_MEMBER.TARGET.in(targets)));
  }

  /** Counts the members of unfinished rollouts, by their target and state. */
  public static Map<String, Map<MemberState, Integer>> countUnfinished(MetadataSession session) {
    Map<String, Map<MemberState, Integer>> counts = new HashMap<>();
    session
        .sql()
        .select(DDL_MEMBER.TARGET, DDL_MEMBER.STATE, DSL.count())
        .from(
            DDL_ROLLOUT
                .straightJoin(DDL_MEMBER)
                .on(DDL_MEMBER.ROLLOUT_ID.eq(DDL_ROLLOUT.ROLLOUT_ID)))
        .where(RolloutTable.UNFINISHED)
        .groupBy(DDL_MEMBER.TARGET, DDL_MEMBER.STATE)
        .fetch()
        .forEach(
            row ->
                counts
                    .computeIfAbsent(row.value1(), target -> new HashMap<>())
                    .put(WireName.parse(MemberState.class, row.value2()), row.value3()));
    return counts;
  }

  /** Returns the members in those states, as the API shows them. */
  public static List<Rollout.Member> list(
      MetadataSession session, long rolloutId, Set<MemberState> states) {
    if (states.isEmpty()) {
      return List.of();
    }
    return session
        .sql()
        .selectFrom(DDL_MEMBER)
        .where(inStates(rolloutId, states))
        .orderBy(DDL_MEMBER.MEMBER_NO)
        .fetch(
            row ->
                new Rollout.Member(
                    row.getTarget(),
                    row.getDatabaseName(),
                    WireName.parse(MemberState.class, row.getState()),
                    row.getSubmissionId(),
                    row.getJobId(),
                    Columns.parse(row.getErrorJson(), Problem.class)));
  }

  static Condition inStates(long rolloutId, Set<MemberState> states) {
    return DDL_MEMBER
        .ROLLOUT_ID
        .eq(rolloutId)
        .and(DDL_MEMBER.STATE.in(states.stream().map(MemberState::wireName).toList()));
  }

  private static void move(
      MetadataSession session,
      OpenRollout rollout,
      MemberState from,
      MemberState to,
      Condition only) {
    int moved =
        session
            .sql()
            .update(DDL_MEMBER)
            .set(DDL_MEMBER.STATE, to.wireName())
            .setNull(DDL_MEMBER.ERROR_JSON)
            .where(inStates(rollout.id(), Set.of(from)), only)
            .execute();
    rollout.moved(from, to, moved);
  }

  private static Condition is(long rolloutId, int number) {
    return DDL_MEMBER.ROLLOUT_ID.eq(rolloutId).and(DDL_MEMBER.MEMBER_NO.eq(number));
  }

  private static Member member(DdlMemberRecord row) {
    return new Member(
        row.getMemberNo(),
        row.getTarget(),
        row.getDatabaseName(),
        WireName.parse(MemberState.class, row.getState()),
        row.getReserved(),
        row.getAttempt(),
        row.getCutOverRequested(),
        row.getSubmissionId());
  }
}
