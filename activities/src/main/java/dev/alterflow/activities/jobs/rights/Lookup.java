package dev.alterflow.activities.jobs.rights;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.ScriptServer;
import dev.alterflow.activities.mysql.sql.ServerSyntax;
import dev.alterflow.activities.mysql.sql.SettingValue;
import dev.alterflow.activities.mysql.sql.Source;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.function.Function;

/** Reads from the target with Alterflow's own account, which sees what the client's may not. */
record Lookup(TargetSet targets, String target) implements ScriptServer {
  <T> T read(Function<TargetSession, T> query) {
    return targets.ask(target, query);
  }

  @Override
  public boolean isWholeProgram(Source program, String sqlMode) {
    return read(
        session -> {
          try (ServerSyntax syntax = new ServerSyntax(session)) {
            return syntax.isWholeProgram(program, sqlMode);
          }
        });
  }

  @Override
  public SettingValue evaluate(Source statement, SessionSettings settings, String expression) {
    throw new AlterflowException(ErrorCode.INVALID_REQUEST, "Send SET as a statement of its own");
  }
}
