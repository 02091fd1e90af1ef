package dev.alterflow.activities.job;

import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.schedule.Bell;
import dev.alterflow.activities.schedule.Scheduler;
import dev.alterflow.activities.store.MetadataStore;

/** What the steps of all jobs on a node share. */
public record Services(
    MetadataStore store,
    TargetSet targets,
    Scheduler scheduler,
    Bell bell,
    Timings timings,
    FaultPoints faults) {}
