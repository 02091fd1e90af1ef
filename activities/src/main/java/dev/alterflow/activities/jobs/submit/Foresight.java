package dev.alterflow.activities.jobs.submit;

import com.google.common.collect.Lists;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.plan.Preview;
import dev.alterflow.activities.change.plan.Preview.Failure;
import dev.alterflow.activities.change.plan.Preview.JobAhead;
import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses a script in which Alterflow itself would refuse a statement. The script may have run
 * without fault on plain MySQL, so its author has no reason to expect that it stops halfway, say
 * after it has dropped a foreign key and before it adds the key again.
 *
 * <p>Only the statements that could be refused are tried on clones, with those that they depend on.
 * In any doubt the script is let through, and each job is still planned when its time comes.
 */
final class Foresight {
  private static final Logger LOG = LoggerFactory.getLogger(Foresight.class);

  /** Enough for some hundreds of ALTERs. A client does not wait for thousands. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  private static final Set<String> REMOVE_ROWS =
      Set.of("DROP PARTITION", "TRUNCATE PARTITION", "EXCHANGE PARTITION");

  /** This may also match inside a name or a string, which only adds a needless trial. */
  private static final Pattern OTHER_ENGINE =
      Pattern.compile("\\bENGINE\\b\\W*+(?!InnoDB)", Pattern.CASE_INSENSITIVE);

  private final MetadataStore store;
  private final Target target;
  private final List<Statement> statements;
  private final List<JobOptions> options;

  /** Takes the options in force for each statement. */
  Foresight(
      MetadataStore store, Target target, List<Statement> statements, List<JobOptions> options) {
    this.store = store;
    this.target = target;
    this.statements = statements;
    this.options = options;
  }

  /** Asks for the statements' claims only if there is something to try. */
  void requireNoRefusal(Supplier<List<List<Held>>> findClaims) {
    Set<Integer> suspects = suspects();
    if (suspects.isEmpty() || statements.size() == 1) {
      return;
    }
    List<List<Held>> claims = findClaims.get();
    List<Integer> tried = withWhatTheyNeed(suspects, claims);
    Optional<Failure> refusal;
    try {
      refusal =
          JobsAhead.assume(
              store,
              JobsAhead.behindEveryJob(Lists.transform(tried, claims::get)),
              ahead -> firstRefusal(ahead, tried, claims));
    } catch (MySqlException e) {
      // A table may be locked for now. Its job can wait for that, and a submission must not.
      LOG.debug("Cannot try a script on clones on {}: error {}", target.name(), e.errno());
      return;
    }
    if (refusal.isPresent()) {
      throw describe(refusal.get());
    }
  }

  /**
   * Returns the statements that could be refused. A table that the script creates has an empty
   * clone, which MySQL alters by itself, so a dump of InnoDB tables has none of these.
   */
  private Set<Integer> suspects() {
    Set<Integer> suspects = new HashSet<>();
    Set<TableName> created = new HashSet<>();
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i);
      statement.renames().forEach(rename -> created.remove(rename.to()));
      if (createsInnoDbTable(statement)) {
        created.add(statement.changes().get(0).asTable());
      } else if (mayBeRefused(statement, options.get(i), created)) {
        suspects.add(i);
      }
    }
    return suspects;
  }

  private static boolean createsInnoDbTable(Statement statement) {
    return statement.type() == StatementType.CREATE_TABLE
        && !statement.ifExists()
        && statement.reads().isEmpty()
        && !statement.session().variables().containsKey("default_storage_engine")
        && !OTHER_ENGINE.matcher(statement.sql()).find();
  }

  private static boolean mayBeRefused(
      Statement statement, JobOptions options, Set<TableName> created) {
    Alteration alteration = statement.alteration();
    if (alteration != null) {
      return !created.contains(alteration.result()) || Planner.asksForCopy(statement, options);
    }
    return statement.type() == StatementType.BATCHED_DATA
        || (statement.type() == StatementType.DATA
            && !statement.changes().stream().map(ObjectName::asTable).allMatch(created::contains));
  }

  /** Returns these statements and all earlier ones that they would wait for, in order. */
  private static List<Integer> withWhatTheyNeed(Set<Integer> wanted, List<List<Held>> claims) {
    List<Integer> needed = new ArrayList<>();
    Set<Held> held = new HashSet<>();
    for (int i = claims.size() - 1; i >= 0; i--) {
      if (wanted.contains(i) || Conflicts.conflict(claims.get(i), held)) {
        needed.add(i);
        held.addAll(claims.get(i));
      }
    }
    return Lists.reverse(needed);
  }

  /** Returns the failure with its index in the whole script. */
  private Optional<Failure> firstRefusal(
      JobsAhead ahead, List<Integer> tried, List<List<Held>> claims) {
    if (ahead.tooMany()) {
      return Optional.empty();
    }
    List<JobAhead> script =
        tried.stream().map(i -> new JobAhead(statements.get(i), options.get(i), null)).toList();
    return Preview.firstFailure(target, List.copyOf(ahead.jobs().values()), script, TIME_LIMIT)
        .map(failure -> new Failure(tried.get(failure.index()), failure.error()))
        .filter(failure -> isOurs(failure) && !mayShrinkFirst(failure.index(), ahead, claims));
  }

  /** MySQL's own errors are left to the jobs, which report them as the mysql client would. */
  private boolean isOurs(Failure failure) {
    Statement statement = statements.get(failure.index());
    return (statement.alteration() != null || statement.type().isOnRows())
        && (failure.error().is(ErrorCode.UNSUPPORTED_TABLE)
            || failure.error().is(ErrorCode.UNSUPPORTED_SERVER));
  }

  /**
   * A table that cannot be copied can still be altered once it is small, and clones have no rows.
   */
  private boolean mayShrinkFirst(int index, JobsAhead ahead, List<List<Held>> claims) {
    Alteration refused = statements.get(index).alteration();
    return refused != null
        && Stream.concat(
                ahead.jobs().values().stream().map(JobAhead::statement),
                withWhatTheyNeed(Set.of(index), claims).stream()
                    .filter(i -> i < index)
                    .map(statements::get))
            .anyMatch(earlier -> mayRemoveRows(earlier, ObjectName.of(refused.table())));
  }

  private static boolean mayRemoveRows(Statement statement, ObjectName table) {
    if (statement.type().isOnRows()) {
      // One that does not name the table may reach it through a trigger, a view or a rename.
      return !(statement.changes().contains(table) || statement.reads().contains(table))
          || statement.parts().stream()
              .anyMatch(part -> part.cursor().skipPast("DELETE") || part.cursor().at("REPLACE"));
    }
    Alteration alteration = statement.alteration();
    return alteration != null
        && alteration.command() != null
        && REMOVE_ROWS.contains(alteration.command());
  }

  private AlterflowException describe(Failure failure) {
    Problem error = failure.error();
    String message =
        "Nothing was run, because the script would stop at its statement %d of %d. %s"
            .formatted(failure.index() + 1, statements.size(), error.message());
    return new AlterflowException(new Problem(error.code(), message, error.mysqlErrno()), null);
  }
}
