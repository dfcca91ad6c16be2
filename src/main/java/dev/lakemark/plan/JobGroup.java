package dev.lakemark.plan;

import dev.lakemark.config.Schedule;
import dev.lakemark.plan.Plan.Job;
import java.util.List;
import java.util.Optional;

/**
 * The jobs that run the same benchmarks at one scale factor, and so can be compared.
 *
 * @param fallbackReason why {@code schedule} is sequential although the user did not request it
 * @param firstPairIndex keeps executions from being paired with those of another group
 */
public record JobGroup(
    List<Job> jobs, Schedule schedule, Optional<String> fallbackReason, long firstPairIndex) {
  private static final long PAIRS_PER_GROUP = 1_000_000_000;

  JobGroup(List<Job> jobs, Schedule schedule, Optional<String> fallbackReason) {
    this(jobs, schedule, fallbackReason, 0);
  }

  /** Returns this group as one of several that run the same benchmarks one after the other. */
  JobGroup asPart(int partIndex) {
    return new JobGroup(jobs, schedule, fallbackReason, partIndex * PAIRS_PER_GROUP);
  }

  /** Returns a message that explains {@link #fallbackReason}. */
  public Optional<String> findFallbackNotice() {
    return fallbackReason.map(reason -> "The targets run sequentially, because " + reason + ".");
  }
}
