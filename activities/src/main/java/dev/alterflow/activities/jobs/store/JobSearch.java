package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_OBJECT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;

/** Finds the jobs that match a filter. */
public final class JobSearch {
  private JobSearch() {}

  /** Returns the ids that match, newest first. It walks the index of the narrowest filter. */
  public static List<Long> ids(MetadataSession session, JobFilter filter, Set<String> targets) {
    List<Condition> conditions = new ArrayList<>();
    Map<Field<Long>, Table<?>> sources = new LinkedHashMap<>();
    JobState state = filter.state();
    if (state != null && !state.isFinal()) {
      sources.put(DDL_JOB.JOB_ID, DDL_JOB);
      conditions.add(DDL_JOB.STATE.eq(state.wireName()));
    }
    if (filter.submissionId() != null) {
      sources.put(DDL_STATEMENT.JOB_ID, DDL_STATEMENT);
      conditions.add(DDL_STATEMENT.SUBMISSION_ID.eq(filter.submissionId()));
    }
    if (filter.table() != null) {
      sources.put(DDL_OBJECT.JOB_ID, DDL_OBJECT);
      conditions.add(namesTable(filter.table()));
    }
    if (state != null && state.isFinal()) {
      sources.put(DDL_HISTORY.JOB_ID, DDL_HISTORY);
      conditions.add(DDL_HISTORY.STATE.eq(state.wireName()));
    }
    sources.put(DDL_STATEMENT.JOB_ID, DDL_STATEMENT);
    conditions.add(DDL_STATEMENT.TARGET.in(targets));
    if (filter.target() != null) {
      conditions.add(DDL_STATEMENT.TARGET.eq(filter.target()));
    }
    if (filter.since() != null) {
      conditions.add(DDL_STATEMENT.CREATED_AT.ge(Columns.time(filter.since())));
    }
    if (filter.until() != null) {
      conditions.add(DDL_STATEMENT.CREATED_AT.lt(Columns.time(filter.until())));
    }
    if (filter.database() != null) {
      conditions.add(
          (filter.table() != null ? DDL_OBJECT.DATABASE_NAME : DDL_STATEMENT.DATABASE_NAME)
              .eq(filter.database()));
    }
    Field<Long> id = sources.keySet().iterator().next();
    Table<?> from = requireNonNull(sources.remove(id));
    for (Map.Entry<Field<Long>, Table<?>> source : sources.entrySet()) {
      from = from.straightJoin(source.getValue()).on(source.getKey().eq(id));
    }
    conditions.add(id.lt(requireNonNullElse(filter.before(), Long.MAX_VALUE)));
    // A job that names the table in two schemas is found twice.
    return (filter.table() != null ? session.sql().selectDistinct(id) : session.sql().select(id))
        .from(from)
        .where(conditions)
        .orderBy(id.desc())
        .limit(filter.limit())
        .fetch(id);
  }

  /** A dot may be part of a table's name, so {@code shop.orders} is matched both ways. */
  private static Condition namesTable(String name) {
    int dot = name.indexOf('.');
    Condition whole = DDL_OBJECT.NAME.eq(name);
    return dot < 0
        ? whole
        : whole.or(
            DDL_OBJECT
                .DATABASE_NAME
                .eq(name.substring(0, dot))
                .and(DDL_OBJECT.NAME.eq(name.substring(dot + 1))));
  }
}
