package dev.lakemark.suite.tpch.generator;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import java.util.Map;

final class PartSuppTable extends TpchTable {

  private static final int MAX_AVAILABLE = 9999;

  private final Cardinalities sizes;

  PartSuppTable(Cardinalities sizes, CommentPool pool) {
    super(TpchSchemas.PARTSUPP, sizes.partCount() * Cardinalities.SUPPLIERS_PER_PART, 56, pool);
    this.sizes = sizes;
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    return Map.of("ps_availqty", Dictionary.ofRange(1, MAX_AVAILABLE));
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    batch.start(count);
    fillKeys(first, count, batch.getLongVector("ps_partkey"), batch.getLongVector("ps_suppkey"));
    DbgenRandom draws = DbgenRandom.ofRows(first, count, 1, batch);
    draws.fillColumn("ps_availqty", 1671059989, 1, MAX_AVAILABLE);
    draws.fillColumn("ps_supplycost", 1051288424, 100, 100_000);
    pool.fill("ps_comment", draws.doubleDrawsPerRow(), 1961692154, 49, 198);
  }

  private void fillKeys(long first, int count, long[] parts, long[] suppliers) {
    for (int i = 0; i < count; i++) {
      parts[i] = (first + i) / Cardinalities.SUPPLIERS_PER_PART + 1;
      suppliers[i] = sizes.getSupplierKey(parts[i], (first + i) % Cardinalities.SUPPLIERS_PER_PART);
    }
  }
}
