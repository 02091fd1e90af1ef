package dev.alterflow.activities.jobs.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.alterflow.activities.jobs.claims.Claim;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.ClaimTable.Probe;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the earlier and later jobs whose claims conflict with a job's own. */
public final class Conflicts {
  /** How many holders of a shared claim are named as blocking one job. */
  private static final int MOST_NAMED = 20;

  private Conflicts() {}

  /** Returns the claim as it is stored. */
  public static Held held(String target, Claim claim) {
    ObjectName name = claim.name();
    return new Held(
        digest(target, name.kind().name(), name.schema(), name.name()), claim.exclusive());
  }

  /** All jobs of an in-order script hold this, and so run one by one. */
  public static Held inOrder(String submissionId) {
    return new Held(digest(submissionId), true);
  }

  /** Returns, for each job, the nearest earlier jobs that hold a conflicting claim. */
  public static Map<Long, List<Long>> blockers(
      MetadataSession session, Map<Long, List<Held>> claims) {
    List<Probe> probes = new ArrayList<>();
    claims.forEach(
        (id, held) -> {
          for (Held claim : held) {
            probes.add(earlier(claim, true, id));
            if (claim.exclusive()) {
              probes.add(earlier(claim, false, id));
            }
          }
        });
    Map<Probe, List<Long>> holders = ClaimTable.probe(session, probes);
    Map<Long, List<Long>> blockers = new HashMap<>();
    claims.forEach(
        (id, held) -> {
          Set<Long> nearest = new TreeSet<>();
          for (Held claim : held) {
            List<Long> writer = holders.getOrDefault(earlier(claim, true, id), List.of());
            long since = writer.isEmpty() ? 0 : writer.get(0);
            List<Long> readers =
                holders.getOrDefault(earlier(claim, false, id), List.of()).stream()
                    .filter(reader -> reader > since)
                    .toList();
            nearest.addAll(readers.isEmpty() ? writer : readers);
          }
          blockers.put(id, List.copyOf(nearest));
        });
    return blockers;
  }

  static List<Long> blockers(MetadataSession session, long jobId) {
    return blockers(session, ClaimTable.of(session, List.of(jobId))).getOrDefault(jobId, List.of());
  }

  /** Returns the later jobs that waited for the released claims, and may now be free to start. */
  static Set<Long> successors(MetadataSession session, long jobId, List<Held> released) {
    List<Probe> writers =
        released.stream()
            .map(claim -> new Probe(new Held(claim.name(), true), jobId, Long.MAX_VALUE, false, 1))
            .toList();
    Map<Probe, List<Long>> nextWriters = ClaimTable.probe(session, writers);
    Set<Long> successors = new TreeSet<>();
    List<Probe> readers = new ArrayList<>();
    for (int i = 0; i < released.size(); i++) {
      List<Long> writer = nextWriters.getOrDefault(writers.get(i), List.of());
      successors.addAll(writer);
      if (released.get(i).exclusive()) {
        long before = writer.isEmpty() ? Long.MAX_VALUE : writer.get(0);
        readers.add(
            new Probe(
                new Held(released.get(i).name(), false), jobId, before, false, Integer.MAX_VALUE));
      }
    }
    ClaimTable.probe(session, readers).values().forEach(successors::addAll);
    return successors;
  }

  /** Whether any of the claims conflicts with one that is held. */
  public static boolean conflict(List<Held> some, Set<Held> held) {
    return some.stream()
        .anyMatch(
            claim ->
                held.contains(new Held(claim.name(), true))
                    || (claim.exclusive() && held.contains(new Held(claim.name(), false))));
  }

  private static Probe earlier(Held claim, boolean exclusive, long jobId) {
    return new Probe(new Held(claim.name(), exclusive), 0, jobId, true, exclusive ? 1 : MOST_NAMED);
  }

  /** Were two names ever to share a digest, their jobs would only wait for each other. */
  private static String digest(String... parts) {
    return Hashing.sha256().hashString(String.join("\0", parts), UTF_8).toString().substring(0, 32);
  }
}
