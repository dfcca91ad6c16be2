package dev.lakemark.storage.simulator;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Deadlines on {@link System#nanoTime}, and their conversion to times that processes can share. */
final class Clocks {
  private Clocks() {}

  /** Returns at {@code deadlineNanos}, or when the thread is interrupted. */
  static void sleepUntil(long deadlineNanos) {
    long remainingNanos = deadlineNanos - System.nanoTime();
    while (remainingNanos > 0 && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(remainingNanos);
      remainingNanos = deadlineNanos - System.nanoTime();
    }
  }

  /** Converts a recent value of {@link System#nanoTime} to microseconds since the epoch. */
  static long toEpochMicros(long nanoTime) {
    // In this order, a pause between the two reads cannot move the result before the event.
    long elapsedNanos = System.nanoTime() - nanoTime;
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000 + Math.ceilDiv(now.getNano() - elapsedNanos, 1000);
  }
}
