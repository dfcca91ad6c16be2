package dev.lakemark.runtime;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.lakemark.runtime.telemetry.RequestMeter;
import dev.lakemark.runtime.telemetry.ResourceSampler;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.Phase.Step;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Times the steps of one iteration. Every reported time is measured here. A step's duration
 * excludes its {@link ClientOverhead}; the timeout includes it.
 */
public final class StepTimer {
  /** A stream puts no load on the engine during its client overhead, which speeds up the others. */
  private static final double MAX_STREAM_OVERHEAD_PERCENT = 2;

  private final Watchdog watchdog;
  private final ResourceSampler sampler;
  private final RequestMeter requestMeter;
  private final InstantSource wallClock;
  private final LongSupplier nanoClock;
  private final List<TimedStep> finishedSteps = Collections.synchronizedList(new ArrayList<>());
  private final AtomicInteger concurrentPhaseCount = new AtomicInteger();

  /**
   * A timed step. Its verifier runs later, outside the timer, and at most once.
   *
   * @param end follows {@code start} by more than {@code nanos}, which excludes client overhead
   * @param concurrent whether it was part of a stream of a concurrent phase
   * @param timingError why {@code nanos} must not be reported, even if the result is correct
   */
  public record TimedStep(
      StepId id,
      Instant start,
      Instant end,
      long nanos,
      @Nullable Throwable failure,
      boolean timedOut,
      boolean concurrent,
      ResourceSampler.Span span,
      Supplier<StepOutcome> verifier,
      @Nullable String timingError) {
    TimedStep withTimingError(String error) {
      return new TimedStep(
          id, start, end, nanos, failure, timedOut, concurrent, span, verifier, error);
    }
  }

  /** Creates a timer that counts no requests. */
  StepTimer(Watchdog watchdog, ResourceSampler sampler, LongSupplier nanoClock) {
    this(watchdog, sampler, RequestMeter.NONE, InstantSource.system(), nanoClock);
  }

  StepTimer(
      Watchdog watchdog,
      ResourceSampler sampler,
      RequestMeter requestMeter,
      InstantSource wallClock,
      LongSupplier nanoClock) {
    this.watchdog = watchdog;
    this.requestMeter = requestMeter;
    this.wallClock = wallClock;
    this.sampler = sampler;
    this.nanoClock = nanoClock;
  }

  /**
   * Returns a task that runs and times {@code phase}. The tree is traversed now, outside JMH's
   * timer. The task records an exception in the failed step and its parent, and rethrows it.
   */
  Runnable instrument(Phase phase) {
    return instrument(phase, id -> id, _ -> {});
  }

  /** Returns the steps in completion order, so a parent step follows its sub-steps. */
  List<TimedStep> getFinishedSteps() {
    return List.copyOf(finishedSteps);
  }

  private Runnable instrument(
      Phase phase, UnaryOperator<StepId> addParent, Consumer<TimedStep> parent) {
    Function<List<Phase>, List<Runnable>> instrumentAll =
        phases -> phases.stream().map(child -> instrument(child, addParent, parent)).toList();
    return switch (phase) {
      case Step step -> {
        var timed = new Step(addParent.apply(step.id()), step.action(), step.verifier());
        Runnable begin = this::beginLeafStep;
        BooleanSupplier end = this::endLeafStep;
        yield () -> {
          awaitEarlierRequests();
          measure(timed, begin, end, parent);
        };
      }
      case Phase.ParentStep(StepId id, var phases, var addMetrics) -> {
        List<TimedStep> subSteps = Collections.synchronizedList(new ArrayList<>());
        Runnable action =
            instrument(new Phase.Sequential(phases), child -> child.withParent(id), subSteps::add);
        Supplier<StepOutcome> verifier =
            () ->
                StepOutcome.combine(subSteps.stream().map(step -> step.verifier().get()).toList());
        var total =
            Phase.write(addParent.apply(id), action, () -> addMetrics.apply(verifier.get()));
        // The timeout applies to single statements, not to their total.
        yield () ->
            measure(total, () -> {}, () -> subSteps.stream().anyMatch(TimedStep::timedOut), parent);
      }
      case Phase.Sequential(var phases) -> {
        List<Runnable> tasks = instrumentAll.apply(phases);
        yield () -> tasks.forEach(Runnable::run);
      }
      case Phase.Concurrent(var phases) -> {
        List<Runnable> tasks = instrumentAll.apply(phases);
        yield () -> runStreams(tasks);
      }
      case Phase.Callback(Runnable action) -> action;
    };
  }

  /** Keeps the asynchronous requests of finished steps from being charged to the next one. */
  private void awaitEarlierRequests() {
    if (!finishedSteps.isEmpty() && concurrentPhaseCount.get() == 0) {
      requestMeter.awaitEarlierRequests();
    }
  }

  private void beginLeafStep() {
    watchdog.beginStep();
    requestMeter.beginStep();
  }

  /** Returns whether the step timed out. */
  private boolean endLeafStep() {
    requestMeter.endStep();
    return watchdog.endStep();
  }

  /** Rejects the times of all streams if the client overhead of any reduced their contention. */
  private void runStreams(List<Runnable> streams) {
    int firstIndex = finishedSteps.size();
    DoubleAccumulator maxPercent = new DoubleAccumulator(Math::max, 0);
    List<Runnable> tasks = new ArrayList<>();
    for (Runnable stream : streams) {
      tasks.add(() -> {
        long start = nanoClock.getAsLong();
        try {
          stream.run();
        } finally {
          long elapsed = Math.max(1, nanoClock.getAsLong() - start);
          maxPercent.accumulate(100.0 * ClientOverhead.getNanos() / elapsed);
        }
      });
    }
    awaitEarlierRequests();
    concurrentPhaseCount.incrementAndGet();
    try {
      ClientOverhead.runConcurrently(tasks);
    } finally {
      concurrentPhaseCount.decrementAndGet();
      if (maxPercent.get() > MAX_STREAM_OVERHEAD_PERCENT) {
        String error =
            String.format(
                Locale.ROOT,
                "Client overhead was %.1f %% of a concurrent stream's time, and the limit is %.0f %%, so the streams contended too little to be timed. Use a larger sf.",
                maxPercent.get(),
                MAX_STREAM_OVERHEAD_PERCENT);
        rejectTimesFrom(firstIndex, error);
      }
    }
  }

  /** Rejects the time of every step that finished after the first timeout. */
  void rejectTimesAfterTimeout(String error) {
    int index = Iterables.indexOf(getFinishedSteps(), TimedStep::timedOut);
    rejectTimesFrom(index + 1, error);
  }

  private void rejectTimesFrom(int firstIndex, String error) {
    finishedSteps
        .subList(firstIndex, finishedSteps.size())
        .replaceAll(step -> step.withTimingError(error));
  }

  /** {@code begin} and {@code end} run outside the timer. {@code end} returns true on a timeout. */
  private void measure(Step step, Runnable begin, BooleanSupplier end, Consumer<TimedStep> parent) {
    QueryResult rows = QueryResult.EMPTY;
    Throwable failure = null;
    int firstSample = sampler.beginStep();
    Instant startTime = wallClock.instant();
    long initialOverhead = ClientOverhead.getNanos();
    begin.run();
    long start = nanoClock.getAsLong();
    try {
      rows = step.action().get();
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    } finally {
      long elapsed = nanoClock.getAsLong() - start;
      boolean timedOut = end.getAsBoolean();
      long overhead = ClientOverhead.getNanos() - initialOverhead;
      QueryResult result = rows;
      TimedStep timedStep =
          new TimedStep(
              step.id().withClientOverhead(overhead),
              startTime,
              wallClock.instant(),
              elapsed - overhead,
              failure,
              timedOut,
              concurrentPhaseCount.get() > 0,
              sampler.endStep(firstSample),
              Suppliers.memoize(() -> step.verifier().apply(result)),
              /* timingError= */ null);
      parent.accept(timedStep);
      finishedSteps.add(timedStep);
    }
  }
}
