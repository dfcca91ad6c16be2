package dev.lakemark.storage.simulator;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.gaul.shaded.org.eclipse.jetty.io.Content;
import org.gaul.shaded.org.eclipse.jetty.io.ManagedSelector;
import org.gaul.shaded.org.eclipse.jetty.io.SocketChannelEndPoint;
import org.gaul.shaded.org.eclipse.jetty.server.ConnectionFactory;
import org.gaul.shaded.org.eclipse.jetty.server.Response;
import org.gaul.shaded.org.eclipse.jetty.server.Server;
import org.gaul.shaded.org.eclipse.jetty.server.ServerConnector;
import org.gaul.shaded.org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * A connection that sends a part of a file with sendfile, without copying it. Jetty writes only
 * buffers, so it is given a placeholder of the same length, which {@link #flush} recognizes.
 */
final class FileTransferEndPoint extends SocketChannelEndPoint {
  static final int MAX_TRANSFER_BYTES = 4 << 20;

  private static final ByteBuffer PLACEHOLDER = ByteBuffer.allocate(MAX_TRANSFER_BYTES);

  private volatile @Nullable Transfer transfer;

  private record Transfer(ByteBuffer placeholder, FileChannel file, long offset) {}

  private FileTransferEndPoint(
      SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
    super(channel, selector, key, scheduler);
  }

  /** Returns a connector whose connections are of this class, and have no idle timeout. */
  static ServerConnector createConnector(Server server, ConnectionFactory factory) {
    ServerConnector connector =
        new ServerConnector(server, factory) {
          @Override
          protected SocketChannelEndPoint newEndPoint(
              SocketChannel channel, ManagedSelector selector, SelectionKey key) {
            return new FileTransferEndPoint(channel, selector, key, getScheduler());
          }
        };
    // A closed connection would cause a retry that the configuration did not ask for.
    connector.setIdleTimeout(0);
    return connector;
  }

  /** Blocks until the bytes have been passed to the socket. */
  void writeFile(Response response, boolean last, FileChannel file, long offset, int byteCount)
      throws IOException {
    ByteBuffer placeholder = PLACEHOLDER.slice(0, byteCount);
    transfer = new Transfer(placeholder, file, offset);
    Content.Sink.write(response, last, placeholder);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean flush(ByteBuffer... buffers) throws IOException {
    Transfer current = transfer;
    int lastIndex = buffers.length - 1;
    if (current == null || lastIndex < 0 || buffers[lastIndex] != current.placeholder) {
      return super.flush(buffers);
    }
    if (lastIndex > 0 && !super.flush(Arrays.copyOf(buffers, lastIndex))) {
      return false;
    }
    ByteBuffer placeholder = current.placeholder;
    long offset = current.offset + placeholder.position();
    long byteCount = current.file.transferTo(offset, placeholder.remaining(), getChannel());
    if (byteCount == 0 && placeholder.hasRemaining() && offset >= current.file.size()) {
      throw new EOFException("The object's file was truncated at offset " + offset);
    }
    placeholder.position(placeholder.position() + (int) byteCount);
    return !placeholder.hasRemaining();
  }
}
