package dev.alterflow.activities.jobs.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.plan.PlanInputs;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.submit.MemberSubmissions;
import dev.alterflow.activities.jobs.submit.Submissions;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Problem;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutGroup.Member;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.Submission;
import dev.alterflow.api.Warning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups a fleet by what a script would do. A plan makes clones and takes a good part of a second,
 * so only one of the members with equal {@link PlanInputs} is planned.
 */
final class RolloutPlanner {
  /** A fleet with more kinds of database than this has no common plan that anyone would read. */
  private static final int MOST_PLANS = 200;

  /** Members that must get the same plans. One that has unfinished jobs is a kind of its own. */
  private record Kind(
      String target, String definitions, String circumstances, @Nullable Problem error) {}

  /** What makes a group: the members of several kinds may turn out to agree. */
  private record Verdict(String definitions, List<String> plans, @Nullable Problem error) {}

  private final MetadataStore store;
  private final TargetGuard guard;
  private final Submissions submissions;
  private final MemberSubmissions scripts;

  RolloutPlanner(
      MetadataStore store, TargetGuard guard, Submissions submissions, MemberSubmissions scripts) {
    this.store = store;
    this.guard = guard;
    this.submissions = submissions;
    this.scripts = scripts;
  }

  /** Returns the groups, the largest first, with their drift still empty. */
  List<RolloutGroup> plan(Fleet fleet, RolloutRequest request) {
    Map<Kind, List<Member>> kinds = new LinkedHashMap<>();
    fleet.members().stream()
        .collect(Collectors.groupingBy(Member::target, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (target, members) -> {
              AlterflowException outage = fleet.away().get(target);
              if (outage == null) {
                sort(target, members, request, kinds);
              } else {
                kinds.put(new Kind(target, "", "", outage.problem()), members);
              }
            });
    Map<Verdict, RolloutGroup> groups = new LinkedHashMap<>();
    int planned = 0;
    for (Map.Entry<Kind, List<Member>> kind :
        largestFirst(kinds.entrySet(), entry -> entry.getValue().size())) {
      RolloutGroup group = plan(kind.getKey(), kind.getValue(), request, planned++ < MOST_PLANS);
      groups.merge(verdict(group), group, RolloutPlanner::merge);
    }
    return largestFirst(groups.values(), group -> group.members().size());
  }

  private void sort(
      String target, List<Member> members, RolloutRequest request, Map<Kind, List<Member>> kinds) {
    String home = members.get(0).database();
    List<Statement> statements = scripts.read(target, home, request);
    Set<String> busy = store.read("list", session -> JobTable.databasesInUse(session, target));
    guard.ask(
        target,
        on -> {
          for (Member member : members) {
            String database = member.database();
            Kind kind;
            try {
              PlanInputs inputs = PlanInputs.read(on, statements, home, database);
              kind =
                  new Kind(
                      target,
                      inputs.definitions(),
                      inputs.circumstances() + (busy.contains(database) ? database : ""),
                      null);
            } catch (MySqlException e) {
              if (e.isConnectionLoss()) {
                throw e;
              }
              kind = new Kind(target, "", "", TargetSet.refusal(target, e).problem());
            }
            kinds.computeIfAbsent(kind, key -> new ArrayList<>()).add(member);
          }
          return kinds;
        });
  }

  private RolloutGroup plan(
      Kind kind, List<Member> members, RolloutRequest request, boolean wanted) {
    Problem error = kind.error();
    List<Plan> plans = List.of();
    if (error == null && !wanted) {
      error =
          Problem.of(
              ErrorCode.TOO_LARGE,
              "Only the "
                  + MOST_PLANS
                  + " most common kinds of database are planned. Plan these by themselves");
    } else if (error == null) {
      try {
        plans =
            submissions.plan(
                new Submission(
                    kind.target(), members.get(0).database(), request.sql(), request.options()));
      } catch (AlterflowException e) {
        error = e.problem();
      }
    }
    return new RolloutGroup(members, plans, kind.definitions(), List.of(), error);
  }

  /** Leaves out what differs between any two databases: their names, and the numbers of rows. */
  private static Verdict verdict(RolloutGroup group) {
    String database = group.members().get(0).database();
    List<String> plans =
        group.plans().stream()
            .map(
                plan ->
                    Json.write(
                        Arrays.asList(
                            plan.method(),
                            plan.revertible(),
                            PlanInputs.without(database, requireNonNullElse(plan.after(), "")),
                            plan.blockedBy(),
                            plan.warnings().stream().map(Warning::code).toList(),
                            plan.error() == null
                                ? null
                                : plan.error().code() + plan.error().mysqlErrno())))
            .toList();
    return new Verdict(group.definitions(), plans, group.error());
  }

  /** The member that was planned stays first. */
  private static RolloutGroup merge(RolloutGroup group, RolloutGroup other) {
    List<Member> members =
        Stream.concat(group.members().stream(), other.members().stream()).toList();
    return new RolloutGroup(
        members, group.plans(), group.definitions(), group.drift(), group.error());
  }

  private static <T> List<T> largestFirst(Collection<T> items, ToIntFunction<T> size) {
    return items.stream().sorted(Comparator.comparingInt(size).reversed()).toList();
  }
}
