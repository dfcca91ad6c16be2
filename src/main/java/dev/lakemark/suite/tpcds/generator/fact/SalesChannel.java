package dev.lakemark.suite.tpcds.generator.fact;

import com.google.common.base.Suppliers;
import dev.lakemark.spi.suite.RowCountEstimate;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.ForeignKeyGenerator;
import dev.lakemark.suite.tpcds.generator.RevisionKeys;
import io.trino.tpcds.Permutations;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.generator.GeneratorColumn;
import io.trino.tpcds.random.RandomNumberStreamImpl;
import java.util.function.Supplier;

/** Generates the sales table and the returns table of one channel. A unit of both is an order. */
public abstract class SalesChannel {
  public static final int RETURNED_PERCENT = 10;

  /** The range of the number of lines per order in each channel. */
  public enum OrderSize {
    STORE(Table.STORE_SALES, 8, 16),
    CATALOG(Table.CATALOG_SALES, 4, 14),
    WEB(Table.WEB_SALES, 8, 16);

    public final Table salesTable;
    private final int minLineCount;
    private final int maxLineCount;

    OrderSize(Table salesTable, int minLineCount, int maxLineCount) {
      this.salesTable = salesTable;
      this.minLineCount = minLineCount;
      this.maxLineCount = maxLineCount;
    }

    public RowCountEstimate estimateLineCount(Scaling scaling) {
      return RowCountEstimate.ofLines(scaling.getRowCount(salesTable), minLineCount, maxLineCount);
    }
  }

  /** The random streams that choose line counts, returned lines, items and the item permutation. */
  record RandomStreams(
      GeneratorColumn lineCount,
      GeneratorColumn isReturned,
      GeneratorColumn item,
      GeneratorColumn permutation) {}

  /** The generated values of a batch of lines. */
  interface SalesBatch {
    ColumnVectors getSalesColumns();

    /** Requires that all lines of the batch are returned. */
    ColumnVectors getReturnsColumns(DsdgenRandom returns);
  }

  final Scaling scaling;
  final ForeignKeyGenerator keys;
  private final OrderSize orderSize;
  private final RandomStreams streams;
  private final Supplier<int[]> itemPermutation;

  SalesChannel(Scaling scaling, OrderSize orderSize, RandomStreams streams) {
    this.scaling = scaling;
    this.orderSize = orderSize;
    this.streams = streams;
    keys = new ForeignKeyGenerator(scaling);
    itemPermutation =
        Suppliers.memoize(() ->
            Permutations.makePermutation(
                (int) scaling.getIdCount(Table.ITEM),
                new RandomNumberStreamImpl(streams.permutation().getGlobalColumnNumber(), 0)));
  }

  abstract SalesBatch generateSales(DsdgenRandom lines);

  public TableGenerator createSalesTable(int bytesPerOrder) {
    return new FactTable(orderSize.salesTable, scaling, bytesPerOrder) {
      @Override
      public int getUnitsPerBatch() {
        return MAX_UNITS_PER_BATCH / 8;
      }

      @Override
      ColumnVectors generateColumns(DsdgenRandom orders) {
        return generateSales(expandToLines(orders)).getSalesColumns();
      }
    };
  }

  /** Creates the returns table, which computes only the returned lines of each order. */
  public TableGenerator createReturnsTable(int bytesPerOrder) {
    return new FactTable(orderSize.salesTable.getChild(), scaling, bytesPerOrder) {
      @Override
      ColumnVectors generateColumns(DsdgenRandom orders) {
        DsdgenRandom lines = expandToLines(orders);
        DsdgenRandom returned =
            lines.filterBelow(lines.drawBetween(streams.isReturned(), 0, 99), RETURNED_PERCENT);
        return generateSales(returned).getReturnsColumns(returned.reindex());
      }
    };
  }

  /** An order's lines use consecutive elements of a permutation, so no item repeats. */
  final long[] drawItemKeys(DsdgenRandom lines, long[] dates) {
    int[] ids = itemPermutation.get();
    long[] itemKeys = lines.withUnitDraws().drawBetween(streams.item(), 1, ids.length);
    permuteItems(itemKeys, lines, ids);
    RevisionKeys.toSurrogateKeys(
        itemKeys, dates, lines.getRowCount(), scaling.getRowCount(Table.ITEM));
    return itemKeys;
  }

  /** Replaces each order's first index in {@code ids} with the line's business key. */
  private static void permuteItems(long[] items, DsdgenRandom lines, int[] ids) {
    for (int i = 0; i < lines.getRowCount(); i++) {
      int index = (int) items[i] + lines.getIndexInUnit(i);
      items[i] = ids[index < ids.length ? index : index % ids.length] + 1L;
    }
  }

  private DsdgenRandom expandToLines(DsdgenRandom orders) {
    return orders.expand(
        orders.drawBetween(streams.lineCount(), orderSize.minLineCount, orderSize.maxLineCount));
  }
}
