package dev.alterflow.activities.mysql;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The targets that this node is configured for. */
public final class TargetSet implements AutoCloseable {
  private final Map<String, Target> targets = new TreeMap<>();

  public TargetSet(List<TargetSettings> settings) {
    settings.forEach(target -> targets.put(target.name(), new Target(target)));
  }

  public Collection<Target> all() {
    return targets.values();
  }

  public Optional<Target> find(String name) {
    return Optional.ofNullable(targets.get(name));
  }

  public Target get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new AlterflowException(
                    ErrorCode.UNKNOWN_TARGET,
                    "There is no target '" + name + "' in this node's configuration"));
  }

  /** Runs a request's work on a target, and refuses the request if the target is away. */
  public <T> T ask(String name, Function<TargetSession, T> work) {
    try (TargetSession session = get(name).borrow()) {
      return work.apply(session);
    } catch (MySqlException e) {
      throw refusal(name, e);
    }
  }

  /** Returns the refusal of a request that met this error on a target. */
  public static AlterflowException refusal(String target, MySqlException e) {
    return e.isTransient()
        ? new AlterflowException(
            ErrorCode.UNAVAILABLE, "Target " + target + " is unavailable: " + e.getMessage(), e)
        : new AlterflowException(e.toProblem(ErrorCode.MYSQL_ERROR), e);
  }

  @Override
  public void close() {
    targets.values().forEach(Target::close);
  }
}
