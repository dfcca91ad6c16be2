package dev.lakemark.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.runtime.StepTimer.TimedStep;
import dev.lakemark.runtime.telemetry.ResourceSampler;
import dev.lakemark.runtime.telemetry.SimulatedStoreMeter;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Attributes the requests of a fake store to steps, on a clock that advances at each reading. */
class RequestAttributionTest {
  private static final long STEP_MARK_NANOS = 1000;

  private final AtomicLong wallMicros = new AtomicLong();
  private final AtomicLong nanoClock = new AtomicLong();
  private final FakeStore store = new FakeStore();
  private final SimulatedStoreMeter meter = new SimulatedStoreMeter(store);
  private final StepTimer timer =
      new StepTimer(
          new Watchdog(Duration.ofMinutes(1), _ -> {}, () -> {}, () -> {}, nanoClock::get),
          new ResourceSampler(List.of()),
          meter,
          () -> Instant.EPOCH.plus(wallMicros.incrementAndGet(), ChronoUnit.MICROS),
          nanoClock::get);

  @Test
  void stepHasEveryCountAndTheCostOfItsBilledRequests() {
    Runnable action =
        () -> {
          store.simulateCatalogCall("loadTable");
          store.receive(StoreRequest.Type.LIST, "t/", 0, 200);
          store.receive(StoreRequest.Type.GET, "t/manifest.json", 30, 200);
          store.receive(StoreRequest.Type.HEAD, "t/missing.parquet", 0, 404);
          store.receive(StoreRequest.Type.GET, "t/throttled.parquet", 0, 503);
          store.receive(StoreRequest.Type.GET, "t/a.parquet", 100, 206);
          store.receive(StoreRequest.Type.GET, "t/a.parquet", 200, 206);
          store.receive(StoreRequest.Type.PUT, "t/b.parquet", 0, 500);
          store.receive(StoreRequest.Type.PUT, "t/b.parquet", 4000, 200);
          store.receive(StoreRequest.Type.PUT, "t/commit.json", 50, 200);
          store.receive(StoreRequest.Type.DELETE, "t/a.parquet", 0, 204);
        };

    Metrics metrics = getMetrics(runPhases(createStep("write", action)).getFirst());

    assertThat(metrics.columnValues())
        .isEqualTo(
            Map.ofEntries(
                Map.entry(Metric.GET_REQUESTS.getName(), "4"),
                Map.entry(Metric.HEAD_REQUESTS.getName(), "1"),
                Map.entry(Metric.PUT_REQUESTS.getName(), "3"),
                Map.entry(Metric.LIST_REQUESTS.getName(), "1"),
                Map.entry(Metric.DELETE_REQUESTS.getName(), "1"),
                Map.entry(Metric.STORE_REQUESTS.getName(), "10"),
                Map.entry(Metric.STORE_READ_BYTES.getName(), "330"),
                Map.entry(Metric.STORE_WRITTEN_BYTES.getName(), "4050"),
                Map.entry(Metric.METADATA_REQUESTS.getName(), "3"),
                Map.entry(Metric.METADATA_READ_BYTES.getName(), "30"),
                Map.entry(Metric.METADATA_WRITTEN_BYTES.getName(), "50"),
                Map.entry(Metric.CATALOG_REQUESTS.getName(), "1"),
                Map.entry(Metric.RETRY_COUNT.getName(), "2"),
                Map.entry(Metric.FILES_READ.getName(), "1"),
                // 3 GETs and a HEAD at $0.0004 per 1,000, and 2 PUTs and a LIST at $0.005.
                Map.entry(Metric.REQUEST_COST_USD.getName(), "0.0000166")));
  }

  @Test
  void stepWithoutRequestsHasZeros() {
    Metrics metrics = getMetrics(runPhases(createReads("idle", 0)).getFirst());

    assertThat(metrics.columnValues().values()).hasSize(15).containsOnly("0");
  }

  @Test
  void parentHasTheRequestsOfItsSubStepsOnly() {
    List<TimedStep> steps =
        runPhases(
            createReads("before", 1),
            createParent(createReads("a", 2), createReads("b", 4)),
            createReads("after", 8));

    assertThat(steps).extracting(this::countGets).containsExactly(1L, 2L, 4L, 6L, 8L);
  }

  @Test
  void parentCountsAFileOnceIfSeveralSubStepsReadIt() {
    TimedStep parent = runPhases(createParent(createReads("a", 1), createReads("b", 1))).getLast();

    assertThat(getMetrics(parent).find(Metric.FILES_READ)).contains(1L);
  }

  @Test
  void storeIsInactiveInCallbacksUntimedWorkAndVerifiers() {
    Runnable action =
        () -> {
          sendGet();
          ClientOverhead.runUntimed(() -> {
            ClientOverhead.runUntimed(this::sendGet);
            sendGet();
          });
          sendGet();
        };
    Phase step =
        Phase.write(
            StepId.of("step"),
            action,
            () -> {
              sendGet();
              return StepOutcome.of("the test", "");
            });
    Phase untimed = new Phase.Callback(() -> ClientOverhead.runUntimed(this::sendGet));

    List<TimedStep> steps =
        runPhases(createParent(new Phase.Callback(this::sendGet), step, untimed));
    assertThat(steps.getLast().verifier().get().isWrong()).isFalse();
    step.runUntimed();

    assertThat(steps).extracting(this::countGets).containsExactly(2L, 2L);
    assertThat(store.requests).hasSize(2);
  }

  @Test
  void markingAStepIsOutsideItsTimer() {
    List<TimedStep> steps = runPhases(createStep("step", () -> nanoClock.addAndGet(7)));

    assertThat(nanoClock).hasValue(7 + 2 * STEP_MARK_NANOS);
    assertThat(steps.getFirst().nanos()).isEqualTo(7);
  }

  @Test
  void failedStepKeepsItsCountsAndDeactivatesTheStore() {
    Runnable action =
        () -> {
          sendGet();
          ClientOverhead.runUntimed(() -> {
            throw new IllegalStateException("injected fault");
          });
        };

    assertThatThrownBy(() -> runPhases(createStep("failing", action))).hasMessage("injected fault");

    assertThat(store.activeStepCount).isZero();
    assertThat(countGets(timer.getFinishedSteps().getFirst())).isEqualTo(1);
  }

  @Test
  void requestsQueuedByAStepAreNotChargedToTheNext() {
    Runnable prefetch =
        () -> {
          sendGet();
          store.queuedCount = 1;
        };
    Runnable next =
        () -> {
          assertThat(store.queuedCount).isZero();
          sendGet();
        };

    List<TimedStep> steps =
        runPhases(createParent(createStep("prefetch", prefetch), createStep("next", next)));

    assertThat(steps).extracting(this::countGets).containsExactly(1L, 1L, 2L);
    assertThat(steps)
        .as("only the parent excludes the wait from its time")
        .extracting(step -> step.id().metrics().contains(Metric.TRANSIT_US))
        .containsExactly(false, false, true);
  }

  @Test
  void concurrentStepsAreMarkedAndTheirParentHasAllRequests() {
    Phase streams = new Phase.Concurrent(List.of(createReads("a", 2), createReads("b", 3)));

    List<TimedStep> steps = runPhases(createParent(streams), createReads("after", 1));

    assertThat(steps).extracting(TimedStep::concurrent).containsExactly(true, true, false, false);
    assertThat(steps.subList(2, 4)).extracting(this::countGets).containsExactly(5L, 1L);
  }

  @Test
  void countsAreEmptyIfTheServerHasExited() {
    store.hasExited = true;

    assertThat(getMetrics(runPhases(createReads("step", 1)).getFirst())).isEqualTo(Metrics.EMPTY);
  }

  private List<TimedStep> runPhases(Phase... phases) {
    try {
      timer.instrument(new Phase.Sequential(List.of(phases))).run();
    } finally {
      meter.stop();
    }
    return timer.getFinishedSteps();
  }

  private Metrics getMetrics(TimedStep step) {
    return meter.getMetrics(step.start(), step.end());
  }

  private long countGets(TimedStep step) {
    return getMetrics(step).find(Metric.GET_REQUESTS).orElseThrow();
  }

  private void sendGet() {
    store.receive(StoreRequest.Type.GET, "t/a.parquet", 1, 200);
  }

  private Phase createReads(String name, int requestCount) {
    return createStep(
        name,
        () -> {
          for (int index = 0; index < requestCount; index++) {
            sendGet();
          }
        });
  }

  private static Phase createStep(String name, Runnable action) {
    return Phase.write(StepId.of(name), action, () -> StepOutcome.of("the test", ""));
  }

  private static Phase createParent(Phase... subSteps) {
    return new Phase.ParentStep(StepId.of("parent"), List.of(subSteps), result -> result);
  }

  private final class FakeStore implements SimulatedStore {
    private final List<StoreRequest> requests = new ArrayList<>();
    private int activeStepCount;
    private int queuedCount;
    private boolean hasExited;

    synchronized void receive(StoreRequest.Type type, String key, long byteCount, int status) {
      long now = wallMicros.incrementAndGet();
      if (activeStepCount > 0) {
        FileKind kind = FileKind.of(type, key);
        requests.add(new StoreRequest(type, key, kind, now, now, now, byteCount, status, false));
      }
    }

    /** A queued request arrives while the caller waits. */
    @Override
    public synchronized boolean hasPendingRequests() {
      if (queuedCount == 0) {
        return false;
      }
      queuedCount--;
      sendGet();
      return true;
    }

    @Override
    public synchronized void beginStep() {
      nanoClock.addAndGet(STEP_MARK_NANOS);
      activeStepCount++;
    }

    @Override
    public synchronized void endStep() {
      nanoClock.addAndGet(STEP_MARK_NANOS);
      activeStepCount--;
    }

    @Override
    public void simulateCatalogCall(String operation) {
      receive(StoreRequest.Type.CATALOG, operation, 0, 200);
    }

    @Override
    public synchronized List<StoreRequest> drainRequests() {
      if (hasExited) {
        throw new LakemarkException("The simulated store has stopped.");
      }
      return List.copyOf(requests);
    }

    @Override
    public SimulatedStoreConfig getConfig() {
      return SimulatedStoreConfig.parse(ConfigSection.parse("test", "{}"));
    }

    @Override
    public S3Config getEngineS3Config() {
      throw new UnsupportedOperationException();
    }

    @Override
    public S3Config getCatalogS3Config() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<ProcessHandle> findProcess() {
      return Optional.empty();
    }

    @Override
    public Optional<String> findFailure() {
      return Optional.empty();
    }

    @Override
    public void start() {}

    @Override
    public void close() {}
  }
}
