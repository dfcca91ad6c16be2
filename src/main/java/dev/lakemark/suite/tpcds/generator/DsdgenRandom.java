package dev.lakemark.suite.tpcds.generator;

import static dev.lakemark.suite.LehmerRandom.computeSkipFactor;
import static dev.lakemark.suite.LehmerRandom.multiplyMod;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.suite.LehmerRandom;
import io.trino.tpcds.generator.GeneratorColumn;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * dsdgen's random numbers for the rows of a batch. Each column has its own stream, in which each
 * unit (an order) has a fixed range that its rows (the lines) consume in order. Any number can
 * therefore be computed directly, without its predecessors.
 */
public final class DsdgenRandom {
  public static final long FIRST_SEED = 19_620_718;
  private static final int MAX_ROWS_PER_UNIT = 16;
  private static final long SEED_SPACING = LehmerRandom.MODULUS / 799;

  /** The number of independent multiplication chains, which the processor pipelines. */
  private static final int CHAIN_COUNT = 8;

  private static final int MAX_DRAWS_PER_ROW = 8;

  /** The factors that advance a stream by as many numbers as their index. */
  private static final long[] SKIP_FACTORS =
      LongStream.range(0, MAX_ROWS_PER_UNIT * MAX_DRAWS_PER_ROW)
          .map(LehmerRandom::computeSkipFactor)
          .toArray();

  /** Shared by all batches with one row per unit, which may start a revision cycle early. */
  private static final long[] UNIT_INDEXES =
      LongStream.range(0, TableGenerator.MAX_UNITS_PER_BATCH + RevisionKeys.CYCLE_LENGTH).toArray();

  private static final long[] ZEROS = new long[UNIT_INDEXES.length];

  /** A batch's consecutive units, and the start of their ranges by draws per unit. */
  private record Units(long first, int count, ColumnBatch batch, Map<Integer, long[]> starts) {}

  /**
   * A batch's rows, and the start of their ranges by draws per unit and draws per row.
   *
   * @param areUnits whether there is exactly one row for each unit
   */
  @SuppressWarnings("ArrayRecordComponent") // Scratch vectors, which are never compared.
  private record Rows(
      int count,
      long[] unitOfRow,
      long[] indexInUnit,
      boolean areUnits,
      Map<Integer, long[]> starts) {}

  private final Units units;
  private final Rows rows;
  private final int drawOffset;
  private final int drawsPerRow;

  private DsdgenRandom(Units units, Rows rows, int drawOffset, int drawsPerRow) {
    this.units = units;
    this.rows = rows;
    this.drawOffset = drawOffset;
    this.drawsPerRow = drawsPerRow;
  }

  private DsdgenRandom withRows(int count, long[] unitOfRow, long[] indexInUnit) {
    return new DsdgenRandom(
        units,
        new Rows(count, unitOfRow, indexInUnit, /* areUnits= */ false, new HashMap<>()),
        0,
        1);
  }

  /** Creates one row for each unit. */
  public static DsdgenRandom ofUnits(long first, int count, ColumnBatch batch) {
    Units units = new Units(first, count, batch, new HashMap<>());
    return new DsdgenRandom(
        units, new Rows(count, UNIT_INDEXES, ZEROS, /* areUnits= */ true, Map.of()), 0, 1);
  }

  /** Replaces each unit's one row with {@code counts[i]} rows. */
  public DsdgenRandom expand(long[] counts) {
    long[] unit = units.batch().allocateScratch(rows.count() * MAX_ROWS_PER_UNIT);
    long[] index = units.batch().allocateScratch(rows.count() * MAX_ROWS_PER_UNIT);
    return withRows(expandUnits(counts, rows.count(), unit, index), unit, index);
  }

  private static int expandUnits(long[] counts, int unitCount, long[] unit, long[] index) {
    int total = 0;
    for (int i = 0; i < unitCount; i++) {
      // Writing too many and overwriting them is faster than a loop of unpredictable length.
      for (int j = 0; j < MAX_ROWS_PER_UNIT; j++) {
        unit[total + j] = i;
        index[total + j] = j;
      }
      total += (int) counts[i];
    }
    return total;
  }

  /** Returns the rows whose value is below {@code limit}. They keep their indexes in the unit. */
  public DsdgenRandom filterBelow(long[] values, int limit) {
    long[] unit = allocateVector();
    long[] index = allocateVector();
    return withRows(copyRowsBelow(values, limit, unit, index), unit, index);
  }

  private int copyRowsBelow(long[] values, int limit, long[] unit, long[] index) {
    int selectedCount = 0;
    for (int i = 0; i < rows.count(); i++) {
      unit[selectedCount] = rows.unitOfRow()[i];
      index[selectedCount] = rows.indexInUnit()[i];
      selectedCount += (int) ((values[i] - limit) >>> 63);
    }
    return selectedCount;
  }

  /** Returns the same rows, indexed consecutively, for streams that only these rows consume. */
  public DsdgenRandom reindex() {
    long[] unitOfRow = rows.unitOfRow();
    long[] index = allocateVector();
    for (int i = 0; i < rows.count(); i++) {
      index[i] = i > 0 && unitOfRow[i] == unitOfRow[i - 1] ? index[i - 1] + 1 : 0;
    }
    return withRows(rows.count(), unitOfRow, index);
  }

  /** Makes all rows of a unit draw the unit's first number. */
  public DsdgenRandom withUnitDraws() {
    return withDrawsPerRow(0);
  }

  /** For streams from which each row consumes {@code drawCount} numbers. */
  public DsdgenRandom withDrawsPerRow(int drawCount) {
    return new DsdgenRandom(units, rows, drawOffset, drawCount);
  }

  /** Makes each row draw its n-th number, counted from 1. */
  public DsdgenRandom atDraw(int n) {
    return new DsdgenRandom(units, rows, n - 1, drawsPerRow);
  }

  public int getRowCount() {
    return rows.count();
  }

  public int getIndexInUnit(int row) {
    return (int) rows.indexInUnit()[row];
  }

  /** Returns a scratch vector with one element per row. */
  public long[] allocateVector() {
    return units.batch().allocateScratch(rows.count());
  }

  /** Returns each row's unit number in the whole table, counted from 1. */
  public long[] getUnitNumbers() {
    long[] values = allocateVector();
    for (int i = 0; i < rows.count(); i++) {
      values[i] = units.first() + rows.unitOfRow()[i] + 1;
    }
    return values;
  }

  /** Draws each row's unscaled random number. */
  public long[] drawRaw(GeneratorColumn stream) {
    return drawBetween(stream, 0, LehmerRandom.MODULUS - 1);
  }

  /** Draws each row's number within inclusive bounds. */
  public long[] drawBetween(GeneratorColumn stream, int min, long max) {
    long seed = FIRST_SEED + stream.getGlobalColumnNumber() * SEED_SPACING;
    long factor = multiplyMod(seed, SKIP_FACTORS[drawOffset + 1]);
    int range = Math.toIntExact(max - min + 1);
    boolean drawsPerUnit = rows.areUnits() || drawsPerRow == 0;
    int count = drawsPerUnit ? units.count() : rows.count();
    long[] starts =
        drawsPerUnit
            ? getUnitStarts(stream.getSeedsPerRow())
            : getRowStarts(stream.getSeedsPerRow());
    long[] values = units.batch().allocateScratch(count);
    drawNumbers(starts, count, factor, min, range, values);
    return drawsPerUnit && !rows.areUnits() ? copyToRows(values, allocateVector()) : values;
  }

  /** Draws elements of a table from {@link WeightedDistribution#buildLookupTable}. */
  public long[] drawFrom(GeneratorColumn stream, int[] lookupTable) {
    return lookUpValues(drawBetween(stream, 0, lookupTable.length - 1L), lookupTable);
  }

  private long[] lookUpValues(long[] indexes, int[] lookupTable) {
    for (int i = 0; i < rows.count(); i++) {
      indexes[i] = lookupTable[(int) indexes[i]];
    }
    return indexes;
  }

  /** Divides by multiplying with a rounded-up reciprocal, which is exact for 31-bit dividends. */
  private static void drawNumbers(
      long[] starts, int count, long factor, long min, int range, long[] out) {
    int shift = 31 + Integer.SIZE - Integer.numberOfLeadingZeros(range - 1);
    long reciprocal = Math.ceilDiv(1L << shift, range);
    for (int i = 0; i < count; i++) {
      long number = multiplyMod(starts[i], factor);
      out[i] = min + number - ((number * reciprocal) >>> shift) * range;
    }
  }

  private long[] copyToRows(long[] unitValues, long[] out) {
    long[] unitOfRow = rows.unitOfRow();
    for (int i = 0; i < rows.count(); i++) {
      out[i] = unitValues[(int) unitOfRow[i]];
    }
    return out;
  }

  private long[] getRowStarts(int drawsPerUnit) {
    return rows.starts()
        .computeIfAbsent(
            drawsPerUnit * SKIP_FACTORS.length + drawsPerRow,
            _ -> computeRowStarts(getUnitStarts(drawsPerUnit), allocateVector()));
  }

  private long[] computeRowStarts(long[] unitStarts, long[] out) {
    long[] unitOfRow = rows.unitOfRow();
    long[] indexInUnit = rows.indexInUnit();
    for (int i = 0; i < rows.count(); i++) {
      out[i] =
          multiplyMod(
              unitStarts[(int) unitOfRow[i]], SKIP_FACTORS[(int) indexInUnit[i] * drawsPerRow]);
    }
    return out;
  }

  private long[] getUnitStarts(int drawsPerUnit) {
    return units.starts().computeIfAbsent(drawsPerUnit, this::computeUnitStarts);
  }

  private long[] computeUnitStarts(int drawsPerUnit) {
    long[] starts = units.batch().allocateScratch(units.count() + CHAIN_COUNT);
    starts[0] = computeSkipFactor(units.first() * drawsPerUnit);
    extendChains(starts, 1, CHAIN_COUNT, computeSkipFactor(drawsPerUnit));
    extendChains(
        starts, CHAIN_COUNT, units.count(), computeSkipFactor((long) CHAIN_COUNT * drawsPerUnit));
    return starts;
  }

  /**
   * Sets each element up to {@code end} to {@code step} times the one {@code distance} before it.
   */
  private static void extendChains(long[] values, int distance, int end, long step) {
    for (int i = distance; i < end; i++) {
      values[i] = multiplyMod(values[i - distance], step);
    }
  }
}
