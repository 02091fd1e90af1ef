package dev.alterflow.workflows;

import dev.alterflow.api.JobState;
import io.temporal.common.SearchAttributeKey;
import io.temporal.workflow.Workflow;
import java.util.List;

/** The search attributes by which Temporal's web UI can filter jobs. */
public final class JobAttributes {
  public static final SearchAttributeKey<String> TARGET =
      SearchAttributeKey.forKeyword("AlterflowTarget");
  public static final SearchAttributeKey<String> DATABASE =
      SearchAttributeKey.forKeyword("AlterflowDatabase");
  public static final SearchAttributeKey<String> TABLE =
      SearchAttributeKey.forKeyword("AlterflowTable");
  public static final SearchAttributeKey<String> STATE =
      SearchAttributeKey.forKeyword("AlterflowState");

  public static final List<SearchAttributeKey<String>> ALL =
      List.of(TARGET, DATABASE, TABLE, STATE);

  private JobAttributes() {}

  /**
   * A workflow that sets an attribute which its namespace lacks can never go on. So it only updates
   * one that it was started with.
   */
  static void showState(JobState state) {
    String shown = Workflow.getTypedSearchAttributes().get(STATE);
    if (shown != null && !shown.equals(state.wireName())) {
      Workflow.upsertTypedSearchAttributes(STATE.valueSet(state.wireName()));
    }
  }
}
