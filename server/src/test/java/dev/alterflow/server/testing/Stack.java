package dev.alterflow.server.testing;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.uber.m3.tally.NoopScope;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.jobs.Targets;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * MySQL, Temporal and any number of nodes. One MySQL holds the metadata and the target "main". Each
 * stack has a namespace of its own, because all nodes use the same task queues.
 */
public final class Stack implements AutoCloseable {
  public static final String TARGET = "main";
  public static final String ACTOR = "test";

  /** Covers a few takeovers after a crash, on a loaded machine. */
  public static final Duration TIMEOUT = Duration.ofMinutes(3);

  private static final Supplier<Stack> SHARED =
      Suppliers.memoize(() -> builder().mysql(MySqlServer.shared()).build());

  private final Deque<Runnable> cleanUp = new ArrayDeque<>();
  private final MySqlServer mysql;
  private final TemporalServer temporal;
  private final String metadataSchema;
  private final NodeSettings settings;
  private final Supplier<Node> firstNode = Suppliers.memoize(this::startNode);
  private volatile FaultPoints faultPoints = FaultPoints.NONE;

  private Stack(Builder builder) {
    if (builder.mysql == null) {
      mysql = MySqlServer.startLikeShared();
      cleanUp.push(mysql::close);
    } else {
      mysql = builder.mysql;
    }
    temporal = builder.temporal == null ? TemporalServer.shared() : builder.temporal;
    MySqlServer holder = requireNonNullElse(builder.metadata, mysql);
    metadataSchema = holder.newDatabase();
    Login login = holder.login();
    List<TargetSettings> targets = new ArrayList<>();
    targets.add(builder.main.apply(TargetSettings.withDefaults(TARGET, mysql.login())));
    targets.addAll(builder.otherTargets);
    settings =
        new NodeSettings(
            new NodeSettings.Temporal(
                temporal.address(), temporal.newNamespace(), null, null, null, null),
            new Login(login.url() + metadataSchema, login.user(), login.password()),
            targets,
            builder.generalWorkers,
            builder.reorgWorkers,
            builder.webhooks);
  }

  /**
   * The stack that all tests of this JVM share, on the shared servers and with default settings. Do
   * not close it, and leave its target as you found it.
   */
  public static Stack shared() {
    return SHARED.get();
  }

  public static Builder builder() {
    return new Builder();
  }

  public MySqlServer mysql() {
    return mysql;
  }

  public TemporalServer temporal() {
    return temporal;
  }

  public String namespace() {
    return settings.temporal().namespace();
  }

  /** The schema that holds ddl_job and the other job tables. */
  public String metadataSchema() {
    return metadataSchema;
  }

  public NodeSettings settings() {
    return settings;
  }

  /** The settings with other numbers of workers. */
  public NodeSettings settings(int generalWorkers, int reorgWorkers) {
    return new NodeSettings(
        settings.temporal(),
        settings.metadata(),
        settings.targets(),
        generalWorkers,
        reorgWorkers,
        settings.webhooks());
  }

  /** The node in this JVM that the methods below use. It starts on first use. */
  public Node node() {
    return firstNode.get();
  }

  /** Starts another node in this JVM. The stack closes it, if the test has not. */
  public Node startNode() {
    return startNode(settings);
  }

  public synchronized Node startNode(NodeSettings own) {
    Node node =
        Node.start(own, Timings.NONE, (id, point) -> faultPoints.reach(id, point), new NoopScope());
    cleanUp.push(node::close);
    return node;
  }

  /** Starts a node in a JVM of its own. The stack closes it, if the test has not. */
  public NodeProcess startProcess() {
    return startProcess(settings);
  }

  public synchronized NodeProcess startProcess(NodeSettings own) {
    NodeProcess process = NodeProcess.start(own);
    cleanUp.push(process::close);
    return process;
  }

  /** Starts a node in a JVM of its own, with a gateway to "main" for that account. */
  public synchronized NodeProcess startProcess(int gatewayPort, String user) {
    NodeProcess process = NodeProcess.startWithGateway(settings, gatewayPort, user);
    cleanUp.push(process::close);
    return process;
  }

  /** Applies to all nodes in this JVM, until it is set back to {@link FaultPoints#NONE}. */
  public void setFaultPoints(FaultPoints hook) {
    faultPoints = hook;
  }

  public Jobs jobs() {
    return node().jobs();
  }

  public Targets targets() {
    return node().targets();
  }

  /** Opens a session like an application's. */
  public TargetSession connect(String database) {
    return Application.connect(mysql, database);
  }

  public Snapshot snapshot(String database) {
    return Snapshot.of(mysql, database);
  }

  public List<Job> submitScript(@Nullable String database, String sql, JobOptions options) {
    return jobs().submit(new Submission(TARGET, database, sql, options), null, ACTOR).jobs();
  }

  /** Submits one statement. */
  public Job submit(@Nullable String database, String sql, JobOptions options) {
    return Iterables.getOnlyElement(submitScript(database, sql, options));
  }

  public Job submit(@Nullable String database, String sql) {
    return submit(database, sql, JobOptions.NONE);
  }

  public Job act(Job job, JobAction action) {
    return jobs().act(job.id(), action, ACTOR);
  }

  /** Returns the job once it is in one of those states, or final. */
  public Job await(Job job, JobState... states) {
    List<JobState> wanted = List.of(states);
    return await(
        job,
        wanted.isEmpty() ? "to end" : "to be " + wanted,
        seen -> wanted.contains(seen.state()));
  }

  /** Returns the job once the condition holds, or it is final. Sits out an outage. */
  public Job await(Job job, String what, Predicate<Job> condition) {
    Jobs jobs = jobs();
    AtomicReference<Job> last = new AtomicReference<>(job);
    try {
      return Awaitility.await()
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(50))
          .atMost(TIMEOUT)
          .ignoreExceptionsMatching(Stack::isUnavailable)
          .until(
              () -> last.updateAndGet(before -> jobs.get(job.id())),
              seen -> seen.state().isFinal() || condition.test(seen));
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Waited in vain for this job " + what + ": " + last.get(), e);
    }
  }

  /** Returns the job once it has copied that many rows. It must still be unfinished then. */
  public Job awaitCopied(Job job, long rows) {
    Job copying =
        await(
            job,
            "to copy " + rows + " rows",
            seen -> seen.progress() != null && seen.progress().rowsCopied() >= rows);
    assertThat(copying.state().isFinal()).as("whether this has ended: %s", copying).isFalse();
    return copying;
  }

  /** Waits for the job, which must end as done and without a repair. */
  public Job finish(Job job) {
    Job ended = await(job);
    assertThat(ended.state())
        .as("job %d, with error %s", ended.id(), ended.error())
        .isEqualTo(JobState.DONE);
    assertNoRepair(ended);
    return ended;
  }

  /** Verification must not hide a fault of the replay. */
  public static void assertNoRepair(Job job) {
    assertThat(job.warnings())
        .as("the warnings of job %d", job.id())
        .noneMatch(warning -> warning.code().equals("REPAIRED"));
  }

  public static TargetSettings hidingKeptTables(TargetSettings target) {
    return new TargetSettings(
        target.name(),
        target.login(),
        target.replicas(),
        target.maxReorgJobs(),
        target.throttle(),
        target.retention(),
        true,
        target.defaults());
  }

  public static boolean isUnavailable(Throwable failure) {
    return failure instanceof AlterflowException refusal && refusal.is(ErrorCode.UNAVAILABLE);
  }

  /** Stops the nodes, and the MySQL server if the stack started it. */
  @Override
  public synchronized void close() {
    while (!cleanUp.isEmpty()) {
      cleanUp.pop().run();
    }
  }

  /** Servers that are passed in stay the caller's to close. */
  public static final class Builder {
    private final List<TargetSettings> otherTargets = new ArrayList<>();
    private @Nullable MySqlServer mysql;
    private @Nullable MySqlServer metadata;
    private @Nullable TemporalServer temporal;
    private UnaryOperator<TargetSettings> main = UnaryOperator.identity();
    private List<Webhook> webhooks = List.of();
    private int generalWorkers = 16;
    private int reorgWorkers = 4;

    private Builder() {}

    /** By default the stack starts its own: two stacks on one target would share job ids. */
    public Builder mysql(MySqlServer server) {
      mysql = server;
      return this;
    }

    /** Keeps the metadata on another server than the target. */
    public Builder metadata(MySqlServer server) {
      metadata = server;
      return this;
    }

    /** By default, the shared one. */
    public Builder temporal(TemporalServer server) {
      temporal = server;
      return this;
    }

    /** Changes the default settings of the target "main". */
    public Builder main(UnaryOperator<TargetSettings> change) {
      main = change;
      return this;
    }

    /** Lets "main" run that many copies at once, on as many workers. */
    public Builder maxReorgJobs(int count) {
      UnaryOperator<TargetSettings> before = main;
      reorgWorkers = count;
      return main(
          defaults -> {
            TargetSettings target = before.apply(defaults);
            return new TargetSettings(
                target.name(),
                target.login(),
                target.replicas(),
                count,
                target.throttle(),
                target.retention(),
                target.hideKeptTables(),
                target.defaults());
          });
    }

    public Builder webhooks(Webhook... all) {
      webhooks = List.of(all);
      return this;
    }

    /** Has "main" move its kept tables out of the application's schema. */
    public Builder hideKeptTables() {
      UnaryOperator<TargetSettings> before = main;
      return main(defaults -> hidingKeptTables(before.apply(defaults)));
    }

    public Builder addTarget(TargetSettings target) {
      otherTargets.add(target);
      return this;
    }

    /** With none, the stack's own node only serves the API, and other nodes do the work. */
    public Builder workers(int general, int reorg) {
      generalWorkers = general;
      reorgWorkers = reorg;
      return this;
    }

    /** Starts the servers, but no node yet. */
    public Stack build() {
      return new Stack(this);
    }
  }
}
