package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Protocol;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Waits for a client's job, for hours if need be.
 *
 * <p>Meanwhile the client's connection to the target runs a query that blocks on one of the {@link
 * WakeLocks}. That keeps wait_timeout from ending the connection, and with it a migration tool's
 * GET_LOCK. It also gives KILL QUERY something to interrupt: MySQL decides who may do that, and it
 * works through any node or none.
 */
final class JobWait {
  /** The query is renewed this often, so that no firewall takes the connection for an idle one. */
  private static final int BLOCK_SECONDS = 30;

  /** The hint overrides the session's max_execution_time. The throttle knows it by its alias. */
  private static final String BLOCK =
      "SELECT /*+ MAX_EXECUTION_TIME(3600000) */ GET_LOCK('%s', %d) AS waiting_for_alterflow LIMIT 1";

  /** How soon a KILL QUERY or a client's leaving is noticed. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private static final Duration SHORTEST_READ_TIMEOUT = Duration.ofMillis(1);

  private final Services services;
  private final Client client;
  private final TargetConnection target;
  private String lock = "";
  private boolean killed;

  JobWait(Services services, Client client) {
    this.services = services;
    this.client = client;
    target = client.target();
  }

  /**
   * Submits a job, and returns it once it has ended.
   *
   * @throws IOException if either leg of the connection is lost. The job then goes on
   */
  Job run(LongSupplier submit) throws IOException {
    try {
      // MySQL ignores KILL QUERY on an idle connection, so it must block before the job shows.
      block();
      long id;
      try {
        id = submit.getAsLong();
      } catch (AlterflowException e) {
        unblock();
        throw e;
      }
      Job job = await(id);
      unblock();
      return job;
    } finally {
      release();
    }
  }

  /** Ends with the job or with the connection. Neither a pause nor an outage ends the wait. */
  private Job await(long id) throws IOException {
    while (true) {
      Optional<Job> job = poll(id);
      if (job.isPresent() && job.get().state().isFinal()) {
        return job.get();
      }
      client.leg().awaitInput(SHORTEST_READ_TIMEOUT);
      boolean hasWaited = job.isPresent() && !job.get().state().isSettled();
      if (target.leg().awaitInput(hasWaited ? SHORTEST_READ_TIMEOUT : POLL_INTERVAL)) {
        unblock();
        block();
      }
    }
  }

  private Optional<Job> poll(long id) {
    try {
      if (killed) {
        services.jobs().act(id, JobAction.CANCEL, client.actor());
        killed = false;
      }
      return Optional.of(services.jobs().await(id, POLL_INTERVAL));
    } catch (AlterflowException e) {
      if (e.is(ErrorCode.ILLEGAL_STATE)) {
        // The job has ended before the cancellation.
        killed = false;
      } else if (!e.is(ErrorCode.UNAVAILABLE)) {
        // The metadata has lost the job. Any answer could be wrong, so the client gets none.
        throw new UncheckedIOException(
            new IOException("The outcome of job " + id + " is unknown", e));
      }
      return Optional.empty();
    }
  }

  private void block() throws IOException {
    lock = services.wakeLocks().take();
    target.send(Protocol.COM_QUERY, BLOCK.formatted(lock, BLOCK_SECONDS).getBytes(US_ASCII));
    target.leg().packets().flush();
  }

  private void unblock() throws IOException {
    String name = lock;
    release();
    // If the server is shutting down, the second query fails, and the job is not cancelled.
    finishQuery(true);
    target.send(Protocol.COM_QUERY, ("DO RELEASE_LOCK('" + name + "')").getBytes(US_ASCII));
    finishQuery(false);
  }

  private void finishQuery(boolean hasValue) throws IOException {
    try {
      killed |= target.readValue() == null && hasValue;
    } catch (ErrorPacket e) {
      killed |= e.getErrorCode() == MySqlException.QUERY_INTERRUPTED;
    }
  }

  private void release() {
    if (!lock.isEmpty()) {
      services.wakeLocks().release(lock);
      lock = "";
    }
  }
}
