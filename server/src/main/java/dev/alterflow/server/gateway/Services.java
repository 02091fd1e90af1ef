package dev.alterflow.server.gateway;

import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.jobs.rights.ClientRights;

/** What all connections of one gateway share. */
record Services(String target, Jobs jobs, ClientRights rights, WakeLocks wakeLocks) {}
