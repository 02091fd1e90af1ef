package dev.alterflow.activities.mysql.lock;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Finds a moment at which asking for an exclusive lock will not stall the application. */
public final class MetadataLocks {

  /** Allows for the time that our own polls take. */
  private static final Duration MARGIN = Duration.ofMillis(50);

  /**
   * Short enough to meet the gaps between an application's transactions. It grows in a long wait.
   */
  private static final Duration PAUSE = Duration.ofMillis(3);

  private MetadataLocks() {}

  /**
   * Waits for the present holders of locks on these names to leave. One that outlasts {@code
   * maxWait} would also outlast our request, which would then have stalled the application for
   * nothing. A schema stands for everything in it. Where locks cannot be seen, only the watchdog
   * guards. The session must not be under LOCK TABLES.
   *
   * @param stop ends the wait early
   * @return empty if the locks should be asked for now, or else a message that names a holder
   */
  public static Optional<String> awaitGap(
      TargetSession session, Collection<ObjectName> names, Duration maxWait, BooleanSupplier stop) {
    if (names.isEmpty()) {
      return Optional.empty();
    }
    Stopwatch waited = Stopwatch.createStarted();
    List<HeldLock> held = HeldLock.on(session, names);
    // Only the first holders must leave: overlapping transactions always leave some holder.
    Set<HeldLock> first = new LinkedHashSet<>(held);
    while (!first.isEmpty() || anyMayYetWrite(held)) {
      if (waited.elapsed().compareTo(maxWait.plus(MARGIN)) >= 0 || stop.getAsBoolean()) {
        List<HeldLock> holders = held;
        return first.stream()
            .findFirst()
            .map(lock -> lock.describe(session) + LockWaitAdvice.of(session, holders, maxWait));
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE.plus(waited.elapsed().dividedBy(100)));
      held = HeldLock.on(session, names);
      first.retainAll(new HashSet<>(held));
    }
    return Optional.empty();
  }

  /** Returns what the statement locks exclusively that an application could be holding. */
  public static List<ObjectName> affected(TargetSession session, Statement statement) {
    Set<ObjectName> names = new LinkedHashSet<>();
    for (ObjectName name : statement.changes()) {
      switch (statement.type()) {
        // Nobody holds what does not exist, and if it does exist MySQL says so without waiting.
        case CREATE_DATABASE, CREATE_TABLE -> {}
        case ALTER_TABLE, CREATE_INDEX, DROP_INDEX, DROP_TABLE, RENAME_TABLE, DROP_DATABASE -> {
          names.add(name);
          names.addAll(linkedByForeignKeys(session, name));
        }
        case DROP_TRIGGER -> {
          names.add(name);
          StoredPrograms.tableOfTrigger(session, name).map(ObjectName::of).ifPresent(names::add);
        }
        default -> names.add(name);
      }
    }
    statement.parents().forEach(parent -> names.add(ObjectName.of(parent)));
    return List.copyOf(names);
  }

  /** A transaction that has only read, and writes while our request waits, gets error 1213. */
  private static boolean anyMayYetWrite(List<HeldLock> held) {
    Set<HeldLock.Use> writing =
        held.stream().filter(HeldLock::writes).map(HeldLock::use).collect(toSet());
    return held.stream().anyMatch(lock -> lock.reads() && !writing.contains(lock.use()));
  }

  private static List<ObjectName> linkedByForeignKeys(TargetSession session, ObjectName name) {
    List<ForeignKeyLink> links =
        name.kind() == ObjectName.Kind.SCHEMA
            ? Constraints.links(session, name.schema())
            : Constraints.links(session, name.asTable());
    return links.stream()
        .flatMap(link -> Stream.of(link.parent(), link.child()))
        .map(ObjectName::of)
        .toList();
  }
}
