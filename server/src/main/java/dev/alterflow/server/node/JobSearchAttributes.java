package dev.alterflow.server.node;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.workflows.JobAttributes;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.common.SearchAttributeKey;
import io.temporal.common.SearchAttributes;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives new workflows their search attributes, if the namespace has them or lets us add them. */
final class JobSearchAttributes {
  private static final Logger LOG = LoggerFactory.getLogger(JobSearchAttributes.class);

  /** How soon a node notices that someone has added the attributes, or removed them. */
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(10);

  private final WorkflowClient client;
  private volatile boolean available;
  private Instant nextCheck = Instant.MIN;
  private boolean triedToAdd;

  JobSearchAttributes(WorkflowClient client) {
    this.client = client;
  }

  /** Returns none if the namespace lacks them, as it would then refuse the workflow. */
  SearchAttributes of(JobRequest job) {
    SearchAttributes.Builder attributes = SearchAttributes.newBuilder();
    if (available) {
      attributes.set(JobAttributes.TARGET, job.target());
      // Most workflows start when their job may run. The first admission corrects the others.
      attributes.set(JobAttributes.STATE, JobState.RUNNING.wireName());
      for (NamedObject object : Iterables.limit(job.objects(), 1)) {
        attributes.set(JobAttributes.DATABASE, object.database());
        if (object.name() != null) {
          attributes.set(JobAttributes.TABLE, object.name());
        }
      }
    }
    return attributes.build();
  }

  /** Finds out whether the namespace has the attributes, unless that was done a moment ago. */
  synchronized void check() {
    if (Instant.now().isBefore(nextCheck)) {
      return;
    }
    nextCheck = Instant.now().plus(CHECK_INTERVAL);
    available = canBeSearched();
    if (!available && !triedToAdd) {
      triedToAdd = true;
      add();
      nextCheck = Instant.MIN;
    }
  }

  /** Listing the attributes needs an operator's rights, which Temporal Cloud gives no worker. */
  private boolean canBeSearched() {
    String query =
        JobAttributes.ALL.stream().map(key -> key.getName() + " = '-'").collect(joining(" AND "));
    try {
      client
          .getWorkflowServiceStubs()
          .blockingStub()
          .countWorkflowExecutions(
              CountWorkflowExecutionsRequest.newBuilder()
                  .setNamespace(client.getOptions().getNamespace())
                  .setQuery(query)
                  .build());
      return true;
    } catch (StatusRuntimeException e) {
      LOG.debug("The namespace cannot be searched by Alterflow's attributes", e);
      return false;
    }
  }

  private void add() {
    try {
      OperatorServiceGrpc.newBlockingStub(
              client.getWorkflowServiceStubs().blockingStub().getChannel())
          .addSearchAttributes(
              AddSearchAttributesRequest.newBuilder()
                  .setNamespace(client.getOptions().getNamespace())
                  .putAllSearchAttributes(
                      JobAttributes.ALL.stream()
                          .collect(
                              toMap(
                                  SearchAttributeKey::getName,
                                  key -> IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD)))
                  .build());
    } catch (StatusRuntimeException e) {
      LOG.info(
          "Jobs run without search attributes, as Temporal would not add them ({}). To filter its web UI by them, add these as keywords: {}",
          e.getStatus().getCode(),
          JobAttributes.ALL.stream().map(SearchAttributeKey::getName).toList());
    }
  }
}
