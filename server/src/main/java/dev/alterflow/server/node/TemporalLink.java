package dev.alterflow.server.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.uber.m3.tally.Scope;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.workflows.Payloads;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowExecutionDescription;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection to Temporal, and whether Temporal answered when it was last asked. */
final class TemporalLink implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TemporalLink.class);

  /** The reconciler repeats what fails, so a call gives up soon instead of holding a thread. */
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

  private final NodeSettings.Temporal settings;
  private final WorkflowServiceStubs service;
  private final WorkflowClient client;
  private volatile @Nullable WaitingFor outage;

  TemporalLink(NodeSettings.Temporal settings, Scope metrics) {
    this.settings = settings;
    WorkflowServiceStubsOptions.Builder options =
        WorkflowServiceStubsOptions.newBuilder()
            .setTarget(settings.address())
            .setMetricsScope(metrics)
            .setRpcTimeout(CALL_TIMEOUT)
            .setConnectionBackoffResetFrequency(Duration.ofSeconds(1))
            .setRpcRetryOptions(
                RpcRetryOptions.newBuilder()
                    .setExpiration(CALL_TIMEOUT)
                    .setMaximumInterval(Duration.ofSeconds(1))
                    .build());
    String apiKey = settings.apiKey();
    if (apiKey != null) {
      options.addApiKey(() -> apiKey);
    }
    if (settings.tls() != null) {
      options.setSslContext(settings.tls());
    } else {
      // Otherwise an API key turns TLS on, whatever the configuration says.
      options.setEnableHttps(false);
    }
    String serverName = settings.tlsServerName();
    if (serverName != null) {
      options.setChannelInitializer(channel -> channel.overrideAuthority(serverName));
    }
    service = WorkflowServiceStubs.newServiceStubs(options.build());
    client =
        WorkflowClient.newInstance(
            service,
            WorkflowClientOptions.newBuilder()
                .setNamespace(settings.namespace())
                .setDataConverter(Payloads.converter())
                .build());
  }

  WorkflowClient client() {
    return client;
  }

  /** Asks Temporal, and returns whether it answered. */
  boolean probe() {
    try {
      // The client's stubs add the temporal-namespace header, by which Temporal Cloud routes a
      // call. Without it the probe would always fail there, and no worker would ever start.
      client
          .getWorkflowServiceStubs()
          .blockingStub()
          .withDeadlineAfter(CALL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .describeNamespace(
              DescribeNamespaceRequest.newBuilder().setNamespace(settings.namespace()).build());
      outage = null;
    } catch (StatusRuntimeException e) {
      WaitingFor known = outage;
      if (known == null) {
        LOG.warn("{} ({})", describe(e.getStatus()), Throwables.getRootCause(e).toString());
      }
      outage =
          new WaitingFor(
              WaitCode.TEMPORAL_UNAVAILABLE.name(),
              describe(e.getStatus()),
              known != null ? known.since() : Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }
    return outage == null;
  }

  /** Says what is wrong and what to do. The log has gRPC's own text. */
  private String describe(Status status) {
    String problem =
        switch (status.getCode()) {
          case NOT_FOUND ->
              "has no namespace '"
                  + settings.namespace()
                  + "'. Create it, or correct temporal.namespace";
          case UNAUTHENTICATED, PERMISSION_DENIED ->
              "refuses this node's credentials for the namespace '"
                  + settings.namespace()
                  + "'. Check temporal.apiKey and temporal.tls";
          case DEADLINE_EXCEEDED -> "does not answer. Jobs go on when it is back";
          case RESOURCE_EXHAUSTED ->
              "is overloaded, or limits this node's calls. Jobs go on when it accepts them again";
          case UNAVAILABLE ->
              failedInTls(status)
                  ? "fails the TLS handshake. Check temporal.tls and the server's certificate"
                  : "cannot be reached. Jobs go on when it is back; if it is running, check temporal.address and temporal.tls";
          default -> "answers with an error. The node's log has the details";
        };
    return "Temporal at " + settings.address() + " " + problem;
  }

  private static boolean failedInTls(Status status) {
    Throwable cause = status.getCause();
    return cause != null
        && Throwables.getCausalChain(cause).stream().anyMatch(SSLException.class::isInstance);
  }

  Optional<WaitingFor> outage() {
    return Optional.ofNullable(outage);
  }

  /** The workflow's page in Temporal's web UI, if that is configured. */
  @Nullable String url(String workflowId) {
    String base = settings.uiUrl();
    return base == null
        ? null
        : base
            + "/namespaces/"
            + URLEncoder.encode(settings.namespace(), UTF_8)
            + "/workflows/"
            + workflowId;
  }

  /** Returns nothing if Temporal knows no such workflow. */
  Optional<WorkflowExecutionDescription> describe(String workflowId) {
    try {
      return Optional.of(client().newUntypedWorkflowStub(workflowId).describe());
    } catch (RuntimeException e) {
      if (e instanceof WorkflowNotFoundException
          || Status.fromThrowable(e).getCode() == Status.Code.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    service.shutdownNow();
  }
}
