package dev.lakemark.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.table.GrowableByteBuffer;
import java.util.Arrays;

/** Computes the {@link TableChecksum} code of UTF-8 text without decoding it. */
final class Utf8TextCode {
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = LOW_BITS << 7;
  private static final int[] ALPHABET_POSITIONS = new int[128];

  static {
    Arrays.setAll(ALPHABET_POSITIONS, character -> TableChecksum.ALPHABET.indexOf(character) + 1);
  }

  private Utf8TextCode() {}

  /** Reads 8 bytes at a time, up to 7 of them after the value. */
  static long compute(byte[] bytes, int offset, int length) {
    long allBits = 0;
    int firstE = 0;
    for (int index = 0; index < length; index += Long.BYTES) {
      long word = readWord(bytes, offset, index, length);
      allBits |= word;
      // The lowest set bit is exact: a borrow affects only the bytes above a match.
      long difference = word ^ ('e' * LOW_BITS);
      long matches = (difference - LOW_BITS) & ~difference & HIGH_BITS;
      if (firstE == 0 && matches != 0) {
        firstE = index + Long.numberOfTrailingZeros(matches) / Byte.SIZE + 1;
      }
    }
    if (length == 0 || (allBits & HIGH_BITS) != 0) {
      return computeMultibyte(bytes, offset, length, firstE);
    }
    return ChecksumAccumulator.combineTextParts(
        length,
        firstE,
        lookUpByte(bytes[offset]),
        lookUpByte(bytes[offset + length / 2]),
        lookUpByte(bytes[offset + length - 1]));
  }

  /** {@code firstE} is the 1-based byte position of the first e, or 0. */
  private static long computeMultibyte(byte[] bytes, int offset, int length, int firstE) {
    if (length == 0 || !hasCompleteSequences(bytes, offset, length)) {
      return ChecksumAccumulator.computeTextCode(new String(bytes, offset, length, UTF_8));
    }
    int codePointCount = countCodePoints(bytes, offset, length);
    return ChecksumAccumulator.combineTextParts(
        codePointCount,
        countCodePoints(bytes, offset, firstE),
        lookUpByte(bytes[offset]),
        lookUpByte(bytes[findCodePoint(bytes, offset, codePointCount / 2)]),
        lookUpByte(bytes[offset + length - 1]));
  }

  /** Whether the continuation bytes are exactly those that the leading bytes announce. */
  private static boolean hasCompleteSequences(byte[] bytes, int offset, int length) {
    long carry = 0;
    long mismatches = 0;
    for (int index = 0; index < length; index += Long.BYTES) {
      long word = readWord(bytes, offset, index, length);
      long twoOrMore = word & (word << 1) & HIGH_BITS;
      long threeOrMore = twoOrMore & (word << 2);
      long four = threeOrMore & (word << 3);
      long expected = carry | (twoOrMore << 8) | (threeOrMore << 16) | (four << 24);
      mismatches |= expected ^ findContinuations(word);
      carry = (twoOrMore >>> 56) | (threeOrMore >>> 48) | (four >>> 40);
    }
    return (mismatches | carry) == 0;
  }

  private static int countCodePoints(byte[] bytes, int offset, int length) {
    int count = length;
    for (int index = 0; index < length; index += Long.BYTES) {
      count -= Long.bitCount(findContinuations(readWord(bytes, offset, index, length)));
    }
    return count;
  }

  /** Returns the offset of the first byte of the code point at the 0-based {@code index}. */
  private static int findCodePoint(byte[] bytes, int offset, int index) {
    for (int remaining = index, wordOffset = offset; ; wordOffset += Long.BYTES) {
      long starts = findContinuations(readWord(bytes, wordOffset, 0, Long.BYTES)) ^ HIGH_BITS;
      if (remaining < Long.bitCount(starts)) {
        for (; remaining > 0; remaining--) {
          starts &= starts - 1;
        }
        return wordOffset + Long.numberOfTrailingZeros(starts) / Byte.SIZE;
      }
      remaining -= Long.bitCount(starts);
    }
  }

  /** Returns the high bit of each byte of the form 10xxxxxx. */
  private static long findContinuations(long word) {
    return word & ~(word << 1) & HIGH_BITS;
  }

  /** Returns 8 bytes at {@code index} of a value, with zeros beyond its {@code length}. */
  private static long readWord(byte[] bytes, int offset, int index, int length) {
    long word = (long) GrowableByteBuffer.LONG.get(bytes, offset + index);
    return word & (-1L >>> (Byte.SIZE * Math.max(0, index + Long.BYTES - length)));
  }

  /** The alphabet has only ASCII characters. */
  private static int lookUpByte(byte value) {
    return value < 0 ? 0 : ALPHABET_POSITIONS[value];
  }
}
