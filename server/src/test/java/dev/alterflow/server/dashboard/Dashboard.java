package dev.alterflow.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A node and a browser that is signed in to it as an admin. All dashboard tests share them. */
final class Dashboard implements BeforeAllCallback, AfterEachCallback {
  static final String TEMPORAL_UI = "http://127.0.0.1:8233";
  static final JobOptions MANUAL = JobOptions.builder().cutOver(CutOverMode.MANUAL).build();

  private Running running;

  /** JUnit closes it after the last test of the run. */
  private record Running(Stack stack, NodeProcess node, Browser browser) implements AutoCloseable {
    static Running start() {
      Stack stack = Stack.builder().build();
      try {
        NodeSettings usual = stack.settings();
        NodeSettings.Temporal linked =
            new NodeSettings.Temporal(
                usual.temporal().address(), stack.namespace(), TEMPORAL_UI, null, null, null);
        NodeProcess node =
            stack.startProcess(
                new NodeSettings(linked, usual.metadata(), usual.targets(), 4, 2, List.of()));
        Browser browser = new Browser(node.url());
        browser.signIn(NodeProcess.ADMIN_TOKEN);
        return new Running(stack, node, browser);
      } catch (RuntimeException e) {
        stack.close();
        throw e;
      }
    }

    @Override
    public void close() {
      try (stack) {
        browser.close();
      }
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    running =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Running.class, key -> Running.start(), Running.class);
  }

  /**
   * Chromium logs the 401 of a sign-in, the 400 of a refused script, and requests while offline.
   */
  @Override
  public void afterEach(ExtensionContext context) {
    assertThat(browser().complaints())
        .allMatch(
            line ->
                line.matches("(?s).*(/v1/me .* 401|/v1/plans .* 400|ERR_INTERNET_DISCONNECTED).*"));
    requests();
    browser().forgetDraft();
  }

  Stack stack() {
    return running.stack();
  }

  AlterflowClient client() {
    return running.node().client();
  }

  Browser browser() {
    return running.browser();
  }

  /** The page's requests since the last call, which must all have gone to its own node. */
  List<JsonNode> requests() {
    List<JsonNode> requests = browser().requests();
    // Chromium draws the icon of a date field from a data: address.
    assertThat(requests)
        .filteredOn(sent -> !sent.path("url").asText().startsWith("data:"))
        .allMatch(sent -> sent.path("url").asText().startsWith(running.node().url() + "/"));
    return requests;
  }

  /** Returns the id of the script's first job. */
  long submit(String database, String sql, JobOptions options) {
    return client().submit(new Submission(Stack.TARGET, database, sql, options)).get(0).id();
  }

  long run(String database, String sql) {
    return await(submit(database, sql, JobOptions.NONE), JobState.DONE);
  }

  long await(long id, JobState state) {
    browser().eventually(() -> assertThat(client().job(id).state()).isEqualTo(state));
    return id;
  }

  List<Job> jobsIn(String database) {
    return client().jobs(new JobFilter(null, database, null, null, null, null, 10));
  }

  static String row(long id) {
    return "tr[data-job='" + id + "']";
  }
}
