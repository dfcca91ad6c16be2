package dev.lakemark.suite.tpcds.generator.fact;

import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_CUSTOMER_SK;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_NULLS;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_PRICING;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_REASON_SK;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_RETURNED_DATE_SK;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_RETURNED_TIME_SK;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_STORE_SK;
import static io.trino.tpcds.generator.StoreReturnsGeneratorColumn.SR_TICKET_NUMBER;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SR_IS_RETURNED;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_NULLS;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PERMUTATION;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_CUSTOMER_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_DATE_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_ITEM_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_PROMO_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_STORE_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_TIME_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_TICKET_NUMBER;

import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import dev.lakemark.suite.tpcds.generator.ForeignKeyGenerator.SaleHours;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;

/** Generates store_sales and store_returns. */
public final class StoreChannel extends SalesChannel {
  private static final int SAME_CUSTOMER_PERCENT = 79;
  private static final int FIRST_RETURN_SECOND = 8 * 3600 - 1;
  private static final int LAST_RETURN_SECOND = 17 * 3600 - 1;

  public StoreChannel(Scaling scaling) {
    super(
        scaling,
        OrderSize.STORE,
        new RandomStreams(SS_TICKET_NUMBER, SR_IS_RETURNED, SS_SOLD_ITEM_SK, SS_PERMUTATION));
  }

  @Override
  SalesBatch generateSales(DsdgenRandom lines) {
    DsdgenRandom order = lines.withUnitDraws();
    long[] dates = keys.drawSaleDates(order, SS_SOLD_DATE_SK);
    long[] item = drawItemKeys(lines, dates);
    CustomerKeys buyer = new CustomerKeys(keys, order, order, SS_SOLD_CUSTOMER_SK);
    PricingColumns prices = new PricingColumns(lines, SS_PRICING, 100);
    return new SalesBatch() {
      @Override
      public ColumnVectors getSalesColumns() {
        return new ColumnVectors(lines, SS_NULLS)
            .add(dates, keys.drawTimesOfDay(order, SS_SOLD_TIME_SK, SaleHours.STORE), item)
            .add(buyer.getColumns())
            .add(keys.drawFirstRevisionKeys(order, SS_SOLD_STORE_SK, Table.STORE))
            .add(keys.drawKeys(lines, SS_SOLD_PROMO_SK, Table.PROMOTION), lines.getUnitNumbers())
            .add(prices.getStoreSalesColumns());
      }

      @Override
      public ColumnVectors getReturnsColumns(DsdgenRandom returns) {
        CustomerKeys returner = new CustomerKeys(keys, returns, returns, SR_CUSTOMER_SK);
        long[] chances = returns.drawBetween(SR_TICKET_NUMBER, 1, 100);
        returner.copyKey(CustomerKeys.CUSTOMER, buyer, chances, 1, SAME_CUSTOMER_PERCENT);
        DsdgenRandom pairs = returns.withDrawsPerRow(2);
        return new ColumnVectors(returns, SR_NULLS)
            .add(keys.addRandomDays(dates, pairs.atDraw(2), SR_RETURNED_DATE_SK, 4, 180))
            .add(returns.drawBetween(SR_RETURNED_TIME_SK, FIRST_RETURN_SECOND, LAST_RETURN_SECOND))
            .add(item)
            .add(returner.getColumns())
            .add(keys.drawFirstRevisionKeys(returns, SR_STORE_SK, Table.STORE))
            .add(keys.drawKeys(returns, SR_REASON_SK, Table.REASON), lines.getUnitNumbers())
            .add(prices.generateRefundColumns(returns, SR_PRICING));
      }
    };
  }
}
