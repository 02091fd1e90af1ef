package dev.alterflow.activities.change.copy;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One hold of the application's tables, for a few statements that change only definitions. */
final class ShortLock {
  private final ChangeContext context;
  private final Supervisor supervisor;
  private final TargetSession session;
  private final List<TableName> locked;
  private final Set<TableName> awaited;
  private final Duration maxWait;

  ShortLock(ChangeContext context, TargetSession session, List<TableName> locked) {
    this.context = context;
    this.session = session;
    this.locked = locked;
    supervisor = context.supervisor();
    awaited = new LinkedHashSet<>(locked);
    maxWait = LockWaits.maxWait(supervisor.options());
  }

  /** Names further tables, which the statements will lock by themselves. */
  ShortLock awaiting(List<TableName> tables) {
    awaited.addAll(tables);
    return this;
  }

  /** Runs the batch, and cancels only a wait for a lock. Returns what stood in the way, if any. */
  Optional<String> run(String point, StatementBatch batch) {
    return run(point, batch, null);
  }

  /** Like {@link #run}, for a batch that does no harm if it is cancelled at any statement. */
  Optional<String> runWithinDeadline(String point, StatementBatch batch) {
    return run(point, batch, Watchdog.Limits.deadlineFor(maxWait));
  }

  private Optional<String> run(String point, StatementBatch batch, @Nullable Duration deadline) {
    if (batch.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> holder =
        LockWaits.awaitGap(supervisor, session, awaited.stream().map(ObjectName::of).toList());
    if (holder.isPresent()) {
      return holder;
    }
    Stopwatch held = Stopwatch.createStarted();
    try (Watchdog watchdog =
        Watchdog.watch(
            context.target(), session, new Watchdog.Limits(maxWait, deadline), () -> false)) {
      return Renames.holding(
          session,
          locked,
          () -> {
            supervisor.between(point, () -> Fence.runShielded(session, context.mark(), batch));
            return Optional.empty();
          });
    } catch (MySqlException e) {
      if (!e.isContention()) {
        throw e;
      }
      return Optional.of(
          "The lock on "
              + locked.stream().map(TableName::toString).collect(joining(", "))
              + " did not come in time, as a table or the server is busy");
    } finally {
      supervisor.time(Supervisor.Timer.TABLE_LOCK, held.elapsed());
    }
  }
}
