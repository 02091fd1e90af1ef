package dev.alterflow.activities.change.control;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Snapshots;
import dev.alterflow.activities.mysql.lock.Snapshots.Snapshot;
import dev.alterflow.activities.mysql.throttle.ReplicaStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that were open at one moment, on a target and on its listed replicas. A transaction
 * reads a table that was renamed into place as that table was when its snapshot opened, and MySQL
 * raises no error. So a swap must wait until every snapshot has ended that is older than the moment
 * from which the two tables have agreed.
 */
public final class OlderSnapshots implements AutoCloseable {
  private static final Duration REPLICA_TIMEOUT = Duration.ofSeconds(3);

  private final TargetSession primary;
  private final String mark;
  private final Instant ignoredBefore;
  private final ControlRow marker;
  private final Stopwatch age = Stopwatch.createStarted();
  private final Set<String> onPrimary;
  private final List<Replica> replicas = new ArrayList<>();

  /**
   * Notes the snapshots that are open now. The caller must have written the job's control row just
   * before: a replica is at this moment once that write has reached it.
   *
   * @param ignoredBefore snapshots from before this are known to be harmless
   */
  public OlderSnapshots(ChangeContext context, TargetSession primary, Instant ignoredBefore) {
    this.primary = primary;
    this.ignoredBefore = ignoredBefore;
    mark = context.mark();
    marker = ControlRow.read(primary, mark);
    onPrimary = ids(primary);
    context
        .target()
        .settings()
        .replicas()
        .forEach((name, login) -> replicas.add(new Replica(name, login)));
  }

  /** Names one of them that is still open, or a replica that cannot tell yet. */
  public Optional<String> stillOpen() {
    List<String> obstacles = new ArrayList<>();
    firstOf(onPrimary, primary).ifPresent(obstacles::add);
    // Every replica is asked each time, so that the waits for them overlap.
    replicas.forEach(replica -> replica.stillOpen().ifPresent(obstacles::add));
    return obstacles.stream().findFirst();
  }

  @Override
  public void close() {
    replicas.forEach(Replica::disconnect);
  }

  private Set<String> ids(TargetSession session) {
    return Snapshots.open(session, ignoredBefore).stream()
        .map(Snapshot::id)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private Optional<String> firstOf(Set<String> noted, TargetSession session) {
    if (noted.isEmpty()) {
      return Optional.empty();
    }
    List<Snapshot> open =
        Snapshots.open(session, ignoredBefore).stream()
            .filter(snapshot -> noted.contains(snapshot.id()))
            .toList();
    if (open.isEmpty()) {
      noted.clear();
    }
    return open.stream().findFirst().map(Snapshot::description);
  }

  private final class Replica {
    private final String name;
    private final Login login;
    private @Nullable TargetSession session;

    /** Null until the replica has reached the moment. */
    private @Nullable Set<String> noted;

    Replica(String name, Login login) {
      this.name = name;
      this.login = login;
    }

    Optional<String> stillOpen() {
      if (noted != null && noted.isEmpty()) {
        return Optional.empty();
      }
      try {
        if (session == null) {
          session = TargetSession.open(login);
          session.setTimeout(REPLICA_TIMEOUT);
        }
        if (noted == null) {
          if (!hasReachedTheMoment(session)) {
            return Optional.of("Replica " + name + " is behind: it may yet open an older snapshot");
          }
          noted = ids(session);
        }
        return firstOf(noted, session).map(holder -> holder + " on replica " + name);
      } catch (MySqlException e) {
        disconnect();
        return Optional.of(
            "Replica "
                + name
                + " cannot be read ("
                + e.getMessage()
                + "): it may have an older snapshot open");
      }
    }

    void disconnect() {
      if (session != null) {
        session.close();
        session = null;
      }
    }

    private boolean hasReachedTheMoment(TargetSession replica) {
      ControlRow there = ControlRow.read(replica, mark);
      if (there.epoch() != 0) {
        return there.epoch() >= marker.epoch() && there.marker() >= marker.marker();
      }
      // A replica that filters out the control schema can only be judged by its lag, in seconds.
      ReplicaStatus status = ReplicaStatus.read(replica);
      return status.fault() == null && status.lag().plusSeconds(2).compareTo(age.elapsed()) < 0;
    }
  }
}
