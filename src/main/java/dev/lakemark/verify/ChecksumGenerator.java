package dev.lakemark.verify;

import dev.lakemark.parquet.ColumnChunkReader.ValueMapper;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.spi.table.GrowableByteBuffer;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.spi.table.TableSchema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/** Generates the rows of another generator, and computes their {@link TableChecksum} meanwhile. */
final class ChecksumGenerator implements TableGenerator {
  private final TableGenerator source;
  private final Map<String, Dictionary> dictionaries;
  private final Map<String, long[]> mappedEntriesByColumn = new HashMap<>();
  private final ChecksumAccumulator total;
  private long summedUnitCount;

  ChecksumGenerator(TableGenerator source) {
    this.source = source;
    dictionaries = source.getDictionaries();
    total = new ChecksumAccumulator(source.schema());
  }

  /** Returns empty unless every unit was generated once, and the table's types are supported. */
  synchronized Optional<QueryResult> findChecksum() {
    return summedUnitCount == unitCount() ? Optional.of(total.toResult()) : Optional.empty();
  }

  @Override
  public void fill(long firstUnit, int unitCount, ColumnBatch batch) {
    source.fill(firstUnit, unitCount, batch);
    try {
      addChecksum(scanBatch(batch), unitCount);
    } catch (UnsupportedOperationException | ArithmeticException _) {
      // The units stay uncounted, so the reference engine computes the checksum.
    }
  }

  private synchronized void addChecksum(ChecksumAccumulator checksum, int unitCount) {
    total.addChanges(checksum);
    summedUnitCount += unitCount;
  }

  private ChecksumAccumulator scanBatch(ColumnBatch batch) {
    int rowCount = batch.getRowCount();
    long[] values = batch.allocateScratch(rowCount);
    RowGroupScanner.RowSums sums =
        new RowGroupScanner.RowSums(schema(), rowCount, batch.allocateScratch(rowCount));
    for (Column column : schema().columns()) {
      BitSet nulls = new BitSet();
      batch
          .findDefinitionLevels(column.name())
          .ifPresent(levels -> {
            nulls.or(BitSet.valueOf(Arrays.copyOf(levels, Math.ceilDiv(rowCount, Long.SIZE))));
            nulls.flip(0, rowCount);
          });
      ValueMapper mapper = RowGroupScanner.createMapper(column.type());
      if (nulls.cardinality() < rowCount) {
        mapColumn(column, mapper, batch, nulls, values);
      }
      sums.addColumn(values, nulls);
    }
    return sums.finish(new BitSet());
  }

  /** Fills {@code values} as the file scan's reader does. The column must have a non-null row. */
  private void mapColumn(
      Column column, ValueMapper mapper, ColumnBatch batch, BitSet nulls, long[] values) {
    int rowCount = batch.getRowCount();
    Dictionary dictionary = dictionaries.get(column.name());
    if (dictionary == null && column.type().kind() == ColumnType.Kind.TEXT) {
      byte[] plain = batch.getVarcharVector(column.name()).getPlainBuffer().getArray();
      mapText(plain, mapper, nulls, rowCount, values);
      return;
    }
    System.arraycopy(batch.requireLongVector(column.name()), 0, values, 0, rowCount);
    // A null row holds a stale value, which may be outside the dictionary or the type's range.
    RowGroupScanner.fillRows(values, nulls, values[nulls.nextClearBit(0)]);
    if (dictionary != null) {
      dictionary.encode(values, rowCount);
      lookUpEntries(values, rowCount, getMappedEntries(column, dictionary, mapper));
    } else if (!mapper.numbers().equals(ValueMapper.IDENTITY)) {
      mapNumbers(values, rowCount, mapper.numbers());
    }
  }

  private synchronized long[] getMappedEntries(
      Column column, Dictionary dictionary, ValueMapper mapper) {
    return mappedEntriesByColumn.computeIfAbsent(
        column.name(),
        _ -> {
          long[] entries = new long[dictionary.size()];
          boolean isText = column.type().kind() == ColumnType.Kind.TEXT;
          Arrays.setAll(
              entries,
              code ->
                  isText
                      ? mapEntry(dictionary.getBytes(code), mapper)
                      : mapper.numbers().applyAsLong(dictionary.getLong(code)));
          return entries;
        });
  }

  /** The mapper reads up to a long beyond the value. */
  private static long mapEntry(byte[] utf8, ValueMapper mapper) {
    return mapper.bytes().map(Arrays.copyOf(utf8, utf8.length + Long.BYTES), 0, utf8.length);
  }

  private static void mapText(
      byte[] plain, ValueMapper mapper, BitSet nulls, int rowCount, long[] values) {
    int offset = 0;
    for (int row = 0; row < rowCount; row++) {
      if (!nulls.get(row)) {
        int length = (int) GrowableByteBuffer.INT.get(plain, offset);
        values[row] = mapper.bytes().map(plain, offset + Integer.BYTES, length);
        offset += Integer.BYTES + length;
      }
    }
  }

  private static void lookUpEntries(long[] codes, int rowCount, long[] entries) {
    for (int row = 0; row < rowCount; row++) {
      codes[row] = entries[(int) codes[row]];
    }
  }

  private static void mapNumbers(long[] values, int rowCount, LongUnaryOperator mapper) {
    for (int row = 0; row < rowCount; row++) {
      values[row] = mapper.applyAsLong(values[row]);
    }
  }

  @Override
  public TableSchema schema() {
    return source.schema();
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    return dictionaries;
  }

  @Override
  public Set<String> getNullableColumns() {
    return source.getNullableColumns();
  }

  @Override
  public long unitCount() {
    return source.unitCount();
  }

  @Override
  public int getUnitsPerBatch() {
    return source.getUnitsPerBatch();
  }

  @Override
  public int getMinFileCount() {
    return source.getMinFileCount();
  }

  @Override
  public int getBytesPerUnit() {
    return source.getBytesPerUnit();
  }
}
