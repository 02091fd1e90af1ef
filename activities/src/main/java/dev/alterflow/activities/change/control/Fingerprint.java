package dev.alterflow.activities.change.control;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Definitions;
import dev.alterflow.activities.mysql.catalog.InnoDbTable;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The state of all that a statement changes. DDL commits by itself, so after a crash only a
 * comparison with the state before the first try tells whether it ran. Stored as JSON.
 *
 * @param onceOnly whether the statement can leave the definitions as they were, and yet do harm if
 *     it runs twice
 */
public record Fingerprint(
    String serverUuid, String serverVersion, boolean onceOnly, List<ObjectState> objects) {
  /** Whether a statement took effect. One that is harmless to repeat is never unknown. */
  public enum Verdict {
    APPLIED,
    NOT_APPLIED,
    UNKNOWN
  }

  /**
   * One object.
   *
   * @param definition null if it does not exist
   * @param marks what the statement would change besides, and which has a meaning only on this
   *     server: InnoDB's ids and row versions by partition, or an event's status
   */
  public record ObjectState(
      ObjectName name, @Nullable String definition, Map<String, String> marks) {
    public ObjectState {
      marks = Map.copyOf(marks);
    }
  }

  public Fingerprint {
    objects = List.copyOf(objects);
  }

  /** Reads the present state. If that includes a view, the session is left in the view's schema. */
  public static Fingerprint take(TargetSession session, Statement statement) {
    Row server = session.one("SELECT @@server_uuid, @@version");
    Evidence trace = Evidence.of(statement);
    List<ObjectState> objects = new ArrayList<>();
    for (ObjectName name : new LinkedHashSet<>(statement.changes())) {
      String definition = Definitions.read(session, name).orElse(null);
      boolean marked = definition != null && trace != Evidence.IN_DEFINITIONS;
      objects.add(
          new ObjectState(
              name,
              definition,
              marked ? marks(session, name, requireNonNull(definition)) : Map.of()));
    }
    return new Fingerprint(server.text(0), server.text(1), trace == Evidence.ONCE_ONLY, objects);
  }

  /** Whether two texts of SHOW CREATE TABLE, perhaps from two servers, are one definition. */
  public static boolean sameTable(String one, String other) {
    return Definitions.withoutImpliedCollations(Catalog.withoutAutoIncrement(one))
        .equals(Definitions.withoutImpliedCollations(Catalog.withoutAutoIncrement(other)));
  }

  /** Says whether the statement took effect between this fingerprint and a later one of it. */
  public Verdict compare(Fingerprint now) {
    checkState(
        objects.size() == now.objects.size(), "The fingerprints are of different statements");
    if (any(now, (was, is) -> (was.definition == null) != (is.definition == null))) {
      return Verdict.APPLIED;
    }
    boolean sameServer = serverUuid.equals(now.serverUuid);
    if (any(now, (was, is) -> !essence(was, sameServer).equals(essence(is, sameServer)))) {
      // Another version of MySQL may merely write the same definition in other words.
      return serverVersion.equals(now.serverVersion) ? Verdict.APPLIED : Verdict.UNKNOWN;
    }
    if (sameServer && any(now, Fingerprint::marksDiffer)) {
      return Verdict.APPLIED;
    }
    boolean marksTell = sameServer && !any(now, Fingerprint::marksAreMissing);
    return onceOnly && !marksTell ? Verdict.UNKNOWN : Verdict.NOT_APPLIED;
  }

  /** Returns the definitions as text, or null if none of the objects exists. */
  public @Nullable String definitions() {
    List<String> texts =
        objects.stream().map(ObjectState::definition).filter(Objects::nonNull).toList();
    return texts.isEmpty() ? null : String.join(";\n\n", texts);
  }

  private boolean any(Fingerprint now, BiPredicate<ObjectState, ObjectState> test) {
    return IntStream.range(0, objects.size())
        .anyMatch(i -> test.test(objects.get(i), now.objects.get(i)));
  }

  private static String essence(ObjectState object, boolean sameServer) {
    String definition = requireNonNullElse(object.definition, "");
    return switch (object.name.kind()) {
      case EVENT -> Definitions.withoutEventStatus(definition);
      case TABLE -> sameServer ? definition : Definitions.withoutImpliedCollations(definition);
      default -> definition;
    };
  }

  private static boolean marksDiffer(ObjectState was, ObjectState is) {
    return !Maps.difference(was.marks, is.marks).entriesDiffering().isEmpty();
  }

  /** A missing table proves that its statement failed; a missing event may have come and gone. */
  private static boolean marksAreMissing(ObjectState was, ObjectState is) {
    if (was.definition == null) {
      return was.name.kind() == ObjectName.Kind.EVENT;
    }
    return was.name.kind() == ObjectName.Kind.TABLE
        && (was.marks.isEmpty() || !was.marks.keySet().equals(is.marks.keySet()));
  }

  private static Map<String, String> marks(
      TargetSession session, ObjectName name, String definition) {
    return switch (name.kind()) {
      case EVENT -> Map.of("status", Definitions.eventStatus(definition));
      case TABLE ->
          InnoDbTable.find(session, name.asTable()).stream()
              .collect(
                  toMap(
                      InnoDbTable::partition,
                      part -> part.id() + "/" + part.space() + "/" + part.rowVersions(),
                      (first, again) -> first));
      default -> Map.of();
    };
  }
}
