package dev.alterflow.activities.change.copy;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.rows.Differences;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The step {@code verify}: compares every row of both tables, between rounds. If they sort their
 * keys differently, no range covers the same rows in both. It then walks the old table and looks
 * each row up in the new one, and in a second pass the other way round.
 */
final class Verification {

  /** A chunk with more differences than this is compared again in smaller ones. */
  static final int MAX_DIFFERENCES = 20_000;

  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(5);

  private final Copy copy;
  private final Applier applier;
  private final Chunks chunks;

  /** The rows that were repaired last. Their range is compared again before the frontier moves. */
  private Set<Key> repaired = Set.of();

  Verification(Copy copy, Applier applier, Chunks chunks) {
    this.copy = copy;
    this.applier = applier;
    this.chunks = chunks;
  }

  /** The key along which the first pass goes. */
  static RowKey firstKey(RowMapping mapping) {
    return mapping.reordersKeys() ? mapping.oldKey() : mapping.sourceKey();
  }

  void run() {
    applier.fillMirrors(chunks);
    while (copy.checkpoint().phase().step() == Phase.VERIFY) {
      if (applier.catchUp(CATCH_UP_LIMIT)) {
        compareNextChunks();
      }
    }
  }

  private void compareNextChunks() {
    copy.supervisor().reach("before-compare");
    RowMapping mapping = applier.mapping();
    boolean secondPass = copy.checkpoint().phase() == Phase.VERIFY_SURPLUS;
    ChunkCursor cursor =
        new ChunkCursor(
            secondPass ? mapping.newKey() : firstKey(mapping), copy.checkpoint().frontier());
    List<Differences> found = compareRound(cursor, secondPass);
    copy.supervisor().reach("after-compare");
    Optional<Set<Key>> unexplained =
        applier.unexplained(
            found.stream().flatMap(chunk -> chunk.keys().stream()).collect(toSet()));
    if (unexplained.isEmpty()) {
      return;
    }
    if (!unexplained.get().isEmpty()) {
      repair(unexplained.get());
    } else if (found.stream().allMatch(Differences::complete)) {
      repaired = Set.of();
      chunks.regrow();
      Key frontier = cursor.frontier();
      if (frontier != null) {
        copy.verified(frontier);
      } else {
        copy.enter(mapping.reordersKeys() && !secondPass ? Phase.VERIFY_SURPLUS : Phase.FOLLOW);
      }
    } else {
      chunks.shrink(chunks.rows());
    }
  }

  /** Returns what was found in each chunk that the cursor has handed out, which is at least one. */
  private List<Differences> compareRound(ChunkCursor cursor, boolean secondPass) {
    List<Differences> found = Collections.synchronizedList(new ArrayList<>());
    AtomicInteger keys = new AtomicInteger();
    chunks.inRound(
        applier.workers(),
        (worker, round) ->
            chunks.walk(
                round,
                cursor,
                worker.session(),
                range -> {
                  Differences some =
                      secondPass
                          ? worker.comparison().surplus(range, MAX_DIFFERENCES)
                          : worker.comparison().differences(range, MAX_DIFFERENCES);
                  found.add(some);
                  return keys.addAndGet(some.keys().size()) < MAX_DIFFERENCES;
                }));
    return found;
  }

  private void repair(Set<Key> keys) {
    TableName table = copy.tables().source().name();
    RowKey key = applier.mapping().sourceKey();
    boolean expected = copy.hasUntracedCascades();
    if (!expected) {
      copy.tables().requireRepairable(key.describe(keys.iterator().next()));
    }
    Set<Key> returned = Sets.intersection(keys, repaired);
    if (!returned.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.VERIFICATION_FAILED,
          "The copy of "
              + table
              + " still differs in the row with "
              + key.describe(returned.iterator().next())
              + " after a repair. Look for a writer that bypasses the binary log; the table is unchanged");
    }
    if (!expected) {
      copy.supervisor()
          .warn(
              WarningCode.REPAIRED,
              "Verification repaired "
                  + keys.size()
                  + " row(s) in the copy of "
                  + table
                  + ", such as "
                  + key.describe(keys.iterator().next())
                  + ". Look for a writer that bypasses the binary log");
    }
    repaired = keys;
    applier.defer(keys);
  }
}
