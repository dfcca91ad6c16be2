package dev.lakemark.parquet;

import dev.lakemark.spi.table.GrowableByteBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Parquet's PLAIN and run-length/bit-packed encodings of arrays. */
final class Encodings {
  private static final int GROUP_SIZE = 8;

  private Encodings() {}

  static void writePlainInts(long[] values, int count, GrowableByteBuffer out) {
    byte[] bytes = out.ensureCapacity(count * Integer.BYTES);
    int start = out.size();
    for (int i = 0; i < count; i++) {
      GrowableByteBuffer.INT.set(bytes, start + i * Integer.BYTES, (int) values[i]);
    }
    out.setSize(start + count * Integer.BYTES);
  }

  static void writePlainLongs(long[] values, int count, GrowableByteBuffer out) {
    ByteBuffer.wrap(out.ensureCapacity(count * Long.BYTES), out.size(), count * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(values, 0, count);
    out.setSize(out.size() + count * Long.BYTES);
  }

  /** Writes one bit per value, least significant bit first. */
  static void writePlainBooleans(long[] values, int count, GrowableByteBuffer out) {
    for (int first = 0; first < count; first += Byte.SIZE) {
      int bits = 0;
      for (int i = first; i < Math.min(count, first + Byte.SIZE); i++) {
        bits |= (int) values[i] << (i - first);
      }
      out.write(bits);
    }
  }

  /** Writes one run of {@code value}, which must fit in a byte. */
  static void writeRleRun(int value, int count, GrowableByteBuffer out) {
    out.writeVarint(count << 1);
    out.write(value);
  }

  /** Writes the first {@code count} bits of {@code bitmap} as one bit-packed run of width 1. */
  static void writeBitmapRun(long[] bitmap, int count, GrowableByteBuffer out) {
    int groupCount = Math.ceilDiv(count, GROUP_SIZE);
    out.writeVarint((groupCount << 1) | 1);
    int end = out.size() + groupCount;
    writePlainLongs(bitmap, Math.ceilDiv(count, Long.SIZE), out);
    out.setSize(end);
  }

  /** Writes one bit-packed run, padded with zeros to a multiple of eight values. */
  static void writeBitPackedRun(long[] values, int count, int bitWidth, GrowableByteBuffer out) {
    int groupCount = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    out.writeVarint((groupCount << 1) | 1);
    byte[] bytes = out.ensureCapacity(groupCount * bitWidth);
    int offset = out.size();
    int end = offset + groupCount * bitWidth;
    Arrays.fill(bytes, Math.max(offset, end - bitWidth), end, (byte) 0);
    long pending = 0;
    int bits = 0;
    for (int i = 0; i < count; i++) {
      pending |= values[i] << bits;
      bits += bitWidth;
      if (bits >= Integer.SIZE) {
        GrowableByteBuffer.INT.set(bytes, offset, (int) pending);
        offset += Integer.BYTES;
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    GrowableByteBuffer.LONG.set(bytes, offset, pending);
    out.setSize(end);
  }
}
