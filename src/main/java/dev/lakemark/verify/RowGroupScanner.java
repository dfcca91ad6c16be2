package dev.lakemark.verify;

import static dev.lakemark.verify.TableChecksum.MODULUS;
import static dev.lakemark.verify.TableChecksum.NULL_CODE;
import static dev.lakemark.verify.TableChecksum.WEIGHT_BASE;

import dev.lakemark.parquet.ColumnChunkReader;
import dev.lakemark.parquet.ColumnChunkReader.ValueMapper;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** Computes the {@link TableChecksum} of a Parquet row group, by column. Not thread-safe. */
final class RowGroupScanner {
  private final TableSchema table;
  private final ColumnChunkReader reader = new ColumnChunkReader();
  private long[] weightedSums = {};

  RowGroupScanner(TableSchema table) {
    this.table = table;
  }

  /**
   * Returns the checksum of {@code rowGroup} without {@code excludedRows}.
   *
   * @param fields the file's columns, none of which is nested
   * @throws UnsupportedOperationException if a column is missing or cannot be decoded
   * @throws ArithmeticException if a decimal or its sum needs more than 64 bits
   */
  ChecksumAccumulator scan(
      Path file, List<SchemaElement> fields, RowGroup rowGroup, BitSet excludedRows)
      throws IOException {
    int rowCount = Math.toIntExact(rowGroup.getNum_rows());
    if (weightedSums.length < rowCount) {
      weightedSums = new long[rowCount + rowCount / 8];
    }

    List<String> names = fields.stream().map(SchemaElement::getName).toList();
    RowSums sums = new RowSums(table, rowCount, weightedSums);
    try (RandomAccessFile input = new RandomAccessFile(file.toFile(), "r")) {
      for (Column column : table.columns()) {
        int fieldIndex = names.indexOf(column.name());
        if (fieldIndex < 0) {
          throw new UnsupportedOperationException(file + " has no column " + column.name());
        }
        var metadata = rowGroup.getColumns().get(fieldIndex).getMeta_data();
        reader.read(input, fields.get(fieldIndex), metadata, createMapper(column.type()));
        reader.getNulls().or(excludedRows);
        sums.addColumn(reader.getValues(), reader.getNulls());
      }
    }
    return sums.finish(excludedRows);
  }

  /** The checksum of some rows, which receives their columns in the table's order. */
  static final class RowSums {
    private final TableSchema table;
    private final int rowCount;
    private final long[] weightedSums;
    private final ChecksumAccumulator checksum;
    private int columnIndex;
    private long weight = 1;

    /** {@code scratch} has at least {@code rowCount} elements. */
    RowSums(TableSchema table, int rowCount, long[] scratch) {
      this.table = table;
      this.rowCount = rowCount;
      weightedSums = scratch;
      checksum = new ChecksumAccumulator(table);
      Arrays.fill(weightedSums, 0, rowCount, 0);
    }

    /** Overwrites {@code values}, which are the results of {@link #createMapper}. */
    void addColumn(long[] values, BitSet nulls) {
      fillRows(values, nulls, 0);
      ColumnType type = table.columns().get(columnIndex).type();
      long sum =
          switch (type.kind()) {
            case DECIMAL -> convertDecimals(values, rowCount);
            case SMALLINT, INTEGER, BIGINT -> convertIntegers(values, rowCount);
            default -> sumCodes(values, rowCount);
          };
      checksum.addValues(columnIndex++, rowCount - nulls.cardinality(), sum);
      Long nullCode = ChecksumAccumulator.computeCode(null, type);
      fillRows(values, nulls, nullCode == null ? NULL_CODE : nullCode);
      weight = weight * WEIGHT_BASE % MODULUS;
      addWeighted(weightedSums, values, weight, rowCount);
    }

    /** {@code excludedRows} must have been NULL in every column. */
    ChecksumAccumulator finish(BitSet excludedRows) {
      // A row code of 0 adds nothing.
      fillRows(weightedSums, excludedRows, 0);
      checksum.addRows(rowCount - excludedRows.cardinality(), sumRowTerms(weightedSums, rowCount));
      return checksum;
    }
  }

  /** Replaces unscaled values with their codes. Returns the sum of the values. */
  private static long convertDecimals(long[] values, int rowCount) {
    long sum = 0;
    for (int row = 0; row < rowCount; row++) {
      sum = Math.addExact(sum, values[row]);
      values[row] = ChecksumAccumulator.computeUnscaledCode(values[row]);
    }
    return sum;
  }

  /** Replaces integers with their codes. Returns the sum of the codes. */
  private static long convertIntegers(long[] values, int rowCount) {
    long sum = 0;
    for (int row = 0; row < rowCount; row++) {
      values[row] %= MODULUS;
      sum += values[row];
    }
    return sum;
  }

  private static long sumCodes(long[] codes, int rowCount) {
    long sum = 0;
    for (int row = 0; row < rowCount; row++) {
      sum += codes[row];
    }
    return sum;
  }

  static void fillRows(long[] values, BitSet rows, long value) {
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      values[row] = value;
    }
  }

  private static void addWeighted(long[] sums, long[] codes, long weight, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      sums[row] += weight * codes[row];
    }
  }

  private static long sumRowTerms(long[] weightedSums, int rowCount) {
    long sum = 0;
    for (int row = 0; row < rowCount; row++) {
      sum += ChecksumAccumulator.computeRowTerm(weightedSums[row]);
    }
    return sum;
  }

  /** Whether {@link #createMapper} supports every column of {@code table}. */
  static boolean supportsColumnTypes(TableSchema table) {
    return !table.hasBinaryOrNestedColumns()
        && table.columns().stream().noneMatch(column -> column.type().equals(ColumnType.FLOAT));
  }

  /** Keeps an integer, maps a decimal to its unscaled value, and any other value to its code. */
  static ValueMapper createMapper(ColumnType type) {
    LongUnaryOperator numbers =
        switch (type.kind()) {
          case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, TEXT -> ValueMapper.IDENTITY;
          case DATE -> day -> ChecksumAccumulator.computeDateCode(LocalDate.ofEpochDay(day));
          case DOUBLE ->
              bits -> ChecksumAccumulator.computeDoubleCode(Double.longBitsToDouble(bits));
          case TIMESTAMP ->
              micros -> ChecksumAccumulator.computeTimestampCode(Math.floorDiv(micros, 1_000_000));
          case FLOAT, BINARY, LIST, MAP, STRUCT ->
              throw new UnsupportedOperationException("Column type " + type.kind());
        };
    boolean isText = type.kind() == ColumnType.Kind.TEXT;
    return new ValueMapper(
        numbers, isText ? Utf8TextCode::compute : RowGroupScanner::decodeUnscaledValue);
  }

  /** Decodes big-endian two's complement. */
  private static long decodeUnscaledValue(byte[] bytes, int offset, int length) {
    long value = bytes[offset];
    for (int index = offset + 1; index < offset + length; index++) {
      value = Math.multiplyExact(value, 256) | (bytes[index] & 0xff);
    }
    return value;
  }
}
