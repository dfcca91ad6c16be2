package dev.lakemark.suite.tpcds.generator;

import io.trino.tpcds.type.Date;

/**
 * The keys of the rows of a dimension with history. Every six rows hold three business keys, with
 * one, two and three revisions. Dates are Julian days.
 */
public final class RevisionKeys {
  static final int CYCLE_LENGTH = 6;
  private static final long FIRST_DAY = Date.JULIAN_DATA_START_DATE;
  private static final long DAY_COUNT = Date.JULIAN_DATA_END_DATE - FIRST_DAY;
  private static final long HALF = FIRST_DAY + DAY_COUNT / 2;
  private static final long FIRST_THIRD = FIRST_DAY + DAY_COUNT / 3;
  private static final long SECOND_THIRD = FIRST_THIRD + DAY_COUNT / 3;

  private RevisionKeys() {}

  /**
   * Replaces each business key in {@code keys}, counted from 1, with the surrogate key of the
   * revision that is valid on the row's date. Random keys would make any branch unpredictable.
   */
  public static void toSurrogateKeys(long[] keys, long[] dates, int count, long maxKey) {
    for (int i = 0; i < count; i++) {
      long cycle = (keys[i] - 1) / 3;
      long position = keys[i] - 1 - 3 * cycle;
      long ofTwo = 1 + isAfter(dates[i], HALF);
      long ofThree = 3 + isAfter(dates[i], FIRST_THIRD) + isAfter(dates[i], SECOND_THIRD);
      long key = CYCLE_LENGTH * cycle + 1 + (position & 1) * ofTwo + (position >> 1) * ofThree;
      keys[i] = key > maxKey ? maxKey : key;
    }
  }

  private static long isAfter(long date, long limit) {
    return (limit - date) >>> 63;
  }
}
