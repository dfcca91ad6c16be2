package dev.lakemark.suite.tpcds.generator.fact;

import com.google.common.collect.ImmutableList;
import dev.lakemark.suite.tpcds.generator.DsdgenRandom;
import io.trino.tpcds.generator.GeneratorColumn;
import java.util.List;

/** The quantities and amounts of sold lines, in cents. Names follow the columns. */
final class PricingColumns {
  static final int MAX_QUANTITY = 100;
  static final int MIN_COST = 100;
  static final int MAX_COST = 10_000;

  private static final int MAX_SHIPPING_PERCENT = 50;
  private static final int COUPON_USE_PERCENT = 20;
  private static final int MAX_TAX_PERCENT = 9;

  private final long[] quantity;
  private final long[] wholesaleCost;
  private final long[] listPrice;
  private final long[] salesPrice;
  private final long[] taxPercent;
  private final long[] extDiscount;
  private final long[] extSalesPrice;
  private final long[] extWholesaleCost;
  private final long[] extListPrice;
  private final long[] extTax;
  private final long[] coupon;
  private final long[] extShipCost;
  private final long[] netPaid;
  private final long[] netPaidIncTax;
  private final long[] netProfit;

  private final DsdgenRandom lines;

  PricingColumns(DsdgenRandom lines, GeneratorColumn stream, int maxMarkupPercent) {
    DsdgenRandom draws = lines.withDrawsPerRow(8);
    this.lines = lines;
    quantity = draws.atDraw(1).drawBetween(stream, 1, MAX_QUANTITY);
    wholesaleCost = draws.atDraw(2).drawBetween(stream, MIN_COST, MAX_COST);
    long[] listPercent = draws.atDraw(3).drawBetween(stream, 100, 100L + maxMarkupPercent);
    long[] salesPercent = draws.atDraw(4).drawBetween(stream, 0, 100);
    long[] couponPercent = draws.atDraw(5).drawBetween(stream, 0, 100);
    long[] couponUse = draws.atDraw(6).drawBetween(stream, 1, 100);
    long[] shippingPercent = draws.atDraw(7).drawBetween(stream, 0, MAX_SHIPPING_PERCENT);
    taxPercent = draws.atDraw(8).drawBetween(stream, 0, MAX_TAX_PERCENT);
    applyDiscountRules(salesPercent, couponPercent, couponUse, lines.getRowCount());
    listPrice = applyPercent(wholesaleCost, listPercent);
    salesPrice = applyPercent(listPrice, salesPercent);
    extWholesaleCost = multiply(wholesaleCost, quantity);
    extListPrice = multiply(listPrice, quantity);
    extSalesPrice = multiply(salesPrice, quantity);
    extDiscount = subtract(extListPrice, extSalesPrice);
    coupon = applyPercent(extSalesPrice, couponPercent);
    netPaid = subtract(extSalesPrice, coupon);
    extShipCost = multiply(applyPercent(listPrice, shippingPercent), quantity);
    extTax = applyPercent(netPaid, taxPercent);
    netPaidIncTax = add(netPaid, extTax);
    netProfit = subtract(netPaid, extWholesaleCost);
  }

  /** Returns the last columns of store_sales. dsdgen writes the coupon as the discount too. */
  List<long[]> getStoreSalesColumns() {
    return ImmutableList.<long[]>builder()
        .add(quantity, wholesaleCost, listPrice, salesPrice, coupon)
        .add(extSalesPrice, extWholesaleCost, extListPrice, extTax, coupon)
        .add(netPaid, netPaidIncTax, netProfit)
        .build();
  }

  /** Returns the last columns of catalog_sales and web_sales. */
  List<long[]> getShippedSalesColumns() {
    return ImmutableList.<long[]>builder()
        .add(quantity, wholesaleCost, listPrice, salesPrice, extDiscount)
        .add(extSalesPrice, extWholesaleCost, extListPrice, extTax, coupon, extShipCost)
        .add(netPaid, netPaidIncTax, add(netPaid, extShipCost), add(netPaidIncTax, extShipCost))
        .add(netProfit)
        .build();
  }

  /** Returns the last columns of a returns table. These lines must be the returned ones. */
  List<long[]> generateRefundColumns(DsdgenRandom returns, GeneratorColumn stream) {
    DsdgenRandom draws = returns.withDrawsPerRow(5);
    long[] returned = draws.atDraw(1).drawRaw(stream);
    limitToQuantities(returned);
    long[] shippingPercent = draws.atDraw(2).drawBetween(stream, 0, MAX_SHIPPING_PERCENT);
    long[] amount = multiply(salesPrice, returned);
    long[] tax = applyPercent(amount, taxPercent);
    long[] shipping = multiply(applyPercent(listPrice, shippingPercent), returned);
    long[] cash = applyPercent(amount, draws.atDraw(3).drawBetween(stream, 0, 100));
    long[] notCash = subtract(amount, cash);
    long[] reversed = applyPercent(notCash, draws.atDraw(4).drawBetween(stream, 1, 100));
    long[] credit = subtract(notCash, reversed);
    long[] fee = draws.atDraw(5).drawBetween(stream, 50, 10_000);
    long[] loss = add(add(shipping, tax), fee);
    return List.of(
        returned, amount, tax, add(amount, tax), fee, shipping, cash, reversed, credit, loss);
  }

  /** Turns each drawn discount into the share that is paid, and clears the unused coupons. */
  private static void applyDiscountRules(
      long[] salesPercent, long[] couponPercent, long[] couponUse, int count) {
    for (int i = 0; i < count; i++) {
      salesPercent[i] = 100 - salesPercent[i];
      couponPercent[i] &= (couponUse[i] - COUPON_USE_PERCENT - 1) >> 63;
    }
  }

  private void limitToQuantities(long[] draws) {
    for (int i = 0; i < lines.getRowCount(); i++) {
      draws[i] = 1L + (int) draws[i] % (int) quantity[i];
    }
  }

  private long[] add(long[] a, long[] b) {
    long[] result = lines.allocateVector();
    for (int i = 0; i < lines.getRowCount(); i++) {
      result[i] = a[i] + b[i];
    }
    return result;
  }

  private long[] subtract(long[] a, long[] b) {
    long[] result = lines.allocateVector();
    for (int i = 0; i < lines.getRowCount(); i++) {
      result[i] = a[i] - b[i];
    }
    return result;
  }

  private long[] multiply(long[] a, long[] b) {
    long[] result = lines.allocateVector();
    for (int i = 0; i < lines.getRowCount(); i++) {
      result[i] = a[i] * b[i];
    }
    return result;
  }

  /** Rounds down. */
  private long[] applyPercent(long[] amounts, long[] percents) {
    long[] result = lines.allocateVector();
    for (int i = 0; i < lines.getRowCount(); i++) {
      result[i] = amounts[i] * percents[i] / 100;
    }
    return result;
  }
}
