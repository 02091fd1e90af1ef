package dev.alterflow.activities.jobs.claims;

import java.util.List;

/**
 * What one job brings to the schedule.
 *
 * @param claims no name twice
 * @param dependencies what it may add to the catalog, which later jobs must know until it has
 *     finished
 */
public record Claimed(List<Claim> claims, List<Dependency> dependencies) {
  public Claimed {
    claims = List.copyOf(claims);
    dependencies = List.copyOf(dependencies);
  }
}
