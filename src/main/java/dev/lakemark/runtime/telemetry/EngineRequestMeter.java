package dev.lakemark.runtime.telemetry;

import dev.lakemark.result.Metrics;
import dev.lakemark.spi.storage.RequestCounter;
import java.time.Instant;

/** Measures the requests to a real object store with the engine's own {@code counter}. */
record EngineRequestMeter(RequestCounter counter) implements RequestMeter {
  @Override
  public void beginStep() {
    counter.markStepBoundary();
  }

  @Override
  public void endStep() {
    counter.markStepBoundary();
  }

  @Override
  public void stop() {
    counter.stop();
  }

  @Override
  public Metrics getMetrics(Instant start, Instant end) {
    return Metrics.ofCounts(counter.getCounts(start, end));
  }
}
