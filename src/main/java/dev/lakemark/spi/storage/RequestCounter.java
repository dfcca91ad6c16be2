package dev.lakemark.spi.storage;

import java.time.Instant;
import java.util.Map;

/** An engine's own count of the requests that it sends to an object store in one iteration. */
public interface RequestCounter {
  /** Called before and after each step, outside its timer, on the step's thread. */
  default void markStepBoundary() {}

  /** Ends the counting. Called once, untimed, after the last step. */
  default void stop() {}

  /**
   * Returns the counts of the steps in this interval, by column of time.csv. It must omit a column
   * whose count may be incomplete. Called after {@link #stop}.
   */
  Map<String, Long> getCounts(Instant start, Instant end);
}
