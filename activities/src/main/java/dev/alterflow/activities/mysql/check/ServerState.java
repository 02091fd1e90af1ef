package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TargetSession;

/** What the checks look at, read once for all of them. */
record ServerState(
    TargetSession session, ServerFacts facts, Variables variables, Privileges privileges) {
  static ServerState read(TargetSession session) {
    ServerFacts facts = ServerFacts.read(session);
    Variables variables = Variables.read(session);
    Privileges privileges =
        Privileges.read(session, facts.foldsNames(), variables.isOn("partial_revokes"));
    return new ServerState(session, facts, variables, privileges);
  }
}
