package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A statement to plan, with its options.
 *
 * @param ruledOut the methods that were tried for it and failed
 */
record PlanRequest(Statement statement, JobOptions options, Set<Method> ruledOut) {
  Alteration alteration() {
    return requireNonNull(statement.alteration());
  }

  Command command() {
    return Command.of(alteration());
  }

  boolean allows(Method method) {
    return !ruledOut.contains(method);
  }

  boolean isNative() {
    return options.strategy() == Strategy.NATIVE;
  }

  /** Returns the option that only a copy can honour. */
  Optional<String> copyOption() {
    if (options.strategy() == Strategy.COPY) {
      return Optional.of("strategy copy");
    }
    if (options.cutOver() == CutOverMode.MANUAL) {
      return Optional.of("a manual cut-over");
    }
    // Strategy native ignores a rate limit. It is the way out of every refused copy, so a limit in
    // the target's defaults must not get it refused too.
    return rateLimit() > 0 && !isNative() ? Optional.of("a rate limit") : Optional.empty();
  }

  long rateLimit() {
    return requireNonNullElse(options.maxRowsPerSecond(), 0L);
  }

  /** Whether the statement names this algorithm itself. */
  boolean demands(String algorithm) {
    return algorithm.equals(alteration().algorithm());
  }

  /** Whether the statement's own ALGORITHM or LOCK blocks writes, and is to be obeyed. */
  boolean asksToBlock() {
    String lock = alteration().lock();
    return isNative() && (demands("COPY") || (lock != null && !lock.equals("NONE")));
  }

  /** Returns the statement's own ALGORITHM and LOCK where they must be met, or else nothing. */
  String binding() {
    if (!isNative() && !demands("INSTANT") && !demands("INPLACE")) {
      return "";
    }
    List<String> clauses = new ArrayList<>();
    Optional.ofNullable(alteration().algorithm()).ifPresent(own -> clauses.add("ALGORITHM=" + own));
    Optional.ofNullable(alteration().lock()).ifPresent(own -> clauses.add("LOCK=" + own));
    return String.join(", ", clauses);
  }

  boolean onlyRenames() {
    Alteration alteration = alteration();
    return alteration.renamedTo() != null
        && alteration.clauses().isBlank()
        && alteration.partitioning().isBlank();
  }

  /**
   * When an ALTER moves its table to another schema, MySQL looks for an unqualified parent in the
   * old or the new one, depending on the order of the clauses. The rebuilt statement loses that
   * order.
   */
  void requireClearParents() {
    Alteration alteration = alteration();
    if (alteration.table().schema().equals(alteration.result().schema())) {
      return;
    }
    Cursor cursor = clauses();
    while (cursor.skipPast("REFERENCES")) {
      if (!cursor.peek(1).is(".")) {
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_TABLE,
            "Cannot move %s to another schema and refer to a table without one. Give the schema of %s"
                .formatted(alteration.table(), cursor.peek().unquoted()));
      }
    }
  }

  /** Returns the other table of EXCHANGE PARTITION. */
  Optional<TableName> exchanged() {
    return command() == Command.EXCHANGE_PARTITION
        ? Optional.ofNullable(Iterables.getLast(Sandbox.tables(statement.changes())))
        : Optional.empty();
  }

  /** Whether the clauses hold these keywords one after the other. */
  boolean hasKeywords(String... sequence) {
    return clauses().skipPast(sequence);
  }

  private Cursor clauses() {
    return new Cursor(alteration().clauses(), statement.dialect());
  }

  /** Whether the text holds a name, or something that looks like it. */
  boolean mentions(String name) {
    // A quote inside a quoted name is doubled, so quotes are left out of the comparison.
    Pattern pattern =
        Pattern.compile(
            name.replaceAll("[`\"]", "")
                .codePoints()
                .mapToObj(point -> Pattern.quote(Character.toString(point)))
                .collect(joining("[`\"]*+")),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    return pattern.matcher(alteration().clauses()).find()
        || pattern.matcher(alteration().partitioning()).find();
  }
}
