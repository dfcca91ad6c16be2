package dev.lakemark.suite.tpcds.generator;

import dev.lakemark.spi.table.ColumnBatch;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.distribution.CalendarDistribution;
import io.trino.tpcds.type.Date;
import java.time.LocalDate;
import java.time.temporal.JulianFields;

/** Generates date_dim with dsdgen's quirks, such as its quarter numbers and its Friday weekend. */
public final class DateTable extends TpcdsTable {
  private static final LocalDate DAY_BEFORE_FIRST = LocalDate.of(1900, 1, 1);
  private static final int FRIDAY = 5;

  /** The library's date functions are slow, so they are called only for each month's first day. */
  private record MonthStart(int dayOfYear, int weekday, int lastDay, int yearAgo, int quarterAgo) {
    static MonthStart of(LocalDate date) {
      Date start = new Date(date.getYear(), date.getMonthValue(), 1);
      return new MonthStart(
          Date.getDayIndex(start),
          Date.computeDayOfWeek(start),
          Date.toJulianDays(Date.computeLastDateOfMonth(start)),
          Date.toJulianDays(Date.computeSameDayLastYear(start)),
          Date.toJulianDays(Date.computeSameDayLastQuarter(start)));
    }
  }

  public DateTable(Scaling scaling) {
    super(Table.DATE_DIM, scaling, 50);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    MonthStart start = MonthStart.of(DAY_BEFORE_FIRST.plusDays(first + 1));
    for (long row = first; row < first + count; row++) {
      LocalDate date = DAY_BEFORE_FIRST.plusDays(row + 1);
      if (date.getDayOfMonth() == 1) {
        start = MonthStart.of(date);
      }
      writeRow(date, row / 7 + 1, start, writer);
    }
  }

  private static void writeRow(LocalDate date, long week, MonthStart start, BatchRowWriter writer) {
    long key = date.getLong(JulianFields.JULIAN_DAY);
    int year = date.getYear();
    int years = year - DAY_BEFORE_FIRST.getYear();
    int month = date.getMonthValue();
    int dayOffset = date.getDayOfMonth() - 1;
    int dayOfYear = start.dayOfYear() + dayOffset;
    int dayBefore = dayOfYear == 1 ? Date.getDaysInYear(year - 1) : dayOfYear - 1;
    int weekday = (start.weekday() + dayOffset) % 7;
    int quarter = CalendarDistribution.getQuarterAtIndex(dayOfYear);
    int quarters = years * 4 + month / 3 + 1;
    boolean isCurrentYear = year == Date.TODAYS_DATE.getYear();
    writer
        .nextRow()
        .writeLong(key)
        .writeBusinessKey(key)
        .writeLong(date.toEpochDay())
        .writeLong(years * 12L + month - 1)
        .writeLong(week)
        .writeLong(quarters)
        .writeLong(year)
        .writeLong(weekday)
        .writeLong(month)
        .writeLong(date.getDayOfMonth())
        .writeLong(quarter)
        .writeLong(year)
        .writeLong(quarters)
        .writeLong(week)
        .writeString(Date.WEEKDAY_NAMES[weekday])
        .writeString(year + "Q" + quarter)
        .writeFlag(CalendarDistribution.getIsHolidayFlagAtIndex(dayOfYear) != 0)
        .writeFlag(weekday >= FRIDAY)
        .writeFlag(CalendarDistribution.getIsHolidayFlagAtIndex(dayBefore) != 0)
        .writeLong(key - dayOffset)
        .writeLong(start.lastDay())
        .writeLong(start.yearAgo() + date.minusYears(1).getDayOfMonth() - 1L)
        .writeLong((long) start.quarterAgo() + dayOffset)
        // dsdgen marks no day and no week as the current one.
        .writeString("N")
        .writeString("N")
        .writeFlag(isCurrentYear && month == Date.TODAYS_DATE.getMonth())
        .writeFlag(isCurrentYear && quarter == Date.CURRENT_QUARTER)
        .writeFlag(isCurrentYear);
  }
}
