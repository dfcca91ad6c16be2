package dev.lakemark.parquet;

import dev.lakemark.spi.table.GrowableByteBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TEndpointTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Serializes Parquet's metadata. Thrift's stream transport would initialize Log4j, in 0.3 s. */
final class ThriftCodec {
  private static final ByteArrayInputStream NO_INPUT = new ByteArrayInputStream(new byte[0]);

  private ThriftCodec() {}

  /** Appends {@code struct} to {@code out}, and returns its length in bytes. */
  static int write(TBase<?, ?> struct, GrowableByteBuffer out) throws IOException {
    int start = out.size();
    try {
      struct.write(new TCompactProtocol(new StreamTransport(NO_INPUT, out)));
    } catch (TException e) {
      throw new IOException("Cannot serialize " + struct.getClass().getSimpleName(), e);
    }
    return out.size() - start;
  }

  /** Sets the fields of {@code struct} from {@code in}, and consumes only its bytes. */
  static void read(ByteArrayInputStream in, TBase<?, ?> struct) throws IOException {
    try {
      // No string or container has more elements than the input has bytes.
      struct.read(
          new TCompactProtocol(
              new StreamTransport(in, new GrowableByteBuffer()), in.available(), in.available()));
    } catch (TException e) {
      throw new IOException(
          "invalid %s: %s".formatted(struct.getClass().getSimpleName(), e.getMessage()), e);
    }
  }

  private static final class StreamTransport extends TEndpointTransport {
    private final ByteArrayInputStream in;
    private final GrowableByteBuffer out;

    StreamTransport(ByteArrayInputStream in, GrowableByteBuffer out) throws TTransportException {
      super(TConfiguration.DEFAULT);
      this.in = in;
      this.out = out;
    }

    /** The caller treats the -1 at the end of the input as an error. */
    @Override
    public int read(byte[] target, int offset, int maxLength) {
      return in.read(target, offset, maxLength);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
      out.write(source, offset, length);
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}
