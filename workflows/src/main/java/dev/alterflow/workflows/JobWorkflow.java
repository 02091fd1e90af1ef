package dev.alterflow.workflows;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One DDL job. Signals carry nothing: what to do is in the job's row, so none can be stale. */
@WorkflowInterface
public interface JobWorkflow {
  /** Returns the job's final state. The workflow of a failed job fails. */
  @WorkflowMethod(name = "DdlJob")
  String run(JobRun run);

  /** Ends a wait, so that the job asks for admission again. */
  @SignalMethod
  void wake();

  /** Also stops a step on the reorg queue, which may not even have a worker yet. */
  @SignalMethod
  void interrupt();
}
