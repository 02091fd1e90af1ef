package dev.alterflow.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Members of a planned rollout whose definitions and plans agree. The largest group comes first.
 *
 * @param plans one for each statement, as made for the first member
 * @param definitions of the objects that the script names, and of the tables and triggers that are
 *     tied to those. The member's own database is left out of every name
 * @param drift the lines in which these differ from the first group's, each behind "+ ", "- " or
 *     two spaces
 * @param error why there are no plans
 */
public record RolloutGroup(
    List<Member> members,
    List<Plan> plans,
    String definitions,
    List<String> drift,
    @Nullable Problem error) {

  /** One database on one target. */
  public record Member(String target, String database) {
    @Override
    public String toString() {
      return target + "/" + database;
    }
  }
}
