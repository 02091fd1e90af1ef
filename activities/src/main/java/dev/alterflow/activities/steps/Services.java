package dev.alterflow.activities.steps;

import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.mysql.TargetSet;

/** What the steps of all jobs on a node share. */
public record Services(
    MetadataStore store,
    TargetSet targets,
    Scheduler scheduler,
    Notifier bell,
    Timings timings,
    FaultPoints faults) {}
