package dev.lakemark.storage.simulator;

import com.google.common.primitives.Longs;
import dev.lakemark.spi.storage.StoreRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.gaul.shaded.org.eclipse.jetty.http.MetaData;
import org.gaul.shaded.org.eclipse.jetty.server.HttpStream;
import org.gaul.shaded.org.eclipse.jetty.server.Request;
import org.gaul.shaded.org.eclipse.jetty.util.BufferUtil;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * One simulated request. It takes effect on arrival, and each part of its response is held until a
 * deadline that counts from the arrival, so the server's own time is a part of the delay.
 */
final class SimulatedExchange {
  private final RequestTarget target;
  private final boolean sentByCatalog;
  private final long bytesPerSecond;
  private final long startNanos;
  private final long startMicros;
  private final long uploadByteCount;
  private final long deadlineNanos;

  // Written by one thread at a time, and read by the thread that drains the requests.
  private volatile long firstByteNanos;
  private volatile long lastActivityNanos;
  private volatile long responseByteCount;
  private volatile int status;

  SimulatedExchange(
      Request request,
      RequestTarget target,
      boolean sentByCatalog,
      Duration delay,
      long bytesPerSecond) {
    this.target = target;
    this.sentByCatalog = sentByCatalog;
    this.bytesPerSecond = bytesPerSecond;
    startNanos = request.getHeadersNanoTime();
    startMicros = Clocks.toEpochMicros(startNanos);
    uploadByteCount = request.getMethod().equals("PUT") ? getContentLength(request) : 0;
    deadlineNanos = startNanos + delay.toNanos() + computeTransferNanos(uploadByteCount);
    firstByteNanos = deadlineNanos;
    lastActivityNanos = deadlineNanos;
  }

  /** Returns a stream that delays the response. It sleeps on the request's virtual thread. */
  HttpStream wrap(HttpStream stream, Runnable onCompletion) {
    return new HttpStream.Wrapper(stream) {
      @Override
      public void send(
          MetaData.Request request,
          MetaData.@Nullable Response response,
          boolean last,
          @Nullable ByteBuffer content,
          Callback callback) {
        // An interim response, such as 100 Continue, is not delayed.
        if (response == null || response.getStatus() >= 200) {
          waitForDeadline(response, BufferUtil.length(content));
        }
        super.send(request, response, last, content, callback);
      }

      @Override
      public void succeeded() {
        onCompletion.run();
        super.succeeded();
      }

      @Override
      public void failed(Throwable failure) {
        onCompletion.run();
        super.failed(failure);
      }
    };
  }

  /** Returns when the latest part of the response was due, which may be in the future. */
  long getLastActivityNanos() {
    return lastActivityNanos;
  }

  /** Returns the request as it stands. It ends when the last part was passed to the socket. */
  StoreRequest toStoreRequest() {
    long byteCount = target.type() == StoreRequest.Type.GET ? responseByteCount : uploadByteCount;
    return new StoreRequest(
        target.type(),
        target.key(),
        target.getFileKind(),
        startMicros,
        startMicros + (firstByteNanos - startNanos) / 1000,
        startMicros + (lastActivityNanos - startNanos) / 1000,
        status / 100 == 2 ? byteCount : 0,
        status,
        sentByCatalog);
  }

  /** Takes the response's headers with its first part, and null with the others. */
  private void waitForDeadline(MetaData.@Nullable Response response, int byteCount) {
    if (response != null) {
      status = response.getStatus();
      Clocks.sleepUntil(deadlineNanos);
      firstByteNanos = System.nanoTime();
    }
    long totalByteCount = responseByteCount + byteCount;
    long dueNanos = deadlineNanos + computeTransferNanos(totalByteCount);
    lastActivityNanos = dueNanos;
    Clocks.sleepUntil(dueNanos);
    responseByteCount = totalByteCount;
    lastActivityNanos = System.nanoTime();
  }

  private long computeTransferNanos(long byteCount) {
    return bytesPerSecond == 0 ? 0 : (long) (byteCount * 1e9 / bytesPerSecond);
  }

  /** The body of an aws-chunked request is longer than its content. */
  private static long getContentLength(Request request) {
    String text = request.getHeaders().get("x-amz-decoded-content-length");
    Long decodedLength = text == null ? null : Longs.tryParse(text);
    return Math.max(0, Objects.requireNonNullElse(decodedLength, request.getLength()));
  }
}
