package dev.alterflow.workflows;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One job. Signals carry nothing: what to do is in the job's row, so no signal can be stale. */
@WorkflowInterface
public interface JobWorkflow {
  /** The reconciler replaces every running workflow of another type with one of this type. */
  String TYPE = "SchemaChangeJob";

  /**
   * Returns the job's final state. The workflow of a failed job fails.
   *
   * @param cancelled whether the run that this one continues was cancelled in Temporal
   */
  @WorkflowMethod(name = TYPE)
  String run(JobRef job, boolean cancelled);

  /** Ends a wait, so that the job asks for admission again. */
  @SignalMethod
  void wake();

  /** Also cancels the running step, which may not even have a worker yet. */
  @SignalMethod
  void interrupt();
}
