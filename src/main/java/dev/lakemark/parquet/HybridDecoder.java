package dev.lakemark.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes Parquet's hybrid of run-length encoding and bit-packing without allocating memory. */
final class HybridDecoder {
  private HybridDecoder() {}

  /**
   * Reads {@code count} values into {@code target}.
   *
   * @param data little-endian, with 8 readable bytes after the last run
   */
  static void decode(ByteBuffer data, int bitWidth, int[] target, int count) {
    long mask = (1L << bitWidth) - 1;
    for (int index = 0; index < count; ) {
      int header = readVarint(data);
      int runLength = header >>> 1;
      int offset = data.position();
      if (runLength == 0) {
        throw new IllegalArgumentException("Empty run at byte " + offset);
      }
      boolean isPacked = (header & 1) == 1;
      // The length of a bit-packed run is in groups of 8 values, and its last group is padded.
      int end = (int) Math.min(count, index + (isPacked ? 8L : 1L) * runLength);
      if (isPacked) {
        unpack(data, bitWidth, mask, target, index, end);
      } else {
        Arrays.fill(target, index, end, (int) (data.getLong(offset) & mask));
      }
      if (end < count) {
        data.position(offset + (isPacked ? runLength * bitWidth : Math.ceilDiv(bitWidth, 8)));
      }
      index = end;
    }
  }

  private static void unpack(
      ByteBuffer data, int bitWidth, long mask, int[] target, int start, int end) {
    long bitOffset = 8L * data.position();
    for (int index = start; index < end; index++, bitOffset += bitWidth) {
      target[index] = (int) ((data.getLong((int) (bitOffset >>> 3)) >>> (bitOffset & 7)) & mask);
    }
  }

  private static int readVarint(ByteBuffer data) {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = data.get();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
