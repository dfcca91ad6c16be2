package dev.lakemark.suite.tpch.generator;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.tpch.generator.OrderLines.OrderRange;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

final class OrdersTable extends TpchTable {

  /** The status of an order with no, some and only open lines. */
  private static final List<String> STATUSES = List.of("F", "P", "O");

  private static final String CLERK = "Clerk#";
  private static final long CLERK_SEED = 1171034773;

  /** With more clerks, values would seldom repeat within a row group. */
  private static final int MAX_CLERKS_IN_DICTIONARY = 30_000;

  private final Cardinalities sizes;
  private final OrderRange orderRange;
  private final Map<String, Dictionary> dictionaries = new HashMap<>();

  OrdersTable(TableSchema schema, Cardinalities sizes, OrderRange orderRange, CommentPool pool) {
    super(schema, orderRange.count(), 42, pool);
    this.sizes = sizes;
    this.orderRange = orderRange;
    dictionaries.put("o_orderstatus", Dictionary.ofStrings(STATUSES));
    dictionaries.put(
        "o_orderdate", Dictionary.ofRange(OrderLines.FIRST_DAY, OrderLines.LAST_ORDER_DAY));
    dictionaries.put("o_orderpriority", toDictionary(getDistributions().getOrderPriorities()));
    dictionaries.put("o_shippriority", Dictionary.ofRange(0, 0));
    if (sizes.clerkCount() <= MAX_CLERKS_IN_DICTIONARY) {
      LongStream clerks = LongStream.rangeClosed(1, sizes.clerkCount());
      List<String> names = clerks.mapToObj(clerk -> NumberedText.format(CLERK, clerk)).toList();
      dictionaries.put("o_clerk", Dictionary.ofStrings(names));
    }
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    return dictionaries;
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    batch.start(count);
    OrderLines orders = new OrderLines(sizes, orderRange, first, count, batch);
    DbgenRandom draws = orders.getOrderDraws();
    orders.fillOrderKeys(batch.getLongVector("o_orderkey"));
    orders.fillCustomerKeys(batch.getLongVector("o_custkey"));
    long[] orderIndexes = orders.computeOrderIndexes();
    fillStatuses(
        orders, orderIndexes, orders.fillOrderDates(batch.getLongVector("o_orderdate")), batch);
    fillTotalPrices(orders, orderIndexes, batch);
    draws.fillColumn("o_orderpriority", 591449447, getDistributions().getOrderPriorities());
    if (dictionaries.containsKey("o_clerk")) {
      draws.fillColumn("o_clerk", CLERK_SEED, 0, sizes.clerkCount() - 1);
    } else {
      NumberedText.fill(
          "o_clerk", CLERK, draws.drawBetween(CLERK_SEED, 1, sizes.clerkCount()), batch);
    }
    fillZeros("o_shippriority", batch);
    pool.fill("o_comment", draws.doubleDrawsPerRow(), 276090261, 19, 78);
  }

  private static void fillStatuses(
      OrderLines orders, long[] orderIndexes, long[] dates, ColumnBatch batch) {
    int lineCount = orders.getLineCount();
    long[] orderDates = orders.copyToLines(dates, orderIndexes, batch.allocateScratch(lineCount));
    long[] shipDates = orders.fillShipDates(orderDates, batch.allocateScratch(lineCount));
    long[] statuses = fillZeros("o_orderstatus", batch);
    countOpenLines(shipDates, orderIndexes, lineCount, statuses);
    convertToStatuses(statuses, orders.getLineCounts(), batch.getRowCount());
  }

  private static void countOpenLines(
      long[] shipDates, long[] orderIndexes, int lineCount, long[] counts) {
    for (int i = 0; i < lineCount; i++) {
      counts[(int) orderIndexes[i]] += OrderLines.isFuture(shipDates[i]);
    }
  }

  /** Replaces each order's count of open lines with its index in {@link #STATUSES}. */
  private static void convertToStatuses(long[] statuses, long[] lineCounts, int orderCount) {
    for (int i = 0; i < orderCount; i++) {
      long openLineCount = statuses[i];
      statuses[i] = Long.signum(openLineCount) + 1L - Long.signum(lineCounts[i] - openLineCount);
    }
  }

  private static void fillTotalPrices(OrderLines orders, long[] orderIndexes, ColumnBatch batch) {
    int lineCount = orders.getLineCount();
    long[] parts = orders.fillPartKeys(batch.allocateScratch(lineCount));
    long[] quantities = orders.fillQuantities(batch.allocateScratch(lineCount));
    long[] prices = orders.fillExtendedPrices(parts, quantities, batch.allocateScratch(lineCount));
    long[] discounts = orders.fillDiscounts(batch.allocateScratch(lineCount));
    long[] taxes = orders.fillTaxes(batch.allocateScratch(lineCount));
    addCharges(prices, discounts, taxes, orderIndexes, lineCount, fillZeros("o_totalprice", batch));
  }

  private static void addCharges(
      long[] prices,
      long[] discounts,
      long[] taxes,
      long[] orderIndexes,
      int lineCount,
      long[] totals) {
    for (int i = 0; i < lineCount; i++) {
      totals[(int) orderIndexes[i]] +=
          prices[i] * (100 - discounts[i]) / 100 * (100 + taxes[i]) / 100;
    }
  }

  private static long[] fillZeros(String column, ColumnBatch batch) {
    long[] values = batch.getLongVector(column);
    Arrays.fill(values, 0, batch.getRowCount(), 0);
    return values;
  }
}
