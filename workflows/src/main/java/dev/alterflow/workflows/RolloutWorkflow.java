package dev.alterflow.workflows;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One rollout. Its signal carries nothing: what to do is in the rollout's rows. */
@WorkflowInterface
public interface RolloutWorkflow {
  /** Ends when the rollout does. A retry or a revert then starts a new run. */
  @WorkflowMethod(name = "Rollout")
  void run(RolloutRef rollout);

  @SignalMethod
  void wake();
}
