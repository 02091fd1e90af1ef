package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.api.TargetCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Without it a job cannot see a long transaction, and stalls the application on every try. */
final class LockInstrumentationCheck {
  private static final String NAME = "lock_instrumentation";
  private static final String INSTRUMENT = " WHERE name = 'wait/lock/metadata/sql/mdl'";
  private static final String CONSUMER = " WHERE name = 'global_instrumentation'";

  private LockInstrumentationCheck() {}

  static TargetCheck run(ServerState server) {
    if (!server.variables().isOn("performance_schema")) {
      return Finding.failed(
          NAME, "Locks cannot be seen; restart the server with performance_schema=ON", null);
    }
    Optional<List<Row>> enabled =
        server.ifPermitted(
            "SELECT (SELECT enabled FROM performance_schema.setup_instruments"
                + INSTRUMENT
                + "), (SELECT enabled FROM performance_schema.setup_consumers"
                + CONSUMER
                + ")");
    if (enabled.isEmpty()) {
      return Finding.failed(
          NAME,
          "The account cannot read whether metadata locks are instrumented",
          Grant.LOCKS.statement(server));
    }
    Row row = enabled.get().get(0);
    List<String> fixes = new ArrayList<>();
    if (!"YES".equals(row.textOrNull(0))) {
      fixes.add("UPDATE performance_schema.setup_instruments SET enabled = 'YES'" + INSTRUMENT);
    }
    if (!"YES".equals(row.textOrNull(1))) {
      fixes.add("UPDATE performance_schema.setup_consumers SET enabled = 'YES'" + CONSUMER);
    }
    return fixes.isEmpty()
        ? Finding.passed(NAME, "Metadata locks are instrumented")
        : Finding.failed(NAME, "Metadata locks are not instrumented", String.join("; ", fixes));
  }
}
