package dev.lakemark.suite.tpcds.generator;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.ColumnType;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** A dimension table converted from the string rows of io.trino.tpcds. */
public final class TrinoRowTable extends TpcdsTable {
  private final Session session;

  public TrinoRowTable(Table table, Session session) {
    super(table, session.getScaling(), 100);
    this.session = session;
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    long start = findIndependentRow(first);
    List<List<String>> rows = new ArrayList<>();
    Results.constructResults(table, start + 1, first + count, session)
        .forEach(row -> rows.add(row.get(0)));
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    for (List<String> row : rows.subList((int) (first - start), rows.size())) {
      copyRow(row, writer.nextRow());
    }
  }

  /** Returns the nearest row at or before {@code row} that does not depend on an earlier row. */
  private long findIndependentRow(long row) {
    if (unitCount() <= MAX_UNITS_PER_BATCH) {
      return 0;
    }
    return table.keepsHistory() ? row - row % RevisionKeys.CYCLE_LENGTH : row;
  }

  private void copyRow(List<String> row, BatchRowWriter writer) {
    List<Column> columns = schema().columns();
    for (int i = 0; i < columns.size(); i++) {
      String value = row.get(i);
      ColumnType type = columns.get(i).type();
      if (value == null) {
        writer.writeNull();
      } else if (value.isEmpty() || type.kind() == ColumnType.Kind.TEXT) {
        writer.writeString(value);
      } else {
        writer.writeLong(parseValue(value, type));
      }
    }
  }

  private static long parseValue(String value, ColumnType type) {
    return switch (type.kind()) {
      case DATE -> LocalDate.parse(value).toEpochDay();
      case DECIMAL -> new BigDecimal(value).movePointRight(type.scale()).longValueExact();
      default -> Long.parseLong(value);
    };
  }
}
