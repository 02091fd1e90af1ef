package dev.alterflow.activities.jobs.schedule;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobView;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.QueueTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out, when jobs are shown, what each of the waiting ones waits for. */
public final class Blockers {
  private Blockers() {}

  /** The jobs that one waits for. With {@code queueMode} it conflicts with none of them. */
  public record Wait(List<Long> jobIds, boolean queueMode) {
    public static final Wait NONE = new Wait(List.of(), false);
  }

  /** Returns the nearest unfinished jobs that each job waits for, by its id. */
  public static Map<Long, Wait> of(MetadataSession session, List<JobView> views) {
    List<JobView> waiting = views.stream().filter(view -> view.lane() != null).toList();
    Map<Long, List<Long>> blockers =
        Conflicts.blockers(
            session,
            ClaimTable.of(session, waiting.stream().map(view -> view.request().id()).toList()));
    Map<Long, Wait> waits = new HashMap<>();
    blockers.forEach((id, ids) -> waits.put(id, new Wait(ids, false)));
    record TargetQueue(String target, JobQueue lane) {}
    Map<TargetQueue, Optional<Long>> heads = new HashMap<>();
    for (JobView view : waiting) {
      long id = view.request().id();
      if (blockers.getOrDefault(id, List.of()).isEmpty()) {
        // Only a target in queue mode has a head.
        heads
            .computeIfAbsent(
                new TargetQueue(view.request().target(), requireNonNull(view.lane())),
                queue -> QueueTable.head(session, queue.target(), queue.lane()))
            .filter(head -> head != id)
            .ifPresent(head -> waits.put(id, new Wait(List.of(head), true)));
      }
    }
    return waits;
  }
}
