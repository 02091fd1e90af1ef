package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** What many of these tests wait for or assert. */
final class Checks {
  private Checks() {}

  /** Returns the job once it says that it waits for this. */
  static Job awaitWaiting(Stack stack, Job job, String code) {
    Job seen =
        stack.await(
            job,
            "to wait for " + code,
            now -> now.waitingFor() != null && now.waitingFor().code().equals(code));
    assertThat(seen.state().isFinal()).as("whether this has ended: %s", seen).isFalse();
    return seen;
  }

  static Job awaitState(Stack stack, Job job, JobState state) {
    Job seen = stack.await(job, state);
    assertThat(seen.state()).as("the state of %s", seen).isEqualTo(state);
    return seen;
  }

  /** Returns the message of a job that must fail with this code. */
  static String awaitFailure(Stack stack, Job job, ErrorCode code) {
    Problem error = awaitState(stack, job, JobState.FAILED).error();
    assertThat(error.code()).as(error.message()).isEqualTo(code.name());
    return error.message();
  }

  static void assertRefused(Runnable request, ErrorCode code, String message) {
    assertThatThrownBy(request::run)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            AlterflowException.class,
            refusal -> assertThat(refusal.problem().code()).isEqualTo(code.name()));
  }

  /** The job's working tables and schemas, wherever they are. */
  static List<String> leftovers(MySqlServer server, Job job) {
    String mark = "'" + job.workflowId().replace("ddl-", "_af_").replace('-', '_') + "%'";
    try (TargetSession root = server.root()) {
      return Snapshot.lines(
          root,
          "SELECT table_name FROM information_schema.tables WHERE table_name LIKE "
              + mark
              + " UNION ALL SELECT schema_name FROM information_schema.schemata WHERE schema_name LIKE "
              + mark);
    }
  }

  static void run(Stack stack, String database, String... statements) {
    try (TargetSession session = stack.connect(database)) {
      Stream.of(statements).forEach(session::execute);
    }
  }

  static String value(Stack stack, String database, String query) {
    try (TargetSession session = stack.connect(database)) {
      return session.one(query).textOrNull(0);
    }
  }

  static void eventually(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .atMost(Stack.TIMEOUT)
        .until(condition);
  }
}
