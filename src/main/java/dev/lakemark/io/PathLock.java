package dev.lakemark.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A lock across threads and processes. The OS releases it when its process exits. */
public final class PathLock implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  // Closing any channel to a file releases the process's lock, so never open a second channel.
  private static final Set<Path> HELD_LOCKS = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private PathLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Acquires the lock, or returns empty if it is held. */
  public static Optional<PathLock> tryAcquire(Path lockFile) {
    return tryAcquire(lockFile, /* shared= */ false);
  }

  /** Like {@link #tryAcquire(Path)}, but other processes may hold the lock in this mode too. */
  public static Optional<PathLock> tryAcquireShared(Path lockFile) {
    return tryAcquire(lockFile, /* shared= */ true);
  }

  private static Optional<PathLock> tryAcquire(Path lockFile, boolean shared) {
    Path file = lockFile.toAbsolutePath().normalize();
    Directories.createParent(file);
    if (!HELD_LOCKS.add(file)) {
      return Optional.empty();
    }
    try {
      FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
      if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
        return Optional.of(new PathLock(file, channel));
      }
      channel.close();
      HELD_LOCKS.remove(file);
      return Optional.empty();
    } catch (IOException e) {
      HELD_LOCKS.remove(file);
      throw new UncheckedIOException("Cannot lock " + file, e);
    }
  }

  /** Returns whether the lock is currently not held. */
  public static boolean isFree(Path lockFile) {
    Optional<PathLock> lock = tryAcquire(lockFile);
    lock.ifPresent(PathLock::close);
    return lock.isPresent();
  }

  /** Acquires the lock, calling {@code beforeWaiting} once if it is held. */
  public static PathLock acquire(Path lockFile, Runnable beforeWaiting) {
    Optional<PathLock> lock = tryAcquire(lockFile);
    if (lock.isEmpty()) {
      beforeWaiting.run();
    }
    while (lock.isEmpty()) {
      Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
      lock = tryAcquire(lockFile);
    }
    return lock.get();
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot unlock " + file, e);
    } finally {
      HELD_LOCKS.remove(file);
    }
  }
}
