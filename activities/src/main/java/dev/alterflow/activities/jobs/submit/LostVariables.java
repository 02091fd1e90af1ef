package dev.alterflow.activities.jobs.submit;

import com.google.common.collect.Maps;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.sql.RowUses.Use;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.UserVariables;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a script that sets a user variable in one job for a trigger or a function in another, as
 * in {@code SET @skip_audit = 1} before a batched UPDATE. Each job has a connection of its own, so
 * the trigger would silently see NULL.
 */
final class LostVariables {
  private final IndirectUses catalog;

  /** The variables to which earlier jobs may have given a value. */
  private final Set<String> earlier = new HashSet<>();

  /** The script's own definitions that name a variable. The catalogue does not have them yet. */
  private final List<Statement> definitions = new ArrayList<>();

  private LostVariables(IndirectUses catalog) {
    this.catalog = catalog;
  }

  static boolean arePossible(List<Statement> jobs) {
    return jobs.size() > 1
        && jobs.stream().anyMatch(job -> job.type().isOnRows() && !variables(job).isEmpty());
  }

  static void requireNone(List<Statement> jobs, IndirectUses catalog) {
    jobs.forEach(new LostVariables(catalog)::add);
  }

  private void add(Statement job) {
    if (!job.type().isOnRows()) {
      if (!variables(job).isEmpty()) {
        definitions.add(job);
      }
      return;
    }
    for (Statement part : job.parts()) {
      earlier.removeAll(UserVariables.named(part.cursor()).keySet());
      if (!earlier.isEmpty()) {
        catalog
            .all(IndirectUses.namedBy(part))
            .forEach((use, behind) -> requireNoneBehind(part, use, behind));
      }
    }
    earlier.addAll(Maps.filterValues(variables(job), hasValue -> hasValue).keySet());
  }

  private void requireNoneBehind(Statement part, Use use, IndirectUses.Behind behind) {
    Set<String> named = new HashSet<>();
    behind.code().forEach(code -> named.addAll(UserVariables.named(code.cursor()).keySet()));
    definitions.stream()
        .filter(one -> one.changes().contains(use.name()) || one.reads().contains(use.name()))
        .forEach(one -> named.addAll(variables(one).keySet()));
    named.retainAll(earlier);
    if (!named.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.NOT_DDL,
          ("The statement in line %d leads through %s to a trigger or routine that uses %s. An"
                  + " earlier job sets that variable, and each job has a connection of its own."
                  + " Set it again in the same run of statements, without the hint BATCHED,"
                  + " or send the script through the gateway")
              .formatted(part.line(), use.name(), Collections.min(named)));
    }
  }

  private static Map<String, Boolean> variables(Statement job) {
    Map<String, Boolean> found = new HashMap<>();
    if (job.sql().indexOf('@') >= 0) {
      List<Statement> parts = job.type().isOnRows() ? job.parts() : List.of(job);
      parts.forEach(part -> found.putAll(UserVariables.named(part.cursor())));
    }
    return found;
  }
}
