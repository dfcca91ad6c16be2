package dev.lakemark.suite.cdc;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.VarcharVector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A generated column of {@code sales}.
 *
 * @param generator returns an element of a {@link ColumnBatch#getLongVector long vector}, or {@link
 *     #NULL}. A text column without {@code dictionary} holds that number in hexadecimal.
 */
record SalesColumn(Column column, List<String> dictionary, ToLongFunction<SalesRow> generator) {
  static final long NULL = Long.MIN_VALUE;

  static SalesColumn of(String name, ColumnType type, ToLongFunction<SalesRow> generator) {
    return new SalesColumn(new Column(name, type), List.of(), generator);
  }

  void fill(List<SalesRow> rows, ColumnBatch batch) {
    if (column.type().equals(ColumnType.TEXT) && dictionary.isEmpty()) {
      VarcharVector vector = batch.getVarcharVector(column.name());
      rows.forEach(row -> vector.add(Long.toHexString(generator.applyAsLong(row))));
      return;
    }
    long[] vector = batch.getLongVector(column.name());
    for (int index = 0; index < rows.size(); index++) {
      vector[index] = generator.applyAsLong(rows.get(index));
      if (vector[index] == NULL) {
        batch.setNull(column.name(), index);
      }
    }
  }

  /** Returns the value of {@code row} as a query would return it. */
  @Nullable Object getValue(SalesRow row) {
    long value = generator.applyAsLong(row);
    if (value == NULL) {
      return null;
    }
    return switch (column.type().kind()) {
      case SMALLINT, INTEGER, BIGINT -> value;
      case DECIMAL -> BigDecimal.valueOf(value, column.type().scale());
      case DOUBLE, FLOAT -> Double.longBitsToDouble(value);
      case BOOLEAN -> value != 0;
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay().plus(value, ChronoUnit.MICROS);
      case BINARY, LIST, MAP, STRUCT -> throw new IllegalArgumentException(column.toString());
      case TEXT -> dictionary.isEmpty() ? Long.toHexString(value) : dictionary.get((int) value);
    };
  }
}
