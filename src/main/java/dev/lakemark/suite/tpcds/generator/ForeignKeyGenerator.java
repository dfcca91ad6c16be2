package dev.lakemark.suite.tpcds.generator;

import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.generator.GeneratorColumn;
import io.trino.tpcds.type.Date;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Draws the dimension keys of fact rows. Dates are Julian days. */
public record ForeignKeyGenerator(Scaling scaling) {
  public static final long NULL_KEY = -1;

  private static final int SECONDS_PER_HOUR = 3600;

  public long[] drawKeys(DsdgenRandom draws, GeneratorColumn stream, Table dimension) {
    return draws.drawBetween(stream, 1, scaling.getRowCount(dimension));
  }

  /** For a dimension with history: draws the revision that is valid on each row's date. */
  public long[] drawCurrentKeys(
      DsdgenRandom draws, GeneratorColumn stream, Table dimension, long[] dates) {
    long[] keys = draws.drawBetween(stream, 1, scaling.getIdCount(dimension));
    RevisionKeys.toSurrogateKeys(keys, dates, draws.getRowCount(), scaling.getRowCount(dimension));
    clearExpiredKeys(keys, dates, draws.getRowCount());
    return keys;
  }

  private static void clearExpiredKeys(long[] keys, long[] dates, int count) {
    for (int i = 0; i < count; i++) {
      if (dates[i] > Date.JULIAN_DATA_END_DATE) {
        keys[i] = NULL_KEY;
      }
    }
  }

  /** For a dimension with history: always the first revision. */
  public long[] drawFirstRevisionKeys(DsdgenRandom draws, GeneratorColumn stream, Table dimension) {
    long[] dates = draws.allocateVector();
    Arrays.fill(dates, 0, draws.getRowCount(), Date.JULIAN_DATA_START_DATE);
    return drawCurrentKeys(draws, stream, dimension, dates);
  }

  /** Draws a year, and then a day weighted by seasonal sales. */
  public long[] drawSaleDates(DsdgenRandom draws, GeneratorColumn stream) {
    long[] years = draws.drawBetween(stream, 0, SaleDays.YEAR_STARTS.length - 1L);
    long[] commonDays = draws.atDraw(2).drawFrom(stream, SaleDays.OF_COMMON_YEAR);
    long[] leapDays = draws.atDraw(2).drawFrom(stream, SaleDays.OF_LEAP_YEAR);
    return convertToDates(years, commonDays, leapDays, draws.getRowCount());
  }

  /** Replaces each index of a year with a date. */
  private static long[] convertToDates(
      long[] years, long[] commonDays, long[] leapDays, int count) {
    int firstYear = Date.DATE_MINIMUM.getYear();
    for (int i = 0; i < count; i++) {
      int year = (int) years[i];
      years[i] =
          SaleDays.YEAR_STARTS[year]
              + (Date.isLeapYear(firstYear + year) ? leapDays[i] : commonDays[i]);
    }
    return years;
  }

  /** Adds {@code minDays} to {@code maxDays} days to each date. */
  public long[] addRandomDays(
      long[] dates, DsdgenRandom draws, GeneratorColumn stream, int minDays, int maxDays) {
    return addTo(draws.drawBetween(stream, minDays, maxDays), dates, draws.getRowCount());
  }

  /** Draws an hour by {@code hours}, and then a second. */
  public long[] drawTimesOfDay(DsdgenRandom draws, GeneratorColumn stream, SaleHours hours) {
    long[] seconds = draws.atDraw(2).drawBetween(stream, 0, SECONDS_PER_HOUR - 1);
    return addTo(seconds, draws.drawFrom(stream, hours.firstSecondByDraw), draws.getRowCount());
  }

  private static long[] addTo(long[] sums, long[] addends, int count) {
    for (int i = 0; i < count; i++) {
      sums[i] += addends[i];
    }
    return sums;
  }

  /** The distribution of a channel's sales over the hours of a day. */
  public static final class SaleHours {
    public static final SaleHours STORE = new SaleHours(1);
    public static final SaleHours CATALOG_AND_WEB = new SaleHours(2);
    private final int[] firstSecondByDraw;

    private SaleHours(int weightColumn) {
      firstSecondByDraw =
          new WeightedDistribution("hours", weightColumn)
              .buildLookupTable(hour -> hour * SECONDS_PER_HOUR);
    }
  }

  /** Loaded lazily by the first batch. Days of the year are counted from 1. */
  private static final class SaleDays {
    static final int[] OF_COMMON_YEAR =
        new WeightedDistribution("calendar", 2).buildLookupTable(index -> index + 1);
    static final int[] OF_LEAP_YEAR =
        new WeightedDistribution("calendar", 3).buildLookupTable(index -> index + 1);
    static final int[] YEAR_STARTS =
        IntStream.rangeClosed(Date.DATE_MINIMUM.getYear(), Date.DATE_MAXIMUM.getYear())
            .map(year -> Date.toJulianDays(new Date(year, 1, 1)))
            .toArray();
  }
}
