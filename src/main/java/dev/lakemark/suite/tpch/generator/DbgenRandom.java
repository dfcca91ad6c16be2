package dev.lakemark.suite.tpch.generator;

import static dev.lakemark.suite.LehmerRandom.MODULUS;
import static dev.lakemark.suite.LehmerRandom.computeSkipFactor;
import static dev.lakemark.suite.LehmerRandom.multiplyMod;
import static dev.lakemark.suite.LehmerRandom.nextState;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.suite.LehmerRandom;
import io.trino.tpch.Distribution;
import java.util.stream.LongStream;

/**
 * dbgen's random numbers for the rows of a batch. Each column has its own stream, whose n-th number
 * is its seed times 16807^n modulo 2^31 - 1, and each row has a fixed range of that stream. One
 * power per row therefore serves every column, and no row depends on the previous one.
 */
final class DbgenRandom {
  /** Below this range, floating-point error cannot change the integer part. */
  private static final long MAX_EXACT_RANGE = 1 << 20;

  private final long[] powers;
  private final int rowCount;
  private final ColumnBatch batch;

  private DbgenRandom(long[] powers, int rowCount, ColumnBatch batch) {
    this.powers = powers;
    this.rowCount = rowCount;
    this.batch = batch;
  }

  /** For consecutive rows that each consume {@code drawsPerRow} numbers. */
  static DbgenRandom ofRows(long first, int rowCount, int drawsPerRow, ColumnBatch batch) {
    long[] powers = batch.allocateScratch(rowCount);
    long step = computeSkipFactor(drawsPerRow);
    long power = computeSkipFactor(first * drawsPerRow);
    for (int i = 0; i < rowCount; i++) {
      powers[i] = power;
      power = multiplyMod(power, step);
    }
    return new DbgenRandom(powers, rowCount, batch);
  }

  /** Expands row i to its first {@code counts[i]} numbers, {@code totalCount} in all. */
  DbgenRandom expand(long[] counts, int maxCount, int totalCount) {
    long[] expanded = batch.allocateScratch(totalCount + maxCount);
    long[] steps = LongStream.range(0, maxCount).map(LehmerRandom::computeSkipFactor).toArray();
    int offset = 0;
    for (int i = 0; i < rowCount; i++) {
      // Writing too many and overwriting them is faster than a loop of unpredictable length.
      for (int j = 0; j < maxCount; j++) {
        expanded[offset + j] = multiplyMod(powers[i], steps[j]);
      }
      offset += (int) counts[i];
    }
    return new DbgenRandom(expanded, totalCount, batch);
  }

  /** For the same rows, in streams where each consumes twice as many numbers. */
  DbgenRandom doubleDrawsPerRow() {
    long[] squares = batch.allocateScratch(rowCount);
    for (int i = 0; i < rowCount; i++) {
      squares[i] = multiplyMod(powers[i], powers[i]);
    }
    return new DbgenRandom(squares, rowCount, batch);
  }

  ColumnBatch getBatch() {
    return batch;
  }

  /** Draws into a scratch vector. */
  long[] drawBetween(long seed, long min, long max) {
    return drawBetween(seed, min, max, batch.allocateScratch(rowCount));
  }

  long[] fillColumn(String column, long seed, long min, long max) {
    return drawBetween(seed, min, max, batch.getLongVector(column));
  }

  /** Fills a column with uniformly drawn indexes into {@code distribution}. */
  void fillColumn(String column, long seed, Distribution distribution) {
    fillColumn(column, seed, 0, distribution.size() - 1);
  }

  /** Fills {@code out} with each row's first number, within inclusive bounds, and returns it. */
  long[] drawBetween(long seed, long min, long max, long[] out) {
    long first = nextState(seed);
    long range = max - min + 1;
    for (int i = 0; i < rowCount; i++) {
      out[i] = min + scaleToRange(multiplyMod(first, powers[i]), range);
    }
    return out;
  }

  /** Returns the state from which {@link LehmerRandom#nextState} yields a row's numbers. */
  long getRowState(long seed, int row) {
    return multiplyMod(seed, powers[row]);
  }

  /** Maps a state to a number below {@code range}, with dbgen's floating-point rounding. */
  static long scaleToRange(long state, long range) {
    if (range > 0 && range < MAX_EXACT_RANGE) {
      return scaleToSmallRange(state, range);
    }
    return (long) ((double) state / MODULUS * (double) range);
  }

  /** Like {@link #scaleToRange}, for a positive range below {@link #MAX_EXACT_RANGE}. */
  static long scaleToSmallRange(long state, long range) {
    long product = state * range;
    return (product + (product >>> 31) + 1) >>> 31; // The quotient by 2^31 - 1.
  }
}
