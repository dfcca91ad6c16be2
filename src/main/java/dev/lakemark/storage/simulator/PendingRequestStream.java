package dev.lakemark.storage.simulator;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.gaul.shaded.org.eclipse.jetty.http.MetaData;
import org.gaul.shaded.org.eclipse.jetty.server.HttpStream;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Counts a request as pending until just before the last part of its response is sent, so that it
 * is no longer pending when its client has that part.
 */
final class PendingRequestStream extends HttpStream.Wrapper {
  private final StepCounter counter;
  private final AtomicBoolean isPending = new AtomicBoolean(true);

  PendingRequestStream(HttpStream stream, StepCounter counter) {
    super(stream);
    this.counter = counter;
    counter.addPendingRequests(1);
  }

  @Override
  public void send(
      MetaData.Request request,
      MetaData.@Nullable Response response,
      boolean last,
      @Nullable ByteBuffer content,
      Callback callback) {
    if (last) {
      markFinished();
    }
    super.send(request, response, last, content, callback);
  }

  @Override
  public void succeeded() {
    markFinished();
    super.succeeded();
  }

  @Override
  public void failed(Throwable failure) {
    markFinished();
    super.failed(failure);
  }

  private void markFinished() {
    if (isPending.getAndSet(false)) {
      counter.addPendingRequests(-1);
    }
  }
}
