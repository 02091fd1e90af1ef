# Hands a job's next step straight to the node that ran the last, which shortens small jobs.
system.enableActivityEagerExecution:
  - value: true
