package dev.lakemark.suite.tpcds.generator;

import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.LehmerRandom;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;

/** The base of the table generators. By default a unit is a row, and all columns are nullable. */
public abstract class TpcdsTable implements TableGenerator {
  private static final int BASIS_POINTS = 10_000;

  protected final Table table;
  protected final Scaling scaling;

  private final TableSchema schema;
  private final int bytesPerUnit;

  protected TpcdsTable(Table table, Scaling scaling, int bytesPerUnit) {
    this.table = table;
    this.scaling = scaling;
    this.schema = TpcdsSchemas.getSchema(table);
    this.bytesPerUnit = bytesPerUnit;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public long unitCount() {
    return scaling.getRowCount(table);
  }

  @Override
  public int getBytesPerUnit() {
    return bytesPerUnit;
  }

  /** Returns dsdgen's bit mask of a row's NULL columns, from the first of its two null draws. */
  protected final long computeNullMask(long draw) {
    return countNullRow(draw) == 0
        ? 0
        : (LehmerRandom.nextState(draw) + 1) & ~table.getNotNullBitMap();
  }

  /** Returns 1 if {@code draw} selects a row for NULLs and otherwise 0, without a branch. */
  protected final int countNullRow(long draw) {
    return ((int) draw % BASIS_POINTS - table.getNullBasisPoints()) >>> 31;
  }
}
