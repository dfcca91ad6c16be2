package dev.lakemark.storage.simulator;

import dev.lakemark.spi.storage.StoreRequest;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps completed requests in a file until they are drained, so only those in flight use heap. */
final class RequestRecorder implements AutoCloseable {
  /** A client may keep a response open without reading it. It is then recorded as it stands. */
  private static final Duration STALL_TIMEOUT = Duration.ofSeconds(1);

  private static final int BUFFER_SIZE = 1 << 16;

  private final Path file;
  private final Set<SimulatedExchange> inFlight = new HashSet<>();
  private final FileOutputStream fileStream;
  private final DataOutputStream out;
  private int recordCount;
  private @Nullable IOException writeFailure;

  RequestRecorder(Path file) throws IOException {
    this.file = file;
    fileStream = new FileOutputStream(file.toFile(), true);
    out = new DataOutputStream(new BufferedOutputStream(fileStream, BUFFER_SIZE));
  }

  synchronized void addInFlight(SimulatedExchange exchange) {
    inFlight.add(exchange);
  }

  /** Records {@code exchange}, unless it has been recorded. */
  synchronized void record(SimulatedExchange exchange) {
    if (inFlight.remove(exchange)) {
      try {
        Codec.writeRequest(out, exchange.toStoreRequest());
        recordCount++;
      } catch (IOException e) {
        writeFailure = e;
      }
      notifyAll();
    }
  }

  /** Waits for the requests in flight, and moves all records to {@code destination}. */
  synchronized void drainTo(DataOutputStream destination) throws IOException, InterruptedException {
    for (SimulatedExchange exchange : List.copyOf(inFlight)) {
      while (inFlight.contains(exchange)) {
        long idleNanos = System.nanoTime() - exchange.getLastActivityNanos();
        long remainingMillis = STALL_TIMEOUT.minusNanos(idleNanos).toMillis();
        if (remainingMillis > 0) {
          wait(remainingMillis);
        } else {
          record(exchange);
        }
      }
    }
    if (writeFailure != null) {
      throw new IOException("Cannot write " + file, writeFailure);
    }
    out.flush();
    destination.writeInt(recordCount);
    Files.copy(file, destination);
    fileStream.getChannel().truncate(0);
    recordCount = 0;
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }

  /** The binary form in which the server sends requests to its owner. */
  static final class Codec {

    private Codec() {}

    static void writeRequest(DataOutput out, StoreRequest request) throws IOException {
      out.writeUTF(request.type().name());
      out.writeUTF(request.key());
      out.writeUTF(request.fileKind().name());
      out.writeLong(request.startMicros());
      out.writeLong(request.firstByteMicros());
      out.writeLong(request.endMicros());
      out.writeLong(request.byteCount());
      out.writeInt(request.status());
      out.writeBoolean(request.sentByCatalog());
    }

    /** Reads a count and that many requests. Requests for the same key share one string. */
    static List<StoreRequest> readRequests(DataInput in) throws IOException {
      List<StoreRequest> requests = new ArrayList<>();
      Map<String, String> keys = new HashMap<>();
      for (int remainingCount = in.readInt(); remainingCount > 0; remainingCount--) {
        requests.add(
            new StoreRequest(
                StoreRequest.Type.valueOf(in.readUTF()),
                keys.computeIfAbsent(in.readUTF(), key -> key),
                StoreRequest.FileKind.valueOf(in.readUTF()),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readBoolean()));
      }
      return requests;
    }
  }
}
