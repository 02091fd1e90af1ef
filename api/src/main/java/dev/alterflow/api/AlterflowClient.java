package dev.alterflow.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The REST API of one node. It is safe to share between threads.
 *
 * <p>Each method makes one request. A refusal is an {@link AlterflowException} with the node's code
 * and message; no answer at all is its subclass {@link NodeUnreachableException}.
 */
public final class AlterflowClient {
  /** The longest that a node holds a request while it waits for a job or a change. */
  public static final Duration MAX_WAIT = Duration.ofSeconds(60);

  /** Ordinary calls read or write a few rows; a node that takes longer is stuck. */
  static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  /** A script may hold 20,000 statements, and a plan tries each on a clone. */
  static final Duration SCRIPT_TIMEOUT = Duration.ofMinutes(10);

  private final Transport transport;

  /** The token is null for a node that has none configured. */
  public AlterflowClient(URI node, @Nullable String token) {
    this(node, token, newHttpClient().build());
  }

  /** Sends requests through {@code http}, for a proxy or a private certificate authority. */
  public AlterflowClient(URI node, @Nullable String token, HttpClient http) {
    transport = new Transport(node, token, http);
  }

  /** Returns the settings of the default HTTP client, to build on. */
  public static HttpClient.Builder newHttpClient() {
    return Transport.newHttpClient();
  }

  /** Makes a job of each statement, all or none, and returns them in the script's order. */
  public List<Job> submit(Submission submission) {
    return submit(submission, null);
  }

  /** Like {@link #submit(Submission)}, but a key that was used before returns the same jobs. */
  public List<Job> submit(Submission submission, @Nullable String idempotencyKey) {
    return submitForReceipt(submission, idempotencyKey).jobs();
  }

  /** Like {@link #submit(Submission, String)}, and also says whether the key was used before. */
  public Receipt submitForReceipt(Submission submission, @Nullable String idempotencyKey) {
    HttpRequest.Builder request = transport.request("POST", "/v1/jobs", submission);
    if (idempotencyKey != null) {
      request.header("Idempotency-Key", checkKey(idempotencyKey));
    }
    return transport.object(request, SCRIPT_TIMEOUT, Receipt.class, "jobs");
  }

  /** Returns the idempotency key, or refuses one that a header cannot carry. */
  public static String checkKey(String idempotencyKey) {
    return Transport.headerValue("The key", idempotencyKey);
  }

  public List<Plan> plan(Submission submission) {
    HttpRequest.Builder request = transport.request("POST", "/v1/plans", submission);
    return transport.list(request, SCRIPT_TIMEOUT, "plans", Plan.class, "sql");
  }

  /** Returns one page of jobs, newest first. */
  public List<Job> jobs(JobFilter filter) {
    StringJoiner query = new StringJoiner("&", "/v1/jobs?", "");
    add(query, "target", filter.target());
    add(query, "database", filter.database());
    add(query, "table", filter.table());
    add(query, "state", filter.state() == null ? null : filter.state().wireName());
    add(query, "submissionId", filter.submissionId());
    add(query, "since", filter.since());
    add(query, "until", filter.until());
    add(query, "before", filter.before());
    add(query, "limit", filter.limit());
    return transport.list(get(query.toString()), CALL_TIMEOUT, "jobs", Job.class, "state");
  }

  public Job job(long id) {
    return jobCall("GET", id, "", null);
  }

  /** Returns the job once it is final, ready or paused, or else after at most {@link #MAX_WAIT}. */
  public Job await(long id, Duration limit) {
    long seconds = waitSeconds(limit);
    HttpRequest.Builder request = get("/v1/jobs/" + id + "?wait=" + seconds);
    return transport.object(request, CALL_TIMEOUT.plusSeconds(seconds), Job.class, "state");
  }

  public JobDetail detail(long id) {
    HttpRequest.Builder request = get("/v1/jobs/" + id + "/detail");
    return transport.object(request, CALL_TIMEOUT, JobDetail.class, "rates");
  }

  public List<JobEvent> events(long id) {
    HttpRequest.Builder request = get("/v1/jobs/" + id + "/events");
    return transport.list(request, CALL_TIMEOUT, "events", JobEvent.class, "type");
  }

  public Job act(long id, JobAction action) {
    return jobCall("POST", id, "/" + action.path(), null);
  }

  public Job tune(long id, JobPatch patch) {
    return jobCall("PATCH", id, "", patch);
  }

  /** Returns the new job that undoes this one. */
  public Job revert(long id, JobOptions options) {
    return jobCall("POST", id, "/revert", Map.of("options", options));
  }

  /**
   * Goes on with a script from a failed or cancelled job. Returns the new jobs for it and for the
   * statements that did not run, in the script's order.
   */
  public List<Job> retry(long id, Retry changes) {
    HttpRequest.Builder request = transport.request("POST", "/v1/jobs/" + id + "/retry", changes);
    return transport.list(request, SCRIPT_TIMEOUT, "jobs", Job.class, "state");
  }

  /** Drops all the tables that the job keeps, after which it cannot be reverted. */
  public Job purge(long id) {
    return jobCall("POST", id, "/purge", null);
  }

  /** Returns the calls that run one script in many databases. */
  public RolloutClient rollouts() {
    return new RolloutClient(transport);
  }

  public List<TargetStatus> targets() {
    return transport.list(get("/v1/targets"), CALL_TIMEOUT, "targets", TargetStatus.class, "mode");
  }

  public TargetStatus target(String name) {
    return targetCall("GET", name, "", null);
  }

  public List<TargetCheck> checks(String target) {
    HttpRequest.Builder request = get(targetPath(target) + "/checks");
    return transport.list(request, CALL_TIMEOUT, "checks", TargetCheck.class, "name");
  }

  public TargetStatus pauseTarget(String target) {
    return targetCall("POST", target, "/pause", null);
  }

  public TargetStatus resumeTarget(String target) {
    return targetCall("POST", target, "/resume", null);
  }

  /** Takes the server at the target's address, as it is now, for the target's own. */
  public TargetStatus acceptTarget(String target) {
    return targetCall("POST", target, "/accept", null);
  }

  /** Lists the working tables and schemas on the target that no job owns. */
  public List<Leftover> leftovers(String target) {
    HttpRequest.Builder request = get(targetPath(target) + "/leftovers");
    return transport.list(request, SCRIPT_TIMEOUT, "leftovers", Leftover.class, "object");
  }

  /** Drops these leftovers for good, and returns them. */
  public List<Leftover> dropLeftovers(String target, List<NamedObject> objects) {
    HttpRequest.Builder request =
        transport.request(
            "POST", targetPath(target) + "/leftovers/drop", Map.of("objects", objects));
    return transport.list(request, SCRIPT_TIMEOUT, "leftovers", Leftover.class, "object");
  }

  public TargetStatus setMode(String target, SchedulingMode mode) {
    return targetCall("PUT", target, "/mode", Map.of("mode", mode));
  }

  /** Returns the changes after that version, waiting at most {@link #MAX_WAIT} for the first. */
  public List<SchemaChange> changes(String target, long after, Duration limit) {
    long seconds = waitSeconds(limit);
    HttpRequest.Builder request =
        get(targetPath(target) + "/changes?after=" + after + "&wait=" + seconds);
    return transport.list(
        request, CALL_TIMEOUT.plusSeconds(seconds), "changes", SchemaChange.class, "version");
  }

  /** Returns the node's metrics as Prometheus text. */
  public String metrics() {
    return transport.text(get("/metrics").setHeader("Accept", "text/plain"), CALL_TIMEOUT);
  }

  /** Returns the API's description as OpenAPI 3 JSON. */
  public String openApi() {
    return transport.text(get("/openapi.json"), CALL_TIMEOUT);
  }

  private Job jobCall(String method, long id, String suffix, @Nullable Object body) {
    HttpRequest.Builder request = transport.request(method, "/v1/jobs/" + id + suffix, body);
    return transport.object(request, CALL_TIMEOUT, Job.class, "state");
  }

  private TargetStatus targetCall(
      String method, String target, String suffix, @Nullable Object body) {
    HttpRequest.Builder request = transport.request(method, targetPath(target) + suffix, body);
    return transport.object(request, CALL_TIMEOUT, TargetStatus.class, "mode");
  }

  private HttpRequest.Builder get(String path) {
    return transport.request("GET", path, null);
  }

  private static String targetPath(String name) {
    // As a path segment, each of these would lead to another route.
    if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
      throw new AlterflowException(ErrorCode.UNKNOWN_TARGET, "There is no target '" + name + "'");
    }
    return "/v1/targets/" + encode(name);
  }

  static long waitSeconds(Duration limit) {
    return Math.max(0, Math.min(limit.toSeconds(), MAX_WAIT.toSeconds()));
  }

  private static void add(StringJoiner query, String name, @Nullable Object value) {
    if (value != null) {
      query.add(name + "=" + encode(value.toString()));
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
