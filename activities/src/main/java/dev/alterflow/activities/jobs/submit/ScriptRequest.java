package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.ClientStatement;
import dev.alterflow.activities.mysql.sql.ProtectedObjects;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.ServerSyntax;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Submission;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A submission that has been read, and that may be run or planned. */
record ScriptRequest(
    Target target, Submission submission, ServerFacts server, List<Statement> statements) {

  /** Refuses the whole submission if any of it is wrong. */
  static ScriptRequest read(TargetSet targets, Submission submission, String metadataSchema) {
    return read(targets, submission, null, metadataSchema);
  }

  /** Reads statements that go into the middle of a script, where {@code inherited} is in force. */
  static ScriptRequest read(
      TargetSet targets,
      Submission submission,
      @Nullable SessionSettings inherited,
      String metadataSchema) {
    Target target = targets.get(requireNonNull(submission.target()));

    JobOptions options =
        requireNonNullElse(submission.options(), JobOptions.NONE)
            .orElse(target.settings().defaults());
    return targets.ask(
        target.name(),
        session -> {
          ServerFacts server = ServerFacts.read(session);
          SessionSettings initial =
              inherited != null ? inherited : settings(session, server, options);
          try (ServerSyntax syntax = new ServerSyntax(session)) {
            List<Statement> statements =
                Script.read(
                    submission.sql(), submission.database(), initial, server.version(), syntax);
            statements.forEach(
                statement -> ProtectedObjects.require(statement, Set.of(metadataSchema)));
            syntax.require(statements);
            return new ScriptRequest(target, submission, server, statements);
          }
        });
  }

  /** Reads one statement from a client's connection, whose session has those settings. */
  static ScriptRequest ofClient(
      TargetSet targets, Submission submission, SessionSettings settings, String metadataSchema) {
    Target target = targets.get(requireNonNull(submission.target()));
    ServerFacts server = targets.ask(target.name(), ServerFacts::read);
    List<Statement> statements =
        ClientStatement.read(submission.sql(), submission.database(), settings, server.version());
    statements.forEach(statement -> ProtectedObjects.require(statement, Set.of(metadataSchema)));
    return new ScriptRequest(target, submission, server, statements);
  }

  /** Returns the options as submitted, without the target's defaults. */
  JobOptions options() {
    return requireNonNullElse(submission.options(), JobOptions.NONE);
  }

  JobOptions effectiveOptions() {
    return options().orElse(target.settings().defaults());
  }

  /** Has the server check the mode and the zone, and expand a combined mode such as ANSI. */
  private static SessionSettings settings(
      TargetSession session, ServerFacts server, JobOptions options) {
    if (options.sqlMode() == null && options.timeZone() == null) {
      return new SessionSettings(server.sqlMode(), server.timeZone(), true, null, null);
    }
    try {
      session.markChanged();
      session.execute(
          "SET sql_mode = ?, time_zone = ?",
          requireNonNullElse(options.sqlMode(), server.sqlMode()),
          requireNonNullElse(options.timeZone(), server.timeZone()));
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "MySQL refuses the option sqlMode or timeZone: " + e.getMessage(),
          e);
    }
    Row row = session.one("SELECT @@sql_mode, @@time_zone");
    return new SessionSettings(row.text(0), row.text(1), true, null, null);
  }
}
