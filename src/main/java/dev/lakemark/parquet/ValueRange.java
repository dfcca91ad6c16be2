package dev.lakemark.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The minimum and the maximum of a page or a column chunk. */
record ValueRange(Bound min, Bound max) {
  /** A value in PLAIN encoding. Numbers are ordered by {@code sortKey}, and text by its bytes. */
  static final class Bound {
    private final long sortKey;
    private final byte[] bytes;

    private Bound(long sortKey, byte[] bytes) {
      this.sortKey = sortKey;
      this.bytes = bytes;
    }

    static Bound ofText(byte[] utf8) {
      return new Bound(0, utf8);
    }

    static Bound ofInteger(long value, int byteCount) {
      return new Bound(value, toLittleEndian(value, byteCount));
    }

    /** {@code value} must not be NaN. */
    static Bound ofDouble(double value) {
      long bits = Double.doubleToRawLongBits(value);
      return new Bound(bits < 0 ? bits ^ Long.MAX_VALUE : bits, toLittleEndian(bits, Long.BYTES));
    }

    private static byte[] toLittleEndian(long value, int byteCount) {
      byte[] bytes = new byte[byteCount];
      for (int i = 0; i < byteCount; i++) {
        bytes[i] = (byte) (value >>> (i * Byte.SIZE));
      }
      return bytes;
    }

    long getSortKey() {
      return sortKey;
    }

    ByteBuffer toBuffer() {
      return ByteBuffer.wrap(bytes);
    }

    boolean isLessThan(Bound other) {
      return sortKey == other.sortKey
          ? Arrays.compareUnsigned(bytes, other.bytes) < 0
          : sortKey < other.sortKey;
    }
  }

  /** A zero bound covers both signs, as the format requires. */
  static ValueRange ofDoubles(double min, double max) {
    return new ValueRange(Bound.ofDouble(min == 0 ? -0.0 : min), Bound.ofDouble(max + 0.0));
  }

  ValueRange span(ValueRange other) {
    return new ValueRange(
        other.min.isLessThan(min) ? other.min : min, max.isLessThan(other.max) ? other.max : max);
  }

  /** Whether neither bound is less than the same bound of {@code other}. */
  boolean isAtLeast(ValueRange other) {
    return !min.isLessThan(other.min) && !max.isLessThan(other.max);
  }

  int getByteCount() {
    return min.bytes.length + max.bytes.length;
  }
}
