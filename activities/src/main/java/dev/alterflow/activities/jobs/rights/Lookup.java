package dev.alterflow.activities.jobs.rights;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import java.util.function.Function;

/** Reads from the target with Alterflow's own account, which sees what the client's may not. */
record Lookup(TargetSet targets, String target) {
  <T> T read(Function<TargetSession, T> query) {
    return targets.ask(target, query);
  }
}
