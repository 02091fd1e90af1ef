package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.ClientStatement;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.gateway.protocol.AnswerForm;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a client's schema change or batched statement as a job, and answers when the job ends. */
final class SchemaChanges {
  /** The statements in which a temporary table hides an ordinary one of the same name. */
  private static final Set<StatementType> ON_ONE_TABLE =
      Set.of(
          StatementType.ALTER_TABLE,
          StatementType.CREATE_INDEX,
          StatementType.DROP_INDEX,
          StatementType.TRUNCATE_TABLE,
          StatementType.BATCHED_DATA);

  private final Services services;
  private final Client client;
  private final SessionProbe probe;

  SchemaChanges(Services services, Client client) {
    this.services = services;
    this.client = client;
    probe = new SessionProbe(client);
  }

  /**
   * A statement that the client may run, with one element for each of its jobs.
   *
   * @param missing the quoted names of the tables that a DROP TABLE IF EXISTS will not find
   */
  private record Approved(
      String verb, List<Statement> statements, JobSettings settings, List<String> missing) {}

  void run(byte[] text, AnswerForm form) throws IOException, SQLException {
    probe.requireParses(text);
    if (probe.holdsTableLocks()) {
      // A job would wait for the locks of the very client that waits for it.
      client.relay().run(text, form);
      return;
    }
    SessionState state = SessionState.read(client.target());
    String sql = state.decode(client, text);
    Optional<Approved> approved = state.inUtf8(client.target(), () -> approve(sql, state));
    if (approved.isEmpty()) {
      client.relay().run(text, form);
      return;
    }
    JobSettings settings = approved.get().settings();
    long affectedRows = 0;
    for (Statement statement : approved.get().statements()) {
      Submission submission =
          new Submission(services.target(), state.database(), statement.sql(), settings.options());
      Job job =
          new JobWait(services, client)
              .run(
                  () ->
                      services.jobs().submitOrJoin(submission, settings.session(), client.actor()));
      if (job.state() != JobState.DONE) {
        throw Errors.of(
            job, services.rights().mayRead(client.target(), statement.changes().get(0)));
      }
      if (job.progress() != null) {
        affectedRows += requireNonNullElse(job.progress().rowsAffected(), 0L);
      }
      if (statement.type() == StatementType.ALTER_DATABASE
          && statement.changes().get(0).schema().equals(state.database())) {
        // Only this updates the session's character_set_database, by which LOAD DATA reads a file.
        String use = "USE " + Quote.identifier(statement.changes().get(0).schema());
        state.inUtf8(client.target(), () -> client.target().query(use));
      }
    }
    answer(approved.get(), affectedRows, form);
  }

  /** Returns nothing if the statement is one for the target itself. */
  private Optional<Approved> approve(String sent, SessionState state) throws SQLException {
    Dialect dialect = Dialect.of(client.serverVersion(), state.sqlMode());
    String verb = new Cursor(sent, dialect).peek().key();
    SessionSettings reading =
        new SessionSettings(state.sqlMode(), SessionSettings.UTC, true, null, null);
    try {
      if (usesTemporaryTables(read(sent, state, reading))) {
        return Optional.empty();
      }
    } catch (AlterflowException e) {
      // CREATE TABLE ... SELECT and the like, which no job can run, and which stall no table.
      if (e.is(ErrorCode.NOT_DDL) && verb.equals("CREATE")) {
        return Optional.empty();
      }
      throw e;
    }
    probe.commit();
    try {
      String sql =
          services
              .rights()
              .authorize(
                  client.target(),
                  services.target(),
                  state.database(),
                  ClientStatement.trim(sent, dialect));
      JobSettings settings = JobSettings.read(client.target(), state);
      List<Statement> statements = read(sql, state, settings.session());
      return Optional.of(new Approved(verb, statements, settings, missing(statements.get(0))));
    } finally {
      // With autocommit off, our questions have begun a transaction, whose locks would hold the job
      // up.
      probe.commit();
    }
  }

  private List<Statement> read(String sql, SessionState state, SessionSettings settings) {
    return ClientStatement.read(sql, state.database(), settings, client.serverVersion());
  }

  /** A job has another connection, where the same name would mean an ordinary table. */
  private boolean usesTemporaryTables(List<Statement> statements) throws SQLException {
    List<ObjectName> tables = statements.stream().flatMap(SchemaChanges::mayBeTemporary).toList();
    int temporary = 0;
    for (ObjectName table : tables) {
      temporary += probe.isTemporary(table) ? 1 : 0;
    }
    if (temporary > 0 && temporary < tables.size()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "The statement names both temporary and ordinary tables. Send one statement for each kind");
    }
    return temporary > 0;
  }

  private static Stream<ObjectName> mayBeTemporary(Statement statement) {
    return switch (statement.type()) {
      case DROP_TABLE, ANALYZE_TABLE -> statement.changes().stream();
      case CREATE_TABLE -> statement.reads().stream();
      default ->
          statement.changes().stream().limit(ON_ONE_TABLE.contains(statement.type()) ? 1 : 0);
    };
  }

  /** A name beyond ASCII is left out, as the answer is made in the client's character set. */
  private List<String> missing(Statement statement) throws SQLException {
    List<String> missing = new ArrayList<>();
    if (statement.type() == StatementType.DROP_TABLE && statement.cursor().skipPast("EXISTS")) {
      for (ObjectName table : statement.changes()) {
        String name = table.asTable().quoted();
        if (CharMatcher.ascii().matchesAllOf(name) && probe.isMissing(table)) {
          missing.add(name);
        }
      }
    }
    return missing;
  }

  /**
   * Runs a statement that the target answers as it would have answered the client's. That also
   * gives the client the session's true status flags, and clears what our questions left behind.
   */
  private void answer(Approved approved, long affectedRows, AnswerForm form)
      throws IOException, SQLException {
    if (approved.verb().equals("ANALYZE") || approved.verb().equals("OPTIMIZE")) {
      client.relay().run(report(approved).getBytes(UTF_8), form);
    } else if (approved.missing().isEmpty()) {
      client.relay().ok(affectedRows, form);
    } else {
      // The session has no such temporary tables, so this only leaves a note for each name.
      String notes = "DROP TEMPORARY TABLE IF EXISTS " + String.join(", ", approved.missing());
      client.relay().run(notes.getBytes(UTF_8), form);
    }
  }

  private static String report(Approved approved) {
    ResultQuery result = new ResultQuery(List.of(), List.of("Table", "Op", "Msg_type", "Msg_text"));
    for (Statement statement : approved.statements()) {
      for (ObjectName table : statement.changes()) {
        String name = table.schema() + "." + table.name();
        if (approved.verb().equals("OPTIMIZE")) {
          result.add(
              name,
              "optimize",
              "note",
              "Table does not support optimize, doing recreate + analyze instead");
        }
        result.add(name, Ascii.toLowerCase(approved.verb()), "status", "OK");
      }
    }
    return result.sql();
  }
}
