package dev.lakemark.runtime;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lakemark.config.Schedule;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.runtime.ChildEvent.TurnRequested;
import dev.lakemark.runtime.ChildEvent.TurnRequested.Stage;
import dev.lakemark.runtime.telemetry.ProcessActivity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Blocks a benchmark JVM while other targets have their turns. A turn lasts until the next one is
 * requested. A sequential job also takes turns, so that the parent handles its events between
 * iterations instead of during them.
 */
public final class TurnGate {
  /** Bounds the wait for an engine that never becomes idle. Its work shows in idle_cpu_ms. */
  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(2);

  private final Supplier<List<ProcessHandle>> workers;
  private final Multiset<Stage> turnCounts = HashMultiset.create();
  private final Multiset<String> pairCountsByStep = HashMultiset.create();
  private Consumer<TurnRequested> turnRequester = _ -> {};
  private Schedule schedule = Schedule.SEQUENTIAL;
  private Duration idleCpuTime = Duration.ZERO;
  private long firstPairIndex;

  TurnGate(Supplier<List<ProcessHandle>> workers) {
    this.workers = workers;
  }

  /** {@code requester} blocks until the turn is granted. Stock JMH and forks have none. */
  public void enableTurns(Schedule jobSchedule, Consumer<TurnRequested> requester) {
    schedule = jobSchedule;
    turnRequester = requester;
  }

  public void setFirstPairIndex(long index) {
    firstPairIndex = index;
  }

  /** Waits for the turn to set up the next case, or to clean up after the last. */
  public void awaitSetupTurn() {
    turnCounts.clear();
    pairCountsByStep.clear();
    if (schedule == Schedule.INTERLEAVED) {
      var _ = awaitInterleavedTurn(Stage.SETUP);
    }
  }

  /**
   * Waits for the turn of the case's next iteration, and returns the metrics of the wait.
   *
   * @param isSteadyState whether the case has warm-ups. It then waits for JIT and GC under either
   *     schedule, so that its times do not depend on the schedule.
   */
  Metrics awaitIterationTurn(boolean warmup, boolean isSteadyState) {
    Stage unreported = turnCounts.contains(Stage.MEASUREMENT) ? Stage.EXTRA : Stage.WARMUP;
    Stage stage = warmup ? unreported : Stage.MEASUREMENT;
    if (schedule == Schedule.SEQUENTIAL) {
      requestTurn(stage);
      return isSteadyState
          ? Metrics.of(Metric.SETTLE_MS, awaitIdle(new ProcessActivity(workers.get())).toMillis())
          : Metrics.EMPTY;
    }
    Duration settleTime = awaitInterleavedTurn(stage);
    Metrics metrics = Metrics.of(Metric.IDLE_CPU_MS, idleCpuTime.toMillis());
    idleCpuTime = Duration.ZERO;
    return metrics.with(Metric.SETTLE_MS, settleTime.toMillis());
  }

  Schedule getSchedule() {
    return schedule;
  }

  /** Adds {@link Metric#PAIR} to the {@code rows} of an interleaved, measured iteration. */
  List<Execution> addPairIndexes(List<Execution> rows) {
    if (schedule == Schedule.SEQUENTIAL || rows.stream().anyMatch(Execution::warmup)) {
      return rows;
    }
    List<Execution> paired = new ArrayList<>(rows);
    // Concurrent streams finish in any order, but have their stream number as the repetition.
    IntStream.range(0, rows.size())
        .boxed()
        .sorted(Comparator.comparingInt(index -> rows.get(index).repetition()))
        .forEachOrdered(index -> paired.set(index, addPairIndex(rows.get(index))));
    return paired;
  }

  private Execution addPairIndex(Execution row) {
    long pairIndex =
        pairCountsByStep.add(row.partOf() + "/" + row.step() + "@" + row.getRoundCount(), 1);
    return row.copyWith(row.step(), row.metrics().with(Metric.PAIR, firstPairIndex + pairIndex));
  }

  /** Returns how long background work delayed the end of the previous turn. */
  private Duration awaitInterleavedTurn(Stage stage) {
    ProcessActivity activity = new ProcessActivity(workers.get());
    Duration settleTime = awaitIdle(activity);
    Duration cpuTimeBefore = activity.readCpuTime();
    requestTurn(stage);
    Duration cpuTime = activity.readCpuTime().minus(cpuTimeBefore);
    // The difference is negative if a worker has exited.
    if (cpuTime.isPositive()) {
      idleCpuTime = idleCpuTime.plus(cpuTime);
    }
    return settleTime;
  }

  private void requestTurn(Stage stage) {
    turnRequester.accept(new TurnRequested(stage, turnCounts.add(stage, 1)));
  }

  private static Duration awaitIdle(ProcessActivity activity) {
    long start = System.nanoTime();
    activity.awaitIdle(SETTLE_TIMEOUT);
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
