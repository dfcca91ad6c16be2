package dev.lakemark.suite.tpcds.generator.fact;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.ForeignKeyGenerator;
import dev.lakemark.suite.tpcds.generator.TpcdsSchemas;
import dev.lakemark.suite.tpcds.generator.TpcdsTable;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table of numeric columns in which some rows have NULLs in random columns. */
abstract class FactTable extends TpcdsTable {
  /** A column's bit in a row's null mask is its index, except for these columns. */
  private static final Map<String, Integer> NULL_BIT_OVERRIDES =
      Map.of(
          "ss_coupon_amt", 14,
          "ss_net_paid", 19,
          "ss_net_paid_inc_tax", 20,
          "ss_net_profit", 21,
          "cs_ext_discount_amt", 24,
          "cs_ext_wholesale_cost", 25,
          "cs_ext_list_price", 26,
          "cs_ext_tax", 27,
          "cs_coupon_amt", 22);

  /** Dimensions that stay small at any scale, and which an order's lines do not share. */
  private static final List<Table> SMALL_DIMENSIONS =
      List.of(Table.REASON, Table.SHIP_MODE, Table.WAREHOUSE, Table.WEB_PAGE, Table.WEB_SITE);

  private final long[] nullBits;

  FactTable(Table table, Scaling scaling, int bytesPerUnit) {
    super(table, scaling, bytesPerUnit);
    nullBits = IntStream.range(0, schema().columns().size()).mapToLong(this::getNullBit).toArray();
  }

  abstract ColumnVectors generateColumns(DsdgenRandom units);

  @Override
  public Map<String, Dictionary> getDictionaries() {
    Map<String, Dictionary> bySuffix = new HashMap<>();
    SMALL_DIMENSIONS.forEach(dimension ->
        bySuffix.put(TpcdsSchemas.getName(dimension) + "_sk", createKeyDictionary(dimension)));
    bySuffix.put("promo_sk", createKeyDictionary(Table.PROMOTION));
    bySuffix.put("quantity", Dictionary.ofRange(1, PricingColumns.MAX_QUANTITY));
    bySuffix.put("return_quantity", Dictionary.ofRange(1, PricingColumns.MAX_QUANTITY));
    bySuffix.put(
        "wholesale_cost", Dictionary.ofRange(PricingColumns.MIN_COST, PricingColumns.MAX_COST));
    Map<String, Dictionary> byName = new HashMap<>();
    for (Column column : schema().columns()) {
      Dictionary dictionary = bySuffix.get(column.name().substring(column.name().indexOf('_') + 1));
      if (dictionary != null) {
        byName.put(column.name(), dictionary);
      }
    }
    return byName;
  }

  @Override
  public Set<String> getNullableColumns() {
    return IntStream.range(0, schema().columns().size())
        .filter(index -> nullBits[index] != 0)
        .mapToObj(this::getColumnName)
        .collect(Collectors.toSet());
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    ColumnVectors columns = generateColumns(DsdgenRandom.ofUnits(first, count, batch));
    batch.start(columns.getRowCount());
    long[] masks = columns.drawNullSeeds();
    long[] rows = batch.allocateScratch(batch.getRowCount());
    int nullRowCount = selectRowsWithNulls(masks, rows, batch.getRowCount());
    long[] selectedRows = batch.allocateScratch(nullRowCount);
    for (int index = 0; index < nullBits.length; index++) {
      String name = getColumnName(index);
      System.arraycopy(columns.get(index), 0, batch.getLongVector(name), 0, batch.getRowCount());
      if (nullBits[index] != 0) {
        batch.setNulls(
            name,
            selectedRows,
            selectRowsWithBit(masks, rows, nullRowCount, nullBits[index], selectedRows));
      }
      if (name.endsWith("call_center_sk")) {
        setMissingKeysToNull(name, batch);
      }
    }
  }

  private static int selectRowsWithBit(long[] masks, long[] rows, int count, long bit, long[] out) {
    int selectedCount = 0;
    for (int i = 0; i < count; i++) {
      out[selectedCount] = rows[i];
      selectedCount += Long.bitCount(masks[i] & bit);
    }
    return selectedCount;
  }

  Dictionary createKeyDictionary(Table dimension) {
    return Dictionary.ofRange(1, scaling.getRowCount(dimension));
  }

  /** Replaces the draws with the masks of the rows that have NULLs, and counts those rows. */
  private int selectRowsWithNulls(long[] draws, long[] rows, int count) {
    int selectedCount = 0;
    for (int row = 0; row < count; row++) {
      long draw = draws[row];
      rows[selectedCount] = row;
      draws[selectedCount] = draw;
      selectedCount += countNullRow(draw);
    }
    convertToMasks(draws, selectedCount);
    return selectedCount;
  }

  private void convertToMasks(long[] draws, int count) {
    for (int i = 0; i < count; i++) {
      draws[i] = computeNullMask(draws[i]);
    }
  }

  /** At small scale factors, catalog orders can be dated after the last call center's validity. */
  private static void setMissingKeysToNull(String column, ColumnBatch batch) {
    long[] keys = batch.getLongVector(column);
    for (int row = 0; row < batch.getRowCount(); row++) {
      if (keys[row] == ForeignKeyGenerator.NULL_KEY) {
        batch.setNull(column, row);
      }
    }
  }

  /** Returns 0 for a column that is never NULL. */
  private long getNullBit(int index) {
    return (1L << NULL_BIT_OVERRIDES.getOrDefault(getColumnName(index), index))
        & ~table.getNotNullBitMap();
  }

  private String getColumnName(int index) {
    return schema().columns().get(index).name();
  }
}
