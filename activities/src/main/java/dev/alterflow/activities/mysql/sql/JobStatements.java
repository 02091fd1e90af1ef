package dev.alterflow.activities.mysql.sql;

import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;

/** Gathers a script's statements into one for each job, within the limits on a script. */
final class JobStatements {
  private final List<Statement> jobs = new ArrayList<>();
  private final ConnectionState connection = new ConnectionState();
  private RowRun run = new RowRun();
  private int names;
  private int rowStatements;

  /** Takes a statement that makes no job, such as USE. It does not end a run. */
  void addSetting(Source source) {
    connection.addSetting(source);
    run.addSetting(source);
  }

  void add(Source source, Statement statement) {
    NameRules.requireNoTrailingSpace(statement);
    if (statement.type() == StatementType.DATA) {
      addToRun(source, statement);
    } else {
      endRun();
      jobs.add(statement);
      names += statement.changes().size() + statement.reads().size();
      names += statement.parents().size() + statement.constraints().size();
    }
    if (jobs.size() + (run.isEmpty() ? 0 : 1) > Script.MAX_STATEMENTS) {
      throw source.refusalAt(
          0, ErrorCode.TOO_LARGE, "a script may make 20,000 jobs at most. Submit it in parts");
    }
    if (names > Names.LIMIT) {
      throw Names.tooMany(statement.line());
    }
  }

  List<Statement> finish() {
    endRun();
    return List.copyOf(jobs);
  }

  private void addToRun(Source source, Statement statement) {
    if (++rowStatements > RowRun.MAX_PARTS) {
      throw source.refusalAt(
          0,
          ErrorCode.TOO_LARGE,
          "a script may have 100,000 statements on rows at most. Submit it in parts");
    }
    connection.add(source);
    run.add(statement);
    names += statement.changes().size() + statement.reads().size();
  }

  private void endRun() {
    if (!run.isEmpty()) {
      jobs.add(run.finish());
      run = new RowRun();
      connection.endRun();
    }
  }
}
