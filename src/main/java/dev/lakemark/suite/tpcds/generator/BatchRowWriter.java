package dev.lakemark.suite.tpcds.generator;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.spi.table.VarcharVector;
import java.util.Arrays;

/** Fills a batch row by row, each row in the order of its columns. */
final class BatchRowWriter {
  private final ColumnBatch batch;
  private final String[] names;
  private final long[][] numbers;
  private final VarcharVector[] texts;
  private final byte[] businessKey = new byte[16];
  private int row = -1;
  private int column;
  private long rowNullMask;

  BatchRowWriter(TableSchema schema, int rowCount, ColumnBatch batch) {
    batch.start(rowCount);
    this.batch = batch;
    this.names = schema.columns().stream().map(Column::name).toArray(String[]::new);
    this.numbers = Arrays.stream(names).map(batch::getLongVector).toArray(long[][]::new);
    this.texts = Arrays.stream(names).map(batch::getVarcharVector).toArray(VarcharVector[]::new);
  }

  BatchRowWriter nextRow() {
    return nextRow(0);
  }

  /** The columns whose bits are set become NULL, whatever is written to them. */
  BatchRowWriter nextRow(long nullMask) {
    row++;
    column = 0;
    rowNullMask = nullMask;
    return this;
  }

  BatchRowWriter writeLong(long value) {
    if (isMasked()) {
      return writeNull();
    }
    numbers[column++][row] = value;
    return this;
  }

  /** dsdgen writes NULL and the empty string identically, and both are loaded as NULL. */
  BatchRowWriter writeString(String value) {
    if (isMasked() || value.isEmpty()) {
      return writeNull();
    }
    texts[column++].add(value);
    return this;
  }

  /**
   * Writes each half of {@code number}, the upper first, as letters for its nibbles from the
   * lowest.
   */
  BatchRowWriter writeBusinessKey(long number) {
    if (isMasked()) {
      return writeNull();
    }
    long nibbles = Long.rotateLeft(number, Integer.SIZE);
    for (int i = 0; i < businessKey.length; i++, nibbles >>>= 4) {
      businessKey[i] = (byte) ('A' + (nibbles & 15));
    }
    texts[column++].add(businessKey, 0, businessKey.length);
    return this;
  }

  BatchRowWriter writeFlag(boolean value) {
    return writeString(value ? "Y" : "N");
  }

  BatchRowWriter writeNull() {
    batch.setNull(names[column++], row);
    return this;
  }

  private boolean isMasked() {
    return (rowNullMask >>> column & 1) != 0;
  }
}
