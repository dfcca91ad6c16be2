package dev.lakemark.runtime.telemetry;

import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.storage.RequestHistory;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.StoreRequest;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Tells a simulated store when steps are active, and counts and prices what it recorded. */
public final class SimulatedStoreMeter implements RequestMeter {
  /** An engine that sends no request for this long has none queued behind the finished ones. */
  private static final Duration QUIET_PERIOD = Duration.ofMillis(20);

  /**
   * Bounds the wait for an engine that never stops sending requests, or leaves a response unread.
   */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration POLL_INTERVAL = Duration.ofNanos(100_000);

  private final SimulatedStore store;
  private Optional<RequestHistory> history = Optional.empty();

  public SimulatedStoreMeter(SimulatedStore store) {
    this.store = store;
  }

  /** An engine may queue further requests behind those in flight, as a prefetcher does. */
  @Override
  public void awaitEarlierRequests() {
    if (store.hasPendingRequests()) {
      ClientOverhead.runUntimed(this::awaitQuietPeriod);
    }
  }

  private void awaitQuietPeriod() {
    long start = System.nanoTime();
    long lastBusy = start;
    long now = start;
    while (now - lastBusy < QUIET_PERIOD.toNanos() && now - start < IDLE_TIMEOUT.toNanos()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      now = System.nanoTime();
      if (store.hasPendingRequests()) {
        lastBusy = now;
      }
    }
  }

  @Override
  public void beginStep() {
    ClientOverhead.beginStoreStep(store);
  }

  @Override
  public void endStep() {
    ClientOverhead.endStoreStep();
  }

  @Override
  public void stop() {
    awaitEarlierRequests();
    try {
      history = Optional.of(new RequestHistory(store.drainRequests()));
    } catch (LakemarkException | UncheckedIOException _) {
      // The server has exited. The steps keep their rows, without counts.
    }
  }

  @Override
  public Metrics getMetrics(Instant start, Instant end) {
    return history.map(all -> computeMetrics(all.selectInterval(start, end))).orElse(Metrics.EMPTY);
  }

  @Override
  public Optional<List<StoreRequest>> findRequests(Instant start, Instant end) {
    return history.map(all -> all.selectInterval(start, end).requests());
  }

  private Metrics computeMetrics(RequestHistory requests) {
    return Metrics.ofCounts(requests.countByColumn())
        .with(Metric.CATALOG_REQUESTS, requests.countRequests(StoreRequest.Type.CATALOG))
        .with(Metric.REQUEST_COST_USD, store.getConfig().prices().computeCost(requests.requests()));
  }
}
