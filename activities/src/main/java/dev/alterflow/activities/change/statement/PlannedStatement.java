package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.rows.NullValues;
import dev.alterflow.activities.change.shadow.IndexBuilds;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** The user's statement, with the algorithm that was planned for it. */
public record PlannedStatement(ChangeContext context, Plan.Native plan) implements NativeChange {
  private static final Pattern LOST_LOCK =
      Pattern.compile("Lock wait timeout|Deadlock found|Query execution was interrupted");

  @Override
  public Verdict verdict(Fence fence) {
    Fingerprint before = fence.found().intent();
    return before == null
        ? Verdict.NOT_APPLIED
        : before.compare(Fingerprint.take(fence.session(), context.statement()));
  }

  @Override
  public boolean bounded() {
    return plan.bounded();
  }

  @Override
  public boolean prepare(Fence fence) {
    if (plan.method().readsRows()) {
      IndexBuilds.widenSortBuffer(fence.session(), plan.summary().rowsEstimated());
    }
    return true;
  }

  @Override
  public void run(TargetSession session) {
    Statement statement = context.statement();
    if (statement.type() == StatementType.ANALYZE_TABLE) {
      session
          .queryAs(statement.session(), statement.database(), statement.sql())
          .forEach(PlannedStatement::requireNoError);
      return;
    }
    session.executeAs(
        statement.session().withTimeZone(plan.timeZone()),
        statement.database(),
        plan.textOf(statement));
  }

  /** ANALYZE TABLE reports most failures as a row of its result, which has no error number. */
  private static void requireNoError(Row result) {
    if (!result.text("msg_type").equalsIgnoreCase("error")) {
      return;
    }
    String message = result.text("msg_text");
    if (LOST_LOCK.matcher(message).lookingAt()) {
      throw new MySqlException(new SQLException(message, null, MySqlException.LOCK_WAIT_TIMEOUT));
    }
    throw new AlterflowException(ErrorCode.MYSQL_ERROR, message);
  }

  @Override
  public Optional<String> explain(TargetSession session, MySqlException error) {
    Alteration alteration = context.statement().alteration();
    TableDefinition before = plan.before();
    TableDefinition after = plan.after();
    return alteration == null || before == null || after == null
        ? Optional.empty()
        : NullValues.explain(session, error, before, after, alteration);
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    // A statement of MySQL's own leaves nothing behind.
  }

  @Override
  public Applied describe(TargetSession session) {
    return plan.before() != null && plan.after() != null
        ? new Applied(plan.before().text(), plan.after().text(), null)
        : NativeChange.describeByFingerprints(session, context, null);
  }
}
