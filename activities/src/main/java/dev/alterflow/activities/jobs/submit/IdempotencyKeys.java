package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.ledger.TargetLedger;
import dev.alterflow.activities.jobs.store.DatabaseTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobView;
import dev.alterflow.activities.jobs.store.JobViews;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.SubmissionTable;
import dev.alterflow.activities.jobs.store.SubmissionTable.Earlier;
import dev.alterflow.activities.jobs.submit.DroppedDatabases.Verdict;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a submission repeats an earlier one. A key stands for its jobs only as long as
 * the database that they ran in exists: otherwise "done" would be the answer for an empty database.
 */
final class IdempotencyKeys {
  private static final Logger LOG = LoggerFactory.getLogger(IdempotencyKeys.class);

  /**
   * A repeat this soon is a retry after a lost answer, and is answered though the target is away.
   */
  private static final Duration RETRY_WINDOW = Duration.ofMinutes(10);

  /** Starts a key that is made up for one request, as the dashboard's are. */
  private static final String ONE_OFF_KEY = "one-off:";

  private final MetadataStore store;
  private final TargetSet targets;
  private final TargetGuard guard;
  private final DroppedDatabases databases;

  IdempotencyKeys(MetadataStore store, TargetSet targets, TargetGuard guard) {
    this.store = store;
    this.targets = targets;
    this.guard = guard;
    databases = new DroppedDatabases(store);
  }

  /** The digest of a key, and the request that it came with. */
  record Key(String digest, Submission submission) {
    static Key of(String key, Submission submission) {
      String digest = Digests.of(submission.target(), submission.database(), key);
      String prefix = key.startsWith(ONE_OFF_KEY) ? DatabaseTable.ONE_OFF_DIGEST : "";
      return new Key(prefix + digest.substring(prefix.length()), submission);
    }

    /** Git may check one file out with either line end, and both are read alike. */
    String bodyDigest() {
      return bodyDigest(withLineFeeds());
    }

    /** Version 0.1.0 stored the digest of the text with the line ends that it came with. */
    boolean matches(String stored) {
      return stored.equals(bodyDigest())
          || stored.equals(bodyDigest(submission.sql()))
          || stored.equals(bodyDigest(withLineFeeds().replace("\n", "\r\n")));
    }

    private String bodyDigest(String sql) {
      return Digests.of(sql, requireNonNullElse(submission.options(), JobOptions.NONE));
    }

    private String withLineFeeds() {
      return submission.sql().replace("\r\n", "\n");
    }
  }

  /** Returns the ids of the earlier submission's jobs, or refuses if it was another request. */
  static List<Long> jobsOf(MetadataSession session, Key key, Earlier earlier) {
    if (!key.matches(earlier.bodyDigest())) {
      throw refusal(
          "was used for another script or other options, in submission "
              + earlier.submissionId()
              + ". Use a new key");
    }
    return SubmissionTable.currentIds(session, earlier.submissionId());
  }

  /** Whether the databases of the earlier submission are gone, so that its key is free again. */
  boolean isVoid(Earlier earlier) {
    List<JobView> jobs =
        store.read(
            "get",
            session ->
                JobViews.byIds(
                    session, SubmissionTable.currentIds(session, earlier.submissionId())));
    if (!jobs.stream().allMatch(job -> job.state().isFinal())) {
      return false;
    }
    JobRequest last = jobs.get(jobs.size() - 1).request();
    Map<String, Long> lastJobs = lastJobByDatabase(jobs.stream().map(JobView::request).toList());
    Set<String> names = lastJobs.keySet();
    // Keys from before this table existed have not registered theirs.
    store.write("update", session -> DatabaseTable.register(session, last.target(), names));
    Map<String, Verdict> verdicts = inspect(last, names);
    List<String> gone =
        store.read(
            "get",
            session ->
                names.stream()
                    .filter(
                        name ->
                            DatabaseTable.resetAfter(session, last.target(), name)
                                >= requireNonNull(lastJobs.get(name)))
                    .toList());
    if (!gone.isEmpty() && gone.size() < names.size()) {
      throw refusal(
          "stands for jobs in several databases, of which "
              + gone.get(0)
              + " was dropped since. Submit the statements that must run again under a new key");
    }
    for (String name : names) {
      if (gone.isEmpty() && verdicts.get(name) == Verdict.UNCERTAIN) {
        throw refusal(
            "stands for job "
                + last.id()
                + ", but nothing in database "
                + name
                + " is as Alterflow left it, so it may have been dropped and created again."
                + " If the script must run again, use a new key");
      }
    }
    if (gone.isEmpty()) {
      requireNotLost(last.target(), jobs);
    }
    return !gone.isEmpty();
  }

  /** Otherwise a pipeline would be told "done", and deploy code that needs the missing change. */
  private void requireNotLost(String target, List<JobView> jobs) {
    List<Long> lost = store.read("get", LostTable::unacknowledged).getOrDefault(target, List.of());
    for (JobView job : jobs) {
      if (lost.contains(job.request().id())) {
        throw refusal(
            ("stands for job %1$d, whose change the target has lost in a failover or a restore."
                    + " Submit what is missing under a new key, and then run 'alterflow purge %1$d'")
                .formatted(job.request().id()));
      }
    }
  }

  /** Notices a drop of the databases that the new jobs are about to fill again. */
  void inspectBefore(String target, List<JobRequest> jobs) {
    Set<String> names = lastJobByDatabase(jobs).keySet();
    for (String name :
        store.read("get", session -> DatabaseTable.registered(session, target, names))) {
      targets.ask(target, on -> databases.inspect(target, on, name));
    }
  }

  /** Refuses a key that the target remembers and the metadata has lost: its script may have run. */
  void requireNotForgotten(String target, Key key) {
    Optional<Long> job = targets.ask(target, on -> TargetLedger.jobOfKey(on, key.digest()));
    // Read second, as a concurrent request with this key reaches the metadata first.
    if (job.isPresent()
        && store.read("get", session -> SubmissionTable.earlier(session, key.digest())).isEmpty()) {
      throw refusal(
          "was used for job "
              + job.get()
              + ", which the metadata has lost in a restore."
              + " Check whether the script ran. If it must run again, use a new key");
    }
  }

  static void remember(MetadataSession session, Key key, List<JobRequest> jobs) {
    JobRequest first = jobs.get(0);
    SubmissionTable.remember(
        session, key.digest(), new Earlier(key.bodyDigest(), first.submissionId()));
    DatabaseTable.register(session, first.target(), lastJobByDatabase(jobs).keySet());
  }

  /** The jobs are stored by now, so a failure here must not pass for a refusal. */
  static void recordOnTarget(Target target, String digest, long firstJobId) {
    try (TargetSession session = target.borrow()) {
      TargetLedger.recordKey(session, digest, firstJobId);
    } catch (MySqlException e) {
      LOG.warn(
          "Target {} will not remember the key of job {}: error {}",
          target.name(),
          firstJobId,
          e.errno());
    }
  }

  private Map<String, Verdict> inspect(JobRequest last, Set<String> names) {
    try {
      return guard.ask(
          last.target(),
          on -> Maps.toMap(names, name -> databases.inspect(last.target(), on, name)));
    } catch (AlterflowException e) {
      if (e.is(ErrorCode.UNAVAILABLE)
          && last.createdAt().plus(RETRY_WINDOW).isAfter(Instant.now())) {
        return Map.of();
      }
      throw e;
    }
  }

  /**
   * Returns the databases that the jobs change. One that they end by dropping is left out: that
   * DROP DATABASE must never run again on a newer database of the same name.
   */
  private static Map<String, Long> lastJobByDatabase(List<JobRequest> jobs) {
    Map<String, Long> lastJobs = new TreeMap<>();
    for (JobRequest job : jobs) {
      Set<String> names = job.objects().stream().map(NamedObject::database).collect(toSet());
      if (names.size() > 1) {
        // Some may only be read, and it takes the parser to tell which.
        names = job.statement().changes().stream().map(ObjectName::schema).collect(toSet());
      }
      if (job.type().equals(StatementType.DROP_DATABASE.wireName())) {
        lastJobs.keySet().removeAll(names);
      } else {
        names.forEach(name -> lastJobs.merge(name, job.id(), Math::max));
      }
    }
    return lastJobs;
  }

  private static AlterflowException refusal(String cause) {
    return new AlterflowException(ErrorCode.KEY_REUSED, "This Idempotency-Key " + cause);
  }
}
