package dev.lakemark.storage.simulator;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Memory that the server and its owner share. The owner writes the number of active steps, and the
 * server the number of the engine's pending requests.
 */
final class StepCounter {
  private static final int PENDING_COUNT_OFFSET = Integer.BYTES;
  private static final int SIZE = 2 * Integer.BYTES;

  private ByteBuffer memory = ByteBuffer.allocate(SIZE);

  /** Creates {@code file}, and returns a counter that reads what its owner writes to it. */
  static StepCounter createFile(Path file) throws IOException {
    StepCounter counter = new StepCounter();
    counter.moveTo(Files.write(file, new byte[SIZE]));
    return counter;
  }

  /** Maps {@code file}, and keeps the count there from now on. */
  synchronized void moveTo(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE).putInt(0, memory.getInt(0));
    }
  }

  synchronized void add(int delta) {
    memory.putInt(0, memory.getInt(0) + delta);
    VarHandle.fullFence();
  }

  synchronized boolean isStepActive() {
    VarHandle.acquireFence();
    return memory.getInt(0) > 0;
  }

  synchronized void addPendingRequests(int delta) {
    memory.putInt(PENDING_COUNT_OFFSET, memory.getInt(PENDING_COUNT_OFFSET) + delta);
    VarHandle.fullFence();
  }

  synchronized boolean hasPendingRequests() {
    VarHandle.acquireFence();
    return memory.getInt(PENDING_COUNT_OFFSET) > 0;
  }
}
