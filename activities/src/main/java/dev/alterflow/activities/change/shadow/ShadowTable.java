package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the table that a copy fills, and holds it to the planned definition. */
public final class ShadowTable {
  private ShadowTable() {}

  /** Makes an empty table with exactly the source's definition, and the counter at its start. */
  public static void createLike(TargetSession session, TableName source, TableName copy) {
    if (!EmptyCopy.create(session, source, copy)) {
      WorkingTables.drop(session, copy);
      throw notExact(source);
    }
    FloatDefaults.restore(session, source, copy);
  }

  /**
   * Makes the empty shadow afresh.
   *
   * @return the statements that add the indexes which it still lacks, to be run in the SQL mode of
   *     the job's statement
   */
  public static List<String> create(
      TargetSession session,
      WorkingTables tables,
      Statement statement,
      TableDefinition before,
      TableDefinition after,
      boolean withAllIndexes) {
    try {
      createWhole(session, tables, statement, before, after);
      if (withAllIndexes) {
        return List.of();
      }
      Optional<List<String>> builds = takeOffIndexes(session, tables, statement, before, after);
      if (builds.isEmpty()) {
        createWhole(session, tables, statement, before, after);
      }
      return builds.orElse(List.of());
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      String message = tables.inUsersTerms(e.getMessage());
      throw new AlterflowException(
          new Problem(ErrorCode.MYSQL_ERROR.name(), message, e.errno()), e);
    }
  }

  /** Returns those of the statements from {@link #create} that have not taken effect. */
  public static List<String> remaining(
      TargetSession session, WorkingTables tables, List<String> builds) {
    Set<String> built =
        EmptyCopy.read(session, tables.shadow()).all(CreateText.Kind.PLAIN_INDEX).stream()
            .map(CreateText.Item::name)
            .collect(toSet());
    // A statement builds all of its indexes or none.
    return builds.stream().filter(build -> !built.contains(firstIndex(build))).toList();
  }

  /** Fails unless the swap would give the table the planned definition. */
  public static void requireAsPlanned(
      TargetSession session, WorkingTables tables, TableDefinition after) {
    if (!isAsPlanned(session, tables, after)) {
      throw new AlterflowException(
          ErrorCode.OUTSIDE_CHANGE,
          "Cannot finish the copy of "
              + tables.source()
              + ": the working table "
              + tables.shadow()
              + " no longer has the planned definition. Submit the change again");
    }
  }

  private static void createWhole(
      TargetSession session,
      WorkingTables tables,
      Statement statement,
      TableDefinition before,
      TableDefinition after) {
    Alteration alteration = requireNonNull(statement.alteration());
    TableName shadow = tables.shadow();
    WorkingTables.drop(session, shadow);
    tables.prepare(session, shadow);
    createLike(session, tables.source(), shadow);
    // An instant change would start the new table off with some of its row versions used.
    String algorithm = alteration.command() == null ? "ALGORITHM=COPY" : "";
    String alter = new AlterClauses(statement).forShadow(before, shadow, algorithm, tables.mark());
    session.executeAs(statement.session().withoutForeignKeyChecks(), shadow.schema(), alter);
    if (!statement.parents().isEmpty()) {
      StatementBatch batch = new StatementBatch();
      ForeignKeyDdl.drop(batch, shadow, ForeignKeyDdl.names(session, shadow));
      batch.run(session);
    }
    if (isAsPlanned(session, tables, after)) {
      return;
    }
    if (EmptyCopy.read(session, tables.source()).equals(CreateText.parse(before.text()))) {
      throw notExact(tables.source());
    }
    throw new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE,
        "Cannot copy "
            + tables.source()
            + ": its definition was changed after the job was planned. Submit the change again");
  }

  /** Returns nothing if the indexes would not come back as they are; then the shadow is spoilt. */
  private static Optional<List<String>> takeOffIndexes(
      TargetSession session,
      WorkingTables tables,
      Statement statement,
      TableDefinition before,
      TableDefinition after) {

    Alteration alteration = requireNonNull(statement.alteration());
    RowMapping mapping =
        RowMapping.forward(session, before, after, alteration, statement.session(), Instant.now());
    LateIndexes late = LateIndexes.choose(before, after, mapping.shadowKey().index(), alteration);
    if (late.isEmpty()) {
      return Optional.of(List.of());
    }
    String drop = late.drop(tables.shadow());
    String build = late.build(tables.shadow());
    String schema = tables.shadow().schema();
    try {
      // A rehearsal costs little while the table is empty, and a surprise later costs the copy.
      session.executeAs(statement.session(), schema, drop);
      session.executeAs(statement.session(), schema, build);
      if (!isAsPlanned(session, tables, after)) {
        return Optional.empty();
      }
      session.executeAs(statement.session(), schema, drop);
      return Optional.of(List.of(build));
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static boolean isAsPlanned(
      TargetSession session, WorkingTables tables, TableDefinition after) {
    return EmptyCopy.read(session, tables.shadow()).becomes(CreateText.parse(after.text()));
  }

  private static String firstIndex(String build) {
    Cursor cursor = new Cursor(build, Dialect.SHOW_CREATE);
    cursor.skipPast("KEY");
    return cursor.next().unquoted();
  }

  private static AlterflowException notExact(TableName source) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_TABLE,
        "Cannot copy "
            + source
            + ": MySQL does not make a second table with exactly its definition."
            + " Use strategy native");
  }
}
