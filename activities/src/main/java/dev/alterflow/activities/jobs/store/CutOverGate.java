package dev.alterflow.activities.jobs.store;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.Window;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Whether a job may take effect now, given its window and its manual cut-over. It is a part of its
 * {@link OpenJob}, and is saved with that.
 */
public final class CutOverGate {
  private final OpenJob job;
  private final DdlJobRecord row;

  CutOverGate(OpenJob job) {
    this.job = job;
    row = job.row();
  }

  /** Whether its swap is due now: it is not held for an operator, and its window allows it. */
  public boolean isDue() {
    return !heldForOperator() && !outsideWindow();
  }

  /** Whether it has a manual cut-over, or has missed one, and nobody has asked for it since. */
  public boolean heldForOperator() {
    return !row.getCutOverRequested();
  }

  /** Whether its window is closed, and no operator has overridden that. */
  public boolean outsideWindow() {
    Window window = Window.parse(job.options().window());
    return window != null && !row.getWindowOverridden() && !window.isOpen(Instant.now());
  }

  public void overrideWindow(boolean overridden) {
    row.setWindowOverridden(overridden);
  }

  /**
   * Whether it is a drop or a truncation, or the revert of one. These have nothing to prepare, so a
   * manual cut-over holds the statement itself.
   */
  public boolean destroysAtOnce() {
    return job.request().revertOf() != null
        ? job.lane() == JobQueue.GENERAL
        : Stream.of(
                StatementType.DROP_TABLE, StatementType.DROP_DATABASE, StatementType.TRUNCATE_TABLE)
            .anyMatch(type -> type.wireName().equals(job.request().type()));
  }

  public void request(boolean requested) {
    row.setCutOverRequested(requested);
    overrideWindow(false);
  }
}
