package dev.lakemark.spi.engine;

import dev.lakemark.spi.storage.SimulatedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * The time that each thread has spent on a remote engine's statements beyond what the server itself
 * measured: requests, polling and throttling. Reported times leave it out.
 */
public final class ClientOverhead {
  private static final ThreadLocal<Long> NANOS = ThreadLocal.withInitial(() -> 0L);

  /** The simulated store on which this thread's step is active. */
  private static final ThreadLocal<@Nullable SimulatedStore> ACTIVE_STORE = new ThreadLocal<>();

  private ClientOverhead() {}

  /** Marks this thread's step as active on {@code store}, except during {@link #runUntimed}. */
  public static void beginStoreStep(SimulatedStore store) {
    ACTIVE_STORE.set(store);
    store.beginStep();
  }

  /** Reverts {@link #beginStoreStep}. Does nothing if this thread has no active step. */
  public static void endStoreStep() {
    SimulatedStore store = ACTIVE_STORE.get();
    if (store != null) {
      store.endStep();
      ACTIVE_STORE.remove();
    }
  }

  public static void addNanos(long nanos) {
    NANOS.set(NANOS.get() + nanos);
  }

  /**
   * Runs Lakemark's own {@code task} during an iteration, and excludes it from reported times. A
   * simulated store neither delays nor counts its requests, unless another thread's step is active.
   */
  public static void runUntimed(Runnable task) {
    long initialNanos = getNanos();
    long start = System.nanoTime();
    SimulatedStore store = ACTIVE_STORE.get();
    endStoreStep();
    try {
      task.run();
    } finally {
      if (store != null) {
        beginStoreStep(store);
      }
      NANOS.set(initialNanos + System.nanoTime() - start);
    }
  }

  /** Returns this thread's total so far. */
  public static long getNanos() {
    return NANOS.get();
  }

  /**
   * Runs each stream on its own thread, and waits for all. Adds the overhead that makes this
   * thread's net time equal the longest net time of a stream.
   */
  public static void runConcurrently(List<Runnable> streams) {
    LongAccumulator maxElapsed = new LongAccumulator(Math::max, 0);
    LongAccumulator maxServerTime = new LongAccumulator(Math::max, 0);
    long start = System.nanoTime();
    Executor executor = task -> new Thread(task, "lakemark-stream").start();
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    for (Runnable stream : streams) {
      Runnable timedStream =
          () -> {
            stream.run();
            long elapsed = System.nanoTime() - start;
            maxElapsed.accumulate(elapsed);
            maxServerTime.accumulate(elapsed - getNanos());
          };
      futures.add(CompletableFuture.runAsync(timedStream, executor));
    }
    CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new)).join();
    addNanos(maxElapsed.get() - maxServerTime.get());
  }
}
