package dev.alterflow.activities.jobs.store;

import dev.alterflow.workflows.RolloutRef;

/** Names one member of a rollout. Members are numbered from 1. */
public record MemberRef(RolloutRef rollout, int number) {}
