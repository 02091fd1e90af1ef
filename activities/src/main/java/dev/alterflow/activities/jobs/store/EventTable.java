package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_EVENT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlEventRecord;
import dev.alterflow.api.JobEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jooq.impl.DSL;

/** What happened to each job. */
public final class EventTable {
  /** A job that is retried for weeks could otherwise give an endless reply. */
  private static final int MOST_LISTED = 2000;

  private EventTable() {}

  /** Adds an event that happens now. */
  public static void add(
      MetadataSession session, long jobId, String actor, String type, String message) {
    Rows.insert(
        session,
        DDL_EVENT,
        rows(jobId, List.of(new JobEvent(Instant.now(), actor, type, message))));
  }

  static void addUnsaved(MetadataSession session, List<OpenJob> jobs) {
    Rows.insert(
        session,
        DDL_EVENT,
        jobs.stream().flatMap(job -> rows(job.id(), job.unsavedEvents()).stream()).toList());
  }

  private static List<DdlEventRecord> rows(long jobId, List<JobEvent> events) {
    List<DdlEventRecord> rows = new ArrayList<>();
    for (JobEvent event : events) {
      DdlEventRecord row = new DdlEventRecord();
      row.setJobId(jobId);
      row.setHappenedAt(Columns.time(event.at()));
      row.setActor(event.actor());
      row.setType(event.type());
      row.setMessage(event.message());
      rows.add(row);
    }
    return rows;
  }

  /** Gives every unfinished job of the target the event. */
  public static void addForUnfinished(MetadataSession session, String target, JobEvent event) {
    session
        .sql()
        .insertInto(
            DDL_EVENT,
            DDL_EVENT.JOB_ID,
            DDL_EVENT.HAPPENED_AT,
            DDL_EVENT.ACTOR,
            DDL_EVENT.TYPE,
            DDL_EVENT.MESSAGE)
        .select(
            DSL.select(
                    DDL_JOB.JOB_ID,
                    DSL.val(Columns.time(event.at())),
                    DSL.val(event.actor()),
                    DSL.val(event.type()),
                    DSL.val(event.message()))
                .from(DDL_JOB)
                .where(DDL_JOB.TARGET.eq(target)))
        .execute();
  }

  /** Returns the submission and the latest events, oldest first. */
  public static List<JobEvent> of(MetadataSession session, long jobId) {
    JobRequest request = JobTable.request(session, jobId);
    List<JobEvent> events =
        new ArrayList<>(
            session
                .sql()
                .selectFrom(DDL_EVENT)
                .where(DDL_EVENT.JOB_ID.eq(jobId))
                .orderBy(DDL_EVENT.EVENT_ID.desc())
                .limit(MOST_LISTED)
                .fetch(
                    row ->
                        new JobEvent(
                            Columns.instant(row.getHappenedAt()),
                            row.getActor(),
                            row.getType(),
                            row.getMessage())));
    events.add(new JobEvent(request.createdAt(), request.submittedBy(), "submitted", ""));
    Collections.reverse(events);
    return events;
  }
}
