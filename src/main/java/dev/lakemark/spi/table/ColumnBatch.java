package dev.lakemark.spi.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Column vectors for a few thousand rows of a table. The arrays are reused across batches and
 * tables: they may be longer than the batch, and initially hold stale values.
 */
public final class ColumnBatch {
  private final List<long[]> arrayPool = new ArrayList<>();
  private final List<VarcharVector> varcharVectorPool = new ArrayList<>();
  private final Map<String, long[]> longVectors = new HashMap<>();
  private final Map<String, VarcharVector> varcharVectors = new HashMap<>();
  private final Map<String, long[]> definitionLevels = new HashMap<>();
  private int arraysInUse;
  private int rowCount;

  public void clear() {
    longVectors.clear();
    varcharVectors.clear();
    definitionLevels.clear();
    arraysInUse = 0;
    rowCount = 0;
  }

  /** Sets the number of rows, before any column is filled. */
  public void start(int count) {
    rowCount = count;
  }

  public int getRowCount() {
    return rowCount;
  }

  /**
   * Returns the vector of {@code column}. An element is an integer, an unscaled decimal, a date in
   * days since the epoch, a timestamp in microseconds since the epoch, the raw bits of a double, 0
   * or 1 for a boolean, or an index into the list given to {@link Dictionary#ofStrings}.
   */
  public long[] getLongVector(String column) {
    return longVectors.computeIfAbsent(column, _ -> allocateScratch(rowCount));
  }

  /** Returns a text column without a dictionary, which takes one value per non-null row. */
  public VarcharVector getVarcharVector(String column) {
    return varcharVectors.computeIfAbsent(column, _ -> allocateVarcharVector());
  }

  public void setNull(String column, int row) {
    clearBit(getDefinitionLevels(column), row);
  }

  /** Sets {@code column} to NULL in the first {@code count} of {@code rows}. */
  public void setNulls(String column, long[] rows, int count) {
    clearBits(getDefinitionLevels(column), rows, count);
  }

  private void clearBits(long[] bitmap, long[] rows, int count) {
    for (int i = 0; i < count; i++) {
      clearBit(bitmap, (int) rows[i]);
    }
  }

  private void clearBit(long[] bitmap, int row) {
    bitmap[Objects.checkIndex(row, rowCount) >>> 6] &= ~(1L << row);
  }

  private long[] getDefinitionLevels(String column) {
    return definitionLevels.computeIfAbsent(column, _ -> createDefinitionLevels());
  }

  /** Returns a temporary array that is valid until the next batch. */
  public long[] allocateScratch(int length) {
    if (arraysInUse == arrayPool.size()) {
      arrayPool.add(new long[0]);
    }
    if (arrayPool.get(arraysInUse).length < length) {
      arrayPool.set(arraysInUse, new long[length + length / 8]);
    }
    return arrayPool.get(arraysInUse++);
  }

  /** Fails if the generator did not fill {@code column}, so that stale values are never written. */
  public long[] requireLongVector(String column) {
    return Objects.requireNonNull(longVectors.get(column), column);
  }

  /** Returns a bitmap of the non-null rows, or empty if no NULL was set in {@code column}. */
  public Optional<long[]> findDefinitionLevels(String column) {
    return Optional.ofNullable(definitionLevels.get(column));
  }

  private long[] createDefinitionLevels() {
    int fullWordCount = rowCount / Long.SIZE;
    long[] levels = allocateScratch(fullWordCount + 1);
    Arrays.fill(levels, 0, fullWordCount, -1);
    levels[fullWordCount] = (1L << (rowCount % Long.SIZE)) - 1;
    return levels;
  }

  private VarcharVector allocateVarcharVector() {
    if (varcharVectors.size() == varcharVectorPool.size()) {
      varcharVectorPool.add(new VarcharVector());
    }
    VarcharVector values = varcharVectorPool.get(varcharVectors.size());
    values.clear();
    return values;
  }
}
