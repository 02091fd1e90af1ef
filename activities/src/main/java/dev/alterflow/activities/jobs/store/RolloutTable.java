package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_ROLLOUT;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlRolloutRecord;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.workflows.RolloutRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectConditionStep;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads and changes rollouts. Like jobs, they are kept for ever. */
public final class RolloutTable {
  private static final int DEFAULT_CANARIES = 1;
  private static final int DEFAULT_CONCURRENCY = 4;

  /** The request may have a megabyte, and a rollout's row is read many times a second. */
  private static final List<Field<?>> FIELDS =
      DDL_ROLLOUT.fieldStream().filter(field -> !field.equals(DDL_ROLLOUT.REQUEST_JSON)).toList();

  static final Condition UNFINISHED =
      DDL_ROLLOUT.STATE.in(
          Stream.of(RolloutState.values())
              .filter(state -> !state.isFinal())
              .map(RolloutState::wireName)
              .toList());

  private RolloutTable() {}

  /** A rollout that has no id yet. */
  public record NewRollout(
      RolloutRequest request,
      List<RolloutGroup.Member> members,
      String token,
      @Nullable String keyDigest,
      String bodyDigest,
      String seed,
      boolean manualCutOver,
      String actor) {}

  /** Stores the rollout and its members. Returns nothing if another has just taken its key. */
  public static Optional<OpenRollout> add(MetadataSession session, NewRollout rollout) {
    RolloutRequest request = rollout.request();
    DdlRolloutRecord row = new DdlRolloutRecord();
    row.setToken(rollout.token());
    row.setKeyDigest(rollout.keyDigest());
    row.setRequestJson(Json.write(request));
    row.setBodyDigest(rollout.bodyDigest());
    row.setSeed(rollout.seed());
    row.setTargetsJson(
        Json.write(
            rollout.members().stream().map(RolloutGroup.Member::target).distinct().toList()));
    row.setCanaries(requireNonNullElse(request.canaries(), DEFAULT_CANARIES));
    row.setConcurrency(requireNonNullElse(request.concurrency(), DEFAULT_CONCURRENCY));
    row.setMaxFailures(requireNonNullElse(request.maxFailures(), 0));
    row.setSubmittedBy(rollout.actor());
    row.setCreatedAt(Columns.now());
    row.setState(RolloutState.RUNNING.wireName());
    row.setManualCutOver(rollout.manualCutOver());
    row.setPauseRequested(false);
    row.setCancelRequested(false);
    row.setActedBy(rollout.actor());
    row.setFailures(0);
    row.setCountsJson(
        Json.write(new OpenRollout.Counts(Map.of(MemberState.WAITING, rollout.members().size()))));
    row.setHeldTargetsJson(Json.write(new OpenRollout.Held(Map.of())));
    if (session.sql().insertInto(DDL_ROLLOUT).set(row).onDuplicateKeyIgnore().execute() == 0) {
      return Optional.empty();
    }
    long id = session.sql().lastID().longValueExact();
    MemberTable.add(session, id, rollout.members());
    return Optional.of(lock(session, id));
  }

  public static OpenRollout get(MetadataSession session, long id) {
    return select(session, DDL_ROLLOUT.ROLLOUT_ID.eq(id))
        .fetchOptional(RolloutTable::open)
        .orElseThrow(() -> notFound(id));
  }

  public static Optional<OpenRollout> withKey(MetadataSession session, String keyDigest) {
    return select(session, DDL_ROLLOUT.KEY_DIGEST.eq(keyDigest)).fetchOptional(RolloutTable::open);
  }

  /** Finds the rollout by its token too, as a workflow may outlive the metadata that had its id. */
  public static Optional<OpenRollout> find(MetadataSession session, RolloutRef ref) {
    return select(session, is(ref)).fetchOptional(RolloutTable::open);
  }

  /** Takes the rollout's lock, which comes before those of its members and their targets. */
  public static Optional<OpenRollout> lock(MetadataSession session, RolloutRef ref) {
    return select(session, is(ref)).forUpdate().fetchOptional(RolloutTable::open);
  }

  public static OpenRollout lock(MetadataSession session, long id) {
    return select(session, DDL_ROLLOUT.ROLLOUT_ID.eq(id))
        .forUpdate()
        .fetchOptional(RolloutTable::open)
        .orElseThrow(() -> notFound(id));
  }

  public static RolloutRequest request(MetadataSession session, long id) {
    return Json.read(
        session
            .sql()
            .select(DDL_ROLLOUT.REQUEST_JSON)
            .from(DDL_ROLLOUT)
            .where(DDL_ROLLOUT.ROLLOUT_ID.eq(id))
            .fetchSingle()
            .value1(),
        RolloutRequest.class);
  }

  /** Stores what was changed, if anything, and announces a new state. */
  public static void save(MetadataSession session, OpenRollout rollout) {
    DdlRolloutRecord row = rollout.row();
    Map<Field<?>, Object> changes = Rows.changes(row);
    if (!changes.isEmpty()) {
      session
          .sql()
          .update(DDL_ROLLOUT)
          .set(changes)
          .where(DDL_ROLLOUT.ROLLOUT_ID.eq(rollout.id()))
          .execute();
      row.changed(false);
    }
    if (changes.containsKey(DDL_ROLLOUT.STATE)) {
      WebhookEvents.rolloutEntered(session, rollout.id(), rollout.state(), rollout.counts());
    }
  }

  /** Lists rollouts, newest first. With a scope, only those whose targets are all in it. */
  public static List<OpenRollout> search(
      MetadataSession session,
      @Nullable Set<String> scope,
      @Nullable RolloutState state,
      long before,
      int most) {
    Condition which =
        DSL.and(
            DDL_ROLLOUT.ROLLOUT_ID.lt(before),
            state == null ? DSL.noCondition() : DDL_ROLLOUT.STATE.eq(state.wireName()),
            scope == null
                ? DSL.noCondition()
                : DSL.condition(
                    "JSON_CONTAINS({0}, {1})",
                    DSL.val(Json.write(scope)), DDL_ROLLOUT.TARGETS_JSON));
    return select(session, which)
        .orderBy(DDL_ROLLOUT.ROLLOUT_ID.desc())
        .limit(most)
        .fetch(RolloutTable::open);
  }

  /** Pages through the unfinished rollouts. */
  public static List<OpenRollout> unfinished(MetadataSession session, long after, int most) {
    return select(session, UNFINISHED.and(DDL_ROLLOUT.ROLLOUT_ID.gt(after)))
        .orderBy(DDL_ROLLOUT.ROLLOUT_ID)
        .limit(most)
        .fetch(RolloutTable::open);
  }

  /** Pauses every unfinished rollout that has members on the target. */
  public static void pauseAllOn(MetadataSession session, String target, Problem why) {
    for (OpenRollout found : unfinished(session, 0, Integer.MAX_VALUE)) {
      if (found.targets().contains(target) && !found.cancelRequested()) {
        OpenRollout rollout = lock(session, found.id());
        rollout.pause(why);
        MemberTable.release(session, rollout, rollout.targets());
        save(session, rollout);
        InboxTable.expectWakeUp(session, rollout.id());
      }
    }
  }

  private static SelectConditionStep<Record> select(MetadataSession session, Condition which) {
    return session.sql().select(FIELDS).from(DDL_ROLLOUT).where(which);
  }

  private static Condition is(RolloutRef ref) {
    return DDL_ROLLOUT.ROLLOUT_ID.eq(ref.id()).and(DDL_ROLLOUT.TOKEN.eq(ref.token()));
  }

  private static OpenRollout open(Record fields) {
    DdlRolloutRecord row = fields.into(DDL_ROLLOUT);
    row.changed(false);
    return new OpenRollout(row);
  }

  private static AlterflowException notFound(long id) {
    return new AlterflowException(ErrorCode.ROLLOUT_NOT_FOUND, "There is no rollout " + id);
  }
}
