package dev.lakemark.suite.tpcds.generator.fact;

import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_NULLS;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_PRICING;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_REASON_SK;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_REFUNDED_CUSTOMER_SK;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_RETURNED_DATE_SK;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_RETURNED_TIME_SK;
import static io.trino.tpcds.generator.WebReturnsGeneratorColumn.WR_RETURNING_CUSTOMER_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WR_IS_RETURNED;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_BILL_CUSTOMER_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_ITEM_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_NULLS;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_ORDER_NUMBER;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_PERMUTATION;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_PRICING;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_PROMO_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_SHIP_CUSTOMER_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_SHIP_DATE_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_SHIP_MODE_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_SOLD_DATE_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_SOLD_TIME_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_WAREHOUSE_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_WEB_PAGE_SK;
import static io.trino.tpcds.generator.WebSalesGeneratorColumn.WS_WEB_SITE_SK;

import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.ForeignKeyGenerator.SaleHours;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;

/** Generates web_sales and web_returns. */
public final class WebChannel extends SalesChannel {
  private static final int GIFT_PERCENT = 7;

  public WebChannel(Scaling scaling) {
    super(
        scaling,
        OrderSize.WEB,
        new RandomStreams(WS_ORDER_NUMBER, WR_IS_RETURNED, WS_ITEM_SK, WS_PERMUTATION));
  }

  @Override
  SalesBatch generateSales(DsdgenRandom lines) {
    DsdgenRandom order = lines.withUnitDraws();
    long[] dates = keys.drawSaleDates(order, WS_SOLD_DATE_SK);
    long[] shipped = keys.addRandomDays(dates, lines, WS_SHIP_DATE_SK, 1, 120);
    long[] item = drawItemKeys(lines, dates);
    long[] page = keys.drawCurrentKeys(lines, WS_WEB_PAGE_SK, Table.WEB_PAGE, dates);
    CustomerKeys buyer = new CustomerKeys(keys, order, order, WS_BILL_CUSTOMER_SK);
    CustomerKeys receiver = new CustomerKeys(keys, order.atDraw(2), order, WS_SHIP_CUSTOMER_SK);
    // dsdgen inverts this condition, so most web orders are gifts.
    receiver.copyAllKeys(buyer, order.drawBetween(WS_SHIP_CUSTOMER_SK, 0, 99), 0, GIFT_PERCENT);
    PricingColumns prices = new PricingColumns(lines, WS_PRICING, 200);
    return new SalesBatch() {
      @Override
      public ColumnVectors getSalesColumns() {
        return new ColumnVectors(lines, WS_NULLS)
            .add(
                dates,
                keys.drawTimesOfDay(order, WS_SOLD_TIME_SK, SaleHours.CATALOG_AND_WEB),
                shipped,
                item)
            .add(buyer.getColumns())
            .add(receiver.getColumns())
            .add(page, keys.drawCurrentKeys(lines, WS_WEB_SITE_SK, Table.WEB_SITE, dates))
            .add(keys.drawKeys(lines, WS_SHIP_MODE_SK, Table.SHIP_MODE))
            .add(keys.drawKeys(lines, WS_WAREHOUSE_SK, Table.WAREHOUSE))
            .add(keys.drawKeys(lines, WS_PROMO_SK, Table.PROMOTION), lines.getUnitNumbers())
            .add(prices.getShippedSalesColumns());
      }

      @Override
      public ColumnVectors getReturnsColumns(DsdgenRandom returns) {
        CustomerKeys refunded = new CustomerKeys(keys, returns, returns, WR_REFUNDED_CUSTOMER_SK);
        refunded.copyAllKeys(
            receiver, returns.drawBetween(WR_RETURNING_CUSTOMER_SK, 1, 100), 1, GIFT_PERCENT);
        DsdgenRandom pairs = returns.withDrawsPerRow(2);
        return new ColumnVectors(returns, WR_NULLS)
            .add(keys.addRandomDays(shipped, pairs.atDraw(2), WR_RETURNED_DATE_SK, 2, 240))
            .add(keys.drawTimesOfDay(pairs, WR_RETURNED_TIME_SK, SaleHours.CATALOG_AND_WEB), item)
            .add(refunded.getColumns())
            .add(refunded.getColumns())
            .add(page, keys.drawKeys(returns, WR_REASON_SK, Table.REASON), lines.getUnitNumbers())
            .add(prices.generateRefundColumns(returns, WR_PRICING));
      }
    };
  }
}
