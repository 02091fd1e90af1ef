package dev.alterflow.activities.jobs.schedule;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobViews.View;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.QueueTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out, when jobs are shown, what each of the waiting ones waits for. */
public final class Blockers {
  private Blockers() {}

  /** Returns the nearest unfinished jobs that each job waits for, by its id. */
  public static Map<Long, List<Long>> of(MetadataSession session, List<View> views) {
    List<View> waiting = views.stream().filter(view -> view.lane() != null).toList();
    Map<Long, List<Long>> blockers =
        Conflicts.blockers(
            session,
            ClaimTable.of(session, waiting.stream().map(view -> view.request().id()).toList()));
    record Line(String target, JobQueue lane) {}
    Map<Line, Optional<Long>> heads = new HashMap<>();
    for (View view : waiting) {
      long id = view.request().id();
      if (blockers.getOrDefault(id, List.of()).isEmpty()) {
        // Only a target in queue mode has a head.
        heads
            .computeIfAbsent(
                new Line(view.request().target(), requireNonNull(view.lane())),
                line -> QueueTable.head(session, line.target(), line.lane()))
            .filter(head -> head != id)
            .ifPresent(head -> blockers.put(id, List.of(head)));
      }
    }
    return blockers;
  }
}
