package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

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

  /** Runs a query, unless the account lacks the grant for it. */
  Optional<List<Row>> ifPermitted(String sql) {
    try {
      return Optional.of(session.query(sql));
    } catch (MySqlException e) {
      if (e.isAccessDenied()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
