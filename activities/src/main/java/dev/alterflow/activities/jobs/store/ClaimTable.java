package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CLAIM;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_TIE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.jobs.claims.Dependency;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlClaimRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlTieRecord;
import dev.alterflow.api.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Record2;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** The claims of unfinished jobs, and the dependencies that those jobs will make. */
public final class ClaimTable {
  private static final int PROBES_AT_ONCE = 200;

  private ClaimTable() {}

  /** A claim on the digest of a name. */
  public record Held(String name, boolean exclusive) {}

  /**
   * Asks for the holders of one kind of claim that lie strictly between two job ids.
   *
   * @param latestFirst which end to take the {@code most} from
   */
  public record Probe(Held claim, long after, long before, boolean latestFirst, int most) {}

  public static void add(MetadataSession session, Map<Long, List<Held>> claims) {
    List<DdlClaimRecord> rows = new ArrayList<>();
    claims.forEach(
        (id, held) ->
            held.forEach(
                claim -> rows.add(new DdlClaimRecord(claim.name(), claim.exclusive(), id))));
    Rows.insert(session, DDL_CLAIM, rows);
  }

  public static Map<Long, List<Held>> of(MetadataSession session, Collection<Long> jobIds) {
    Map<Long, List<Held>> claims = new HashMap<>();
    for (List<Long> some : Iterables.partition(jobIds, 1000)) {
      claims.putAll(
          session
              .sql()
              .selectFrom(DDL_CLAIM)
              .where(DDL_CLAIM.JOB_ID.in(some))
              .fetchGroups(DDL_CLAIM.JOB_ID, row -> new Held(row.getName(), row.getIsExclusive())));
    }
    return claims;
  }

  /** Answers each probe with one index lookup, however long the queue is. */
  public static Map<Probe, List<Long>> probe(MetadataSession session, Collection<Probe> probes) {
    Map<Probe, List<Long>> holders = new HashMap<>();
    probes.forEach(probe -> holders.put(probe, new ArrayList<>()));
    for (List<Probe> some : Iterables.partition(holders.keySet(), PROBES_AT_ONCE)) {
      Select<Record2<Integer, Long>> union = select(session, some.get(0), 0);
      for (int i = 1; i < some.size(); i++) {
        union = union.unionAll(select(session, some.get(i), i));
      }
      for (Record2<Integer, Long> row : union.fetch()) {
        requireNonNull(holders.get(some.get(row.value1()))).add(row.value2());
      }
    }
    return holders;
  }

  public static void addDependencies(
      MetadataSession session, String target, Map<Long, List<Dependency>> dependencies) {
    List<DdlTieRecord> rows = new ArrayList<>();
    dependencies.forEach((id, made) -> rows.add(new DdlTieRecord(id, target, Json.write(made))));
    Rows.insert(session, DDL_TIE, rows);
  }

  public static List<Dependency> pendingDependencies(MetadataSession session, String target) {
    return session
        .sql()
        .select(DDL_TIE.TIES_JSON)
        .from(DDL_TIE)
        .where(DDL_TIE.TARGET.eq(target))
        .orderBy(DDL_TIE.JOB_ID)
        .fetch(DDL_TIE.TIES_JSON)
        .stream()
        .flatMap(json -> Json.readList(json, Dependency.class).stream())
        .toList();
  }

  public static void remove(MetadataSession session, List<Long> jobIds) {
    session.sql().deleteFrom(DDL_CLAIM).where(DDL_CLAIM.JOB_ID.in(jobIds)).execute();
    session.sql().deleteFrom(DDL_TIE).where(DDL_TIE.JOB_ID.in(jobIds)).execute();
  }

  private static Select<Record2<Integer, Long>> select(
      MetadataSession session, Probe probe, int number) {
    return session
        .sql()
        .select(DSL.inline(number), DDL_CLAIM.JOB_ID)
        .from(DDL_CLAIM.forceIndex("PRIMARY"))
        .where(
            DDL_CLAIM.NAME.eq(probe.claim().name()),
            DDL_CLAIM.IS_EXCLUSIVE.eq(probe.claim().exclusive()),
            DDL_CLAIM.JOB_ID.gt(probe.after()),
            DDL_CLAIM.JOB_ID.lt(probe.before()))
        .orderBy(probe.latestFirst() ? DDL_CLAIM.JOB_ID.desc() : DDL_CLAIM.JOB_ID.asc())
        .limit(probe.most());
  }
}
