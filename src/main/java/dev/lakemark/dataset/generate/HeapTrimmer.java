package dev.lakemark.dataset.generate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Limits the heap pages that generation touches. The live set is small, but the JVM lets garbage
 * fill most of a heap that it has expanded.
 */
final class HeapTrimmer implements AutoCloseable {
  private static final long INTERVAL_MS = 20;
  private static final long MAX_GARBAGE_BYTES = 256 << 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private long maxUsedBytes;

  /** {@code liveBytes} estimates the memory that generation needs in addition to the present. */
  HeapTrimmer(long liveBytes) {
    maxUsedBytes = getUsedBytes() + liveBytes + MAX_GARBAGE_BYTES;
    var _ = timer.scheduleWithFixedDelay(this::trimIfGrown, INTERVAL_MS, INTERVAL_MS, MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void trimIfGrown() {
    if (getUsedBytes() > maxUsedBytes) {
      System.gc();
      maxUsedBytes = Math.max(maxUsedBytes, getUsedBytes() + MAX_GARBAGE_BYTES / 2);
    }
  }

  private static long getUsedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
