package dev.alterflow.activities.jobs.rollout;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.sql.ProtectedObjects;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.RolloutGroup.Member;
import dev.alterflow.api.RolloutRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The databases that a request names, in the order of their targets' names and their own.
 *
 * @param away the targets that could not be asked, with the reason. The request's names and
 *     patterns stand in for their databases
 */
record Fleet(List<Member> members, Map<String, AlterflowException> away) {
  /** Refuses a request that matches nothing, too much, or that misspells a name. */
  static Fleet resolve(
      TargetSet configured,
      TargetGuard guard,
      Set<String> targets,
      List<String> databases,
      String metadataSchema) {
    NamePatterns patterns = new NamePatterns(databases);
    Set<String> ours = Set.of(metadataSchema);
    for (String name : patterns.names()) {
      if (ProtectedObjects.isProtected(name, ours)) {
        throw new AlterflowException(
            ErrorCode.PROTECTED_OBJECT,
            "Database " + name + " is MySQL's or Alterflow's own. Leave it out");
      }
    }
    List<Member> members = new ArrayList<>();
    Map<String, AlterflowException> away = new TreeMap<>();
    // Two targets may lead to one server, whose databases must still get the script only once.
    Set<List<String>> seen = new HashSet<>();
    for (String target : new TreeSet<>(targets)) {
      try {
        // A server that was cloned with its files has the same UUID, so that alone does not tell.
        String server =
            guard.ask(
                target,
                on ->
                    on.one("SELECT CONCAT_WS(' ', @@server_uuid, @@server_id, @@hostname, @@port)")
                        .text(0));
        guard.ask(target, on -> Schemas.startingWith(on, "")).stream()
            .filter(name -> patterns.matches(name) && !ProtectedObjects.isProtected(name, ours))
            .filter(name -> seen.add(List.of(server, name)))
            .sorted()
            .forEachOrdered(name -> members.add(new Member(target, name)));
      } catch (AlterflowException e) {
        away.put(target, e);
        // The server cannot say which it is, but the same account at the same URL is the same one.
        Login login = configured.get(target).settings().login();
        databases.stream()
            .filter(name -> seen.add(List.of(login.url(), login.user(), name)))
            .sorted()
            .forEachOrdered(name -> members.add(new Member(target, name)));
      }
    }
    requireSensible(members, patterns, targets);
    return new Fleet(members, away);
  }

  List<Member> reachable() {
    return members.stream().filter(member -> !away.containsKey(member.target())).toList();
  }

  /**
   * Refuses a fleet that cannot be started. To leave out a target whose databases cannot be matched
   * would end in a rollout that is done, and has missed databases.
   */
  void requireAllKnown(List<String> databases) {
    for (AlterflowException failure : away.values()) {
      if (!failure.is(ErrorCode.UNAVAILABLE)) {
        throw failure;
      }
      if (databases.stream().anyMatch(NamePatterns::isWildcard)) {
        throw new AlterflowException(
            ErrorCode.UNAVAILABLE,
            failure.getMessage()
                + ". Its databases cannot be matched: try again later, name them in full, or leave the target out",
            failure);
      }
    }
  }

  private static void requireSensible(
      List<Member> members, NamePatterns patterns, Set<String> targets) {
    String where = String.join(", ", new TreeSet<>(targets));
    Set<String> missing =
        Sets.difference(patterns.names(), members.stream().map(Member::database).collect(toSet()));
    if (!missing.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "There is no database '"
              + missing.iterator().next()
              + "' on "
              + where
              + ". Check its spelling and case");
    }
    if (members.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "No database on "
              + where
              + " matches 'databases'. Only * is a wildcard, and case matters");
    }
    if (members.size() > RolloutRequest.MAX_MEMBERS) {
      throw new AlterflowException(
          ErrorCode.TOO_LARGE,
          "The request matches %d databases, and a rollout takes at most %d. Split it by target or by name"
              .formatted(members.size(), RolloutRequest.MAX_MEMBERS));
    }
  }
}
