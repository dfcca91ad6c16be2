package dev.lakemark.suite.tpcds.generator;

import dev.lakemark.spi.table.ColumnBatch;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.distribution.HoursDistribution;

/** Generates time_dim: a row for each second of a day. */
public final class TimeTable extends TpcdsTable {
  public TimeTable(Scaling scaling) {
    super(Table.TIME_DIM, scaling, 16);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    for (long second = first; second < first + count; second++) {
      int hour = (int) (second / 3600);
      HoursDistribution.HourInfo hourInfo = HoursDistribution.getHourInfoForHour(hour);
      writer
          .nextRow()
          .writeLong(second)
          .writeBusinessKey(second + 1)
          .writeLong(second)
          .writeLong(hour)
          .writeLong(second / 60 % 60)
          .writeLong(second % 60)
          .writeString(hourInfo.getAmPm())
          .writeString(hourInfo.getShift())
          .writeString(hourInfo.getSubShift())
          .writeString(hourInfo.getMeal());
    }
  }
}
