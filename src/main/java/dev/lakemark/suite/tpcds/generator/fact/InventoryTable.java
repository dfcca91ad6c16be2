package dev.lakemark.suite.tpcds.generator.fact;

import static io.trino.tpcds.generator.InventoryGeneratorColumn.INV_NULLS;
import static io.trino.tpcds.generator.InventoryGeneratorColumn.INV_QUANTITY_ON_HAND;

import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.RevisionKeys;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.type.Date;
import java.util.Arrays;
import java.util.Map;

/** Generates inventory: the weekly stock of every item in every warehouse. */
public final class InventoryTable extends FactTable {
  private static final int MAX_ON_HAND = 1000;
  private static final int DAYS_PER_WEEK = 7;

  public InventoryTable(Scaling scaling) {
    super(Table.INVENTORY, scaling, 4);
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    return Map.of(
        "inv_date_sk", Dictionary.ofRange(Date.JULIAN_DATE_MINIMUM, Date.JULIAN_DATE_MAXIMUM),
        "inv_item_sk", createKeyDictionary(Table.ITEM),
        "inv_warehouse_sk", createKeyDictionary(Table.WAREHOUSE),
        "inv_quantity_on_hand", Dictionary.ofRange(0, MAX_ON_HAND));
  }

  @Override
  ColumnVectors generateColumns(DsdgenRandom rows) {
    long itemCount = scaling.getIdCount(Table.ITEM);
    long warehouseCount = scaling.getRowCount(Table.WAREHOUSE);
    long[] dateKeys = rows.allocateVector();
    long[] itemKeys = rows.getUnitNumbers();
    long[] warehouseKeys = rows.allocateVector();
    long first = itemKeys[0] - 1;
    int start = 0;
    while (start < rows.getRowCount()) {
      long snapshotIndex = (first + start) / itemCount;
      int end = (int) Math.min(rows.getRowCount(), (snapshotIndex + 1) * itemCount - first);
      long date = Date.JULIAN_DATE_MINIMUM + snapshotIndex / warehouseCount * DAYS_PER_WEEK;
      Arrays.fill(dateKeys, start, end, date);
      Arrays.fill(warehouseKeys, start, end, snapshotIndex % warehouseCount + 1);
      subtractOffset(itemKeys, start, end, snapshotIndex * itemCount);
      start = end;
    }
    RevisionKeys.toSurrogateKeys(
        itemKeys, dateKeys, rows.getRowCount(), scaling.getRowCount(Table.ITEM));
    long[] quantities = rows.drawBetween(INV_QUANTITY_ON_HAND, 0, MAX_ON_HAND);
    return new ColumnVectors(rows, INV_NULLS).add(dateKeys, itemKeys, warehouseKeys, quantities);
  }

  private static void subtractOffset(long[] values, int start, int end, long offset) {
    for (int i = start; i < end; i++) {
      values[i] -= offset;
    }
  }
}
