package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_QUEUE;

import java.util.List;
import java.util.Optional;
import org.jooq.impl.DSL;

/** The two first-in-first-out queues of a target in queue mode. */
public final class QueueTable {
  private QueueTable() {}

  /** Queues the target's unfinished jobs from that id on. Started ones stay started. */
  public static void fill(MetadataSession session, String target, long firstId) {
    session
        .sql()
        .insertInto(
            DDL_QUEUE, DDL_QUEUE.JOB_ID, DDL_QUEUE.TARGET, DDL_QUEUE.LANE, DDL_QUEUE.STARTED)
        .select(
            DSL.select(
                    DDL_JOB.JOB_ID,
                    DDL_JOB.TARGET,
                    DDL_JOB.LANE,
                    DSL.field(DDL_JOB.STARTED_AT.isNotNull()))
                .from(DDL_JOB)
                .where(DDL_JOB.TARGET.eq(target), DDL_JOB.JOB_ID.ge(firstId)))
        .execute();
  }

  public static void clear(MetadataSession session, String target) {
    session.sql().deleteFrom(DDL_QUEUE).where(DDL_QUEUE.TARGET.eq(target)).execute();
  }

  public static boolean contains(MetadataSession session, long jobId) {
    return session.sql().fetchExists(DDL_QUEUE, DDL_QUEUE.JOB_ID.eq(jobId));
  }

  public static void markStarted(MetadataSession session, long jobId) {
    session
        .sql()
        .update(DDL_QUEUE)
        .set(DDL_QUEUE.STARTED, true)
        .where(DDL_QUEUE.JOB_ID.eq(jobId))
        .execute();
  }

  public static void remove(MetadataSession session, List<Long> jobIds) {
    session.sql().deleteFrom(DDL_QUEUE).where(DDL_QUEUE.JOB_ID.in(jobIds)).execute();
  }

  /** Returns the head of the queue: a job that has started, or else the first that has not. */
  public static Optional<Long> head(MetadataSession session, String target, JobQueue lane) {
    return first(session, target, lane, true).or(() -> first(session, target, lane, false));
  }

  private static Optional<Long> first(
      MetadataSession session, String target, JobQueue lane, boolean started) {
    return session
        .sql()
        .select(DDL_QUEUE.JOB_ID)
        .from(DDL_QUEUE)
        .where(
            DDL_QUEUE.TARGET.eq(target),
            DDL_QUEUE.LANE.eq(lane.wireName()),
            DDL_QUEUE.STARTED.eq(started))
        .orderBy(DDL_QUEUE.JOB_ID)
        .limit(1)
        .fetchOptional(DDL_QUEUE.JOB_ID);
  }
}
