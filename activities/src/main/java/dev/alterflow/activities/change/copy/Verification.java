package dev.alterflow.activities.change.copy;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Chunks.Chunk;
import dev.alterflow.activities.change.rows.Differences;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The step {@code verify}: compares every row of both tables, between rounds. If they sort their
 * keys differently, no range covers the same rows in both. It then walks the old table and looks
 * each row up in the new one, and in a second pass the other way round.
 */
final class Verification {

  /** A chunk with more differences than this is compared again in smaller ones. */
  private static final int MAX_DIFFERENCES = 20_000;

  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(5);

  private final Copy copy;
  private final Applier applier;
  private final Chunks chunks;

  /** The rows that were repaired last. Their range is compared again before the frontier moves. */
  private Set<Key> repaired = Set.of();

  Verification(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    chunks = new Chunks(copy, applier);
  }

  void run() {
    applier.fillMirrors();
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
    boolean firstOfTwo = mapping.reordersKeys() && !secondPass;
    RowKey walked =
        secondPass ? mapping.newKey() : firstOfTwo ? mapping.oldKey() : mapping.sourceKey();
    List<Chunk<Differences>> compared =
        chunks.run(
            walked,
            chunks.perRound(),
            chunks.rows(),
            (worker, range) ->
                secondPass
                    ? worker.comparison().surplus(range, MAX_DIFFERENCES)
                    : worker.comparison().differences(range, MAX_DIFFERENCES));
    copy.supervisor().reach("after-compare");
    Optional<Set<Key>> unexplained =
        applier.unexplained(
            compared.stream().flatMap(chunk -> chunk.result().keys().stream()).collect(toSet()));
    if (unexplained.isEmpty()) {
      return;
    }
    if (!unexplained.get().isEmpty()) {
      repair(unexplained.get());
    } else if (compared.stream().allMatch(chunk -> chunk.result().complete())) {
      repaired = Set.of();
      Key frontier = Chunks.end(compared);
      if (frontier == null && firstOfTwo) {
        copy.enter(Phase.VERIFY_SURPLUS);
      } else {
        copy.advance(frontier, 0);
      }
    } else {
      chunks.shrink();
    }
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
