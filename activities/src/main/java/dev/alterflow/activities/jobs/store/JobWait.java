package dev.alterflow.activities.jobs.store;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a job shows that it waits for, and for how long it has tried for a lock. It is a part of its
 * {@link OpenJob}, and is saved with that.
 */
public final class JobWait {
  private final OpenJob job;
  private final DdlJobRecord row;

  JobWait(OpenJob job) {
    this.job = job;
    row = job.row();
  }

  public @Nullable WaitingFor reason() {
    return Columns.parse(row.getWaitingJson(), WaitingFor.class);
  }

  public boolean isFor(WaitCode code) {
    WaitingFor waiting = reason();
    return waiting != null && waiting.is(code);
  }

  /** Waits of the same code count as one. */
  public void start(WaitCode code, String message) {
    // A ready copy can be throttled while it waits for its window. It still goes on by itself.
    WaitingFor before = reason();
    start(code, message, before != null && job.state() == JobState.READY ? before.until() : null);
  }

  /** Whether it shows when its window opens, even if something else holds it up as well. */
  public boolean isForWindow() {
    WaitingFor waiting = reason();
    return waiting != null && waiting.until() != null;
  }

  private void start(WaitCode code, String message, @Nullable Instant until) {
    WaitingFor before = reason();
    boolean same = before != null && before.is(code);
    Instant since =
        before != null && same ? before.since() : Instant.now().truncatedTo(ChronoUnit.MILLIS);
    row.setWaitingJson(Json.write(new WaitingFor(code.name(), message, since, until)));
  }

  /** Returns for how long its step has tried for a lock, and starts that clock if need be. */
  public Duration wantLock() {
    if (row.getLockWantedAt() == null) {
      row.setLockWantedAt(Columns.now());
    }
    return Duration.between(Columns.instant(row.getLockWantedAt()), Instant.now());
  }

  public void stopWantingLock() {
    row.setLockWantedAt(null);
  }

  public void stop() {
    row.setWaitingJson(null);
  }

  /** Shows that it waits for its window, and when that opens. */
  public void startForWindow() {
    String text = job.options().window();
    Window window = Window.parse(text);
    if (window != null) {
      Instant now = Instant.now();
      // The window may have opened since the caller looked, and must not be slept through.
      Instant opening = window.isOpen(now) ? now : window.nextOpening(now);
      start(
          WaitCode.WINDOW,
          "Its window " + text + " opens on " + window.localTime(opening),
          opening);
    }
  }
}
