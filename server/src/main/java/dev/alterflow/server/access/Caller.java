package dev.alterflow.server.access;

import com.google.common.collect.ImmutableSortedSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a request.
 *
 * @param scope the targets that the token is limited to, or null for all
 * @param configured every target of this node
 */
public record Caller(String name, Role role, @Nullable Set<String> scope, Set<String> configured) {
  /** The configured targets that the caller may see, in order of name. */
  public Set<String> targets() {
    return ImmutableSortedSet.copyOf(scope == null ? configured : scope);
  }

  public boolean sees(String target) {
    return scope == null || scope.contains(target);
  }

  public void require(Role needed) {
    if (!role.includes(needed)) {
      throw new AlterflowException(
          ErrorCode.FORBIDDEN,
          "Token '%s' has the role %s, but this needs a token with the role %s"
              .formatted(name, role.wireName(), needed.wireName()));
    }
  }

  /** Returns the target that a request means, which need not name the only one. */
  public String target(@Nullable String named) {
    if (named == null && configured.size() > 1) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The request has no 'target'. " + choices());
    }
    String target = named == null ? configured.iterator().next() : named;
    if (!configured.contains(target)) {
      throw new AlterflowException(
          ErrorCode.UNKNOWN_TARGET, "There is no target '" + target + "'. " + choices());
    }
    if (!sees(target)) {
      throw new AlterflowException(
          ErrorCode.FORBIDDEN,
          "Token '" + name + "' may not use target '" + target + "'. " + choices());
    }
    return target;
  }

  /** Returns the job if it is on one of the caller's targets. */
  public Job visible(Job job) {
    if (!sees(job.target())) {
      throw new AlterflowException(
          ErrorCode.FORBIDDEN,
          "Job " + job.id() + " is on a target that token '" + name + "' may not use");
    }
    return job;
  }

  /** A rollout is shown and controlled as a whole, so the caller needs all of its targets. */
  public void requireRollout(long id, List<String> targets) {
    if (!targets.stream().allMatch(this::sees)) {
      throw new AlterflowException(
          ErrorCode.FORBIDDEN,
          "Rollout " + id + " has a target that token '" + name + "' may not use");
    }
  }

  private String choices() {
    return "Name one of: " + String.join(", ", targets());
  }
}
