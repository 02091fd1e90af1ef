package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_MEMBER;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_ROLLOUT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_ROLLOUT_INBOX;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlRolloutInboxRecord;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.MemberState;
import dev.alterflow.workflows.RolloutRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The members that each rollout has to look at, so that it never has to search all of them. Jobs
 * only insert here, and therefore never wait for their rollout's lock.
 */
public final class InboxTable {
  private InboxTable() {}

  /** A member to look at, after doing the action to its jobs if there is one. */
  public record Entry(long id, int member, @Nullable JobAction action, String actor) {}

  /** Tells the job's rollout, if it has one, that the job has changed. */
  public static void jobChanged(MetadataSession session, JobRequest job) {
    MemberRef member = job.context().member();
    if (member != null) {
      add(session, member);
    }
  }

  public static void add(MetadataSession session, MemberRef member) {
    add(session, member.rollout().id(), member.number());
  }

  /** Makes the reconciler repeat a wake-up that gets lost. */
  public static void expectWakeUp(MetadataSession session, long rolloutId) {
    add(session, rolloutId, 0);
  }

  /** Asks for the action on the jobs of every member in those states. */
  public static void addAll(
      MetadataSession session,
      long rolloutId,
      Set<MemberState> states,
      JobAction action,
      String actor) {
    session
        .sql()
        .insertInto(
            DDL_ROLLOUT_INBOX,
            DDL_ROLLOUT_INBOX.ROLLOUT_ID,
            DDL_ROLLOUT_INBOX.MEMBER_NO,
            DDL_ROLLOUT_INBOX.JOB_ACTION,
            DDL_ROLLOUT_INBOX.ACTOR)
        .select(
            DSL.select(
                    DDL_MEMBER.ROLLOUT_ID,
                    DDL_MEMBER.MEMBER_NO,
                    DSL.val(action.name()),
                    DSL.val(actor))
                .from(DDL_MEMBER)
                .where(MemberTable.inStates(rolloutId, states))
                .orderBy(DDL_MEMBER.MEMBER_NO))
        .execute();
  }

  /** Removes and returns the oldest entries. The caller holds the rollout's lock. */
  public static List<Entry> take(MetadataSession session, long rolloutId, int most) {
    List<Entry> entries =
        session
            .sql()
            .selectFrom(DDL_ROLLOUT_INBOX)
            .where(DDL_ROLLOUT_INBOX.ROLLOUT_ID.eq(rolloutId))
            .orderBy(DDL_ROLLOUT_INBOX.ENTRY_ID)
            .limit(most)
            .fetch(
                row ->
                    new Entry(
                        row.getEntryId(),
                        row.getMemberNo(),
                        row.getJobAction() == null ? null : JobAction.valueOf(row.getJobAction()),
                        row.getActor()));
    // One by one: with a list of ids MySQL may scan this small table, and then wait for the entry
    // of a job whose transaction is waiting for this one.
    for (Entry entry : entries) {
      session
          .sql()
          .deleteFrom(DDL_ROLLOUT_INBOX)
          .where(DDL_ROLLOUT_INBOX.ENTRY_ID.eq(entry.id()))
          .execute();
    }
    return entries;
  }

  /** Returns the oldest entry's id for each rollout that has any. */
  public static Map<RolloutRef, Long> oldest(MetadataSession session) {
    var oldest =
        DSL.select(
                DDL_ROLLOUT_INBOX.ROLLOUT_ID,
                DSL.min(DDL_ROLLOUT_INBOX.ENTRY_ID).as(DDL_ROLLOUT_INBOX.ENTRY_ID))
            .from(DDL_ROLLOUT_INBOX)
            .groupBy(DDL_ROLLOUT_INBOX.ROLLOUT_ID)
            .asTable("oldest");
    return session
        .sql()
        .select(DDL_ROLLOUT.ROLLOUT_ID, DDL_ROLLOUT.TOKEN, oldest.field(DDL_ROLLOUT_INBOX.ENTRY_ID))
        .from(
            oldest
                .straightJoin(DDL_ROLLOUT)
                .on(DDL_ROLLOUT.ROLLOUT_ID.eq(oldest.field(DDL_ROLLOUT_INBOX.ROLLOUT_ID))))
        .fetchMap(row -> new RolloutRef(row.value1(), row.value2()), row -> row.value3());
  }

  private static void add(MetadataSession session, long rolloutId, int member) {
    Rows.insert(
        session,
        DDL_ROLLOUT_INBOX,
        List.of(new DdlRolloutInboxRecord(null, rolloutId, member, null, OpenJob.SYSTEM)));
  }
}
