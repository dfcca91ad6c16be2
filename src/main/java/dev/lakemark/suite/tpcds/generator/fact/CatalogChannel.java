package dev.lakemark.suite.tpcds.generator.fact;

import static dev.lakemark.suite.tpcds.generator.CatalogPageTable.CATALOGS_PER_YEAR;
import static dev.lakemark.suite.tpcds.generator.CatalogPageTable.DAYS_PER_YEAR;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_NULLS;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_PRICING;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_REASON_SK;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_RETURNED_DATE_SK;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_RETURNED_TIME_SK;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_RETURNING_CUSTOMER_SK;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_SHIP_MODE_SK;
import static io.trino.tpcds.generator.CatalogReturnsGeneratorColumn.CR_WAREHOUSE_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CR_IS_RETURNED;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_BILL_CUSTOMER_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_CALL_CENTER_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_CATALOG_PAGE_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_NULLS;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_ORDER_NUMBER;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_PERMUTE;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_PRICING;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_PROMO_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_SHIP_CUSTOMER_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_SHIP_DATE_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_SHIP_MODE_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_SOLD_ITEM_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_SOLD_TIME_SK;
import static io.trino.tpcds.generator.CatalogSalesGeneratorColumn.CS_WAREHOUSE_SK;

import com.google.common.base.Suppliers;
import dev.lakemark.suite.tpcds.generator.CatalogPageTable;
import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.ForeignKeyGenerator.SaleHours;
import dev.lakemark.suite.tpcds.generator.WeightedDistribution;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.type.Date;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Generates catalog_sales and catalog_returns. Only this channel sorts its orders by date. */
public final class CatalogChannel extends SalesChannel {
  private static final int GIFT_PERCENT = 10;

  /** Loaded lazily by the first batch, so that requesting the row count stays cheap. */
  private static final class Distributions {
    static final int[] DAYS_BETWEEN_ISSUES = buildDaysBetweenIssues();
  }

  private final Supplier<long[]> lastOrders = Suppliers.memoize(this::computeLastOrderOfEachDay);

  public CatalogChannel(Scaling scaling) {
    super(
        scaling,
        OrderSize.CATALOG,
        new RandomStreams(CS_ORDER_NUMBER, CR_IS_RETURNED, CS_SOLD_ITEM_SK, CS_PERMUTE));
  }

  @Override
  SalesBatch generateSales(DsdgenRandom lines) {
    DsdgenRandom order = lines.withUnitDraws();
    long[] dates = computeSaleDates(lines);
    long[] shipped = keys.addRandomDays(dates, lines, CS_SHIP_DATE_SK, 2, 90);
    long[] item = drawItemKeys(lines, dates);
    long[] callCenter = keys.drawCurrentKeys(order, CS_CALL_CENTER_SK, Table.CALL_CENTER, dates);
    long[] page = drawPageKeys(lines.withDrawsPerRow(2), dates);
    CustomerKeys buyer = new CustomerKeys(keys, order, order, CS_BILL_CUSTOMER_SK);
    CustomerKeys receiver = new CustomerKeys(keys, order.atDraw(2), order, CS_SHIP_CUSTOMER_SK);
    receiver.copyAllKeys(
        buyer, order.drawBetween(CS_SHIP_CUSTOMER_SK, 0, 99), GIFT_PERCENT + 1, 99);
    PricingColumns prices = new PricingColumns(lines, CS_PRICING, 200);
    return new SalesBatch() {
      @Override
      public ColumnVectors getSalesColumns() {
        return new ColumnVectors(lines, CS_NULLS)
            .add(
                dates,
                keys.drawTimesOfDay(order, CS_SOLD_TIME_SK, SaleHours.CATALOG_AND_WEB),
                shipped)
            .add(buyer.getColumns())
            .add(receiver.getColumns())
            .add(callCenter, page, keys.drawKeys(lines, CS_SHIP_MODE_SK, Table.SHIP_MODE))
            .add(keys.drawKeys(lines, CS_WAREHOUSE_SK, Table.WAREHOUSE), item)
            .add(keys.drawKeys(lines, CS_PROMO_SK, Table.PROMOTION), lines.getUnitNumbers())
            .add(prices.getShippedSalesColumns());
      }

      @Override
      public ColumnVectors getReturnsColumns(DsdgenRandom returns) {
        DsdgenRandom pairs = returns.withDrawsPerRow(2);
        CustomerKeys returner = new CustomerKeys(keys, pairs, returns, CR_RETURNING_CUSTOMER_SK);
        long[] chances = pairs.atDraw(2).drawBetween(CR_RETURNING_CUSTOMER_SK, 1, 100);
        for (int key :
            List.of(CustomerKeys.CUSTOMER, CustomerKeys.DEMOGRAPHICS, CustomerKeys.ADDRESS)) {
          returner.copyKey(key, receiver, chances, 1, GIFT_PERCENT);
        }
        return new ColumnVectors(returns, CR_NULLS)
            .add(keys.addRandomDays(shipped, pairs.atDraw(2), CR_RETURNED_DATE_SK, 4, 180))
            .add(keys.drawTimesOfDay(pairs, CR_RETURNED_TIME_SK, SaleHours.CATALOG_AND_WEB), item)
            .add(buyer.getColumns())
            .add(returner.getColumns())
            .add(callCenter, page, keys.drawKeys(returns, CR_SHIP_MODE_SK, Table.SHIP_MODE))
            .add(keys.drawKeys(returns, CR_WAREHOUSE_SK, Table.WAREHOUSE))
            .add(keys.drawKeys(returns, CR_REASON_SK, Table.REASON), lines.getUnitNumbers())
            .add(prices.generateRefundColumns(returns, CR_PRICING));
      }
    };
  }

  private long[] computeSaleDates(DsdgenRandom lines) {
    long[] last = lastOrders.get();
    long[] orders = lines.getUnitNumbers();
    long[] dates = lines.allocateVector();
    int day = 0;
    for (int i = 0; i < lines.getRowCount(); i++) {
      while (orders[i] > last[day]) {
        day++;
      }
      dates[i] = (long) Date.JULIAN_DATA_START_DATE + day;
    }
    return dates;
  }

  private long[] computeLastOrderOfEachDay() {
    LongStream.Builder days = LongStream.builder();
    long last = 1;
    long date = Date.JULIAN_DATA_START_DATE;
    while (last < scaling.getRowCount(Table.CATALOG_SALES)) {
      last += scaling.getRowCountForDate(Table.CATALOG_SALES, date++);
      days.add(last);
    }
    return days.build().toArray();
  }

  /** Draws a page of a catalog that is valid on each date. */
  private long[] drawPageKeys(DsdgenRandom draws, long[] dates) {
    long pageCount = CatalogPageTable.getPagesPerCatalog(scaling);
    long[] lifetimes = draws.drawFrom(CS_CATALOG_PAGE_SK, Distributions.DAYS_BETWEEN_ISSUES);
    long[] pages = draws.atDraw(2).drawBetween(CS_CATALOG_PAGE_SK, 1, pageCount);
    addCatalogOffsets(dates, lifetimes, pageCount, draws.getRowCount(), pages);
    return pages;
  }

  private static void addCatalogOffsets(
      long[] dates, long[] lifetimes, long pageCount, int count, long[] pages) {
    for (int i = 0; i < count; i++) {
      int day = (int) dates[i] - Date.JULIAN_DATA_START_DATE - 1;
      int catalog =
          day / DAYS_PER_YEAR * CATALOGS_PER_YEAR + day % DAYS_PER_YEAR / (int) lifetimes[i];
      pages[i] += catalog * pageCount;
    }
  }

  private static int[] buildDaysBetweenIssues() {
    WeightedDistribution types = new WeightedDistribution("catalog_page_types", 1);
    return types.buildLookupTable(index ->
        switch (types.getWord(index)) {
          case "monthly" -> 31;
          case "quarterly" -> 91;
          default -> 184;
        });
  }
}
