package dev.lakemark.runtime.telemetry;

import dev.lakemark.result.Metrics;
import dev.lakemark.spi.storage.StoreRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Attributes the object store requests of one iteration to its steps, by their start times. */
public interface RequestMeter {
  /** Measures nothing, and leaves a simulated store without delays. */
  RequestMeter NONE = (_, _) -> Metrics.EMPTY;

  /** Lets the requests of earlier steps end. Called only while no step is active. */
  default void awaitEarlierRequests() {}

  /** Called on the thread of each step that has no sub-steps, before its timer starts. */
  default void beginStep() {}

  default void endStep() {}

  /** Collects the requests. Must follow the last step, and precede verification. */
  default void stop() {}

  /** Returns the metrics of the requests that started in this interval. */
  Metrics getMetrics(Instant start, Instant end);

  /** Returns the requests that started in this interval, if the store is simulated. */
  default Optional<List<StoreRequest>> findRequests(Instant start, Instant end) {
    return Optional.empty();
  }
}
