package dev.alterflow.activities.change.foreignkey;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.throttle.Throttle;
import dev.alterflow.api.AlterflowException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A child that is checked in place, and so lags nothing. */
public final class LiveChild implements OrphanCheck.Child, AutoCloseable {
  private static final Duration THROTTLE_INTERVAL = Duration.ofMillis(250);

  private final Fence fence;
  private final Supervisor supervisor;
  private final Throttle throttle;
  private final Function<String, AlterflowException> failure;

  public LiveChild(
      ChangeContext context, Fence fence, Function<String, AlterflowException> failure) {
    this.fence = fence;
    this.failure = failure;
    supervisor = context.supervisor();
    throttle = new Throttle(context.target());
  }

  /**
   * Returns the key by which the table's changes are followed. Without one, MySQL logs whole rows.
   */
  public static RowKey rowKey(TableDefinition table, ForeignKey key) {
    boolean identified =
        table.indexes().stream()
            .anyMatch(
                index ->
                    index.unique()
                        && index.parts().stream()
                            .allMatch(
                                part ->
                                    Optional.ofNullable(part.column())
                                        .flatMap(table::column)
                                        .filter(column -> !column.nullable())
                                        .isPresent()));
    return identified ? RowKey.clustered(table) : Reference.indexed(key, table, key.columns());
  }

  @Override
  public void catchUp() {
    supervisor.checkStop();
    for (Optional<Throttle.Hold> hold = throttle.check();
        hold.isPresent();
        hold = throttle.check()) {
      supervisor.waitFor(hold.get().code(), hold.get().message());
      supervisor.sleep(THROTTLE_INTERVAL);
      supervisor.time(Supervisor.Timer.THROTTLED, THROTTLE_INTERVAL);
    }
    supervisor.stopWaitingFor(Throttle.WAIT_CODES);
    // MySQL logs a change before it is visible. Commits keep log order, so once this commit of ours
    // is done, all that the log has shown is visible.
    fence.recordCheckpoint(null);
  }

  @Override
  public boolean isCurrent(Key row) {
    return true;
  }

  @Override
  public AlterflowException failure(String orphan) {
    return failure.apply(orphan);
  }

  @Override
  public void close() {
    throttle.close();
  }
}
