package dev.lakemark.parquet;

import dev.lakemark.spi.table.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Converts Parquet's physical values to Java's, by their logical types. */
public final class ParquetValues {
  private ParquetValues() {}

  /**
   * Returns the non-null value of {@code field} in {@code parent}. {@code expected} tells text from
   * bytes, since some writers do not annotate strings.
   */
  public static Object readValue(Group parent, PrimitiveType field, ColumnType expected) {
    String name = field.getName();
    LogicalTypeAnnotation annotation = field.getLogicalTypeAnnotation();
    return switch (field.getPrimitiveTypeName()) {
      case BOOLEAN -> parent.getBoolean(name, 0);
      case FLOAT -> parent.getFloat(name, 0);
      case DOUBLE -> parent.getDouble(name, 0);
      case INT32 -> convertInteger(parent.getInteger(name, 0), annotation);
      case INT64 -> convertInteger(parent.getLong(name, 0), annotation);
      case INT96 -> {
        NanoTime time = NanoTime.fromBinary(parent.getInt96(name, 0));
        yield LocalDate.EPOCH
            .with(JulianFields.JULIAN_DAY, time.getJulianDay())
            .atStartOfDay()
            .plusNanos(time.getTimeOfDayNanos());
      }
      case BINARY, FIXED_LEN_BYTE_ARRAY -> {
        Binary bytes = parent.getBinary(name, 0);
        if (annotation instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
          yield new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale());
        }
        yield expected.equals(ColumnType.TEXT) ? bytes.toStringUsingUTF8() : bytes.getBytes();
      }
    };
  }

  private static Object convertInteger(long value, @Nullable LogicalTypeAnnotation annotation) {
    return switch (annotation) {
      case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal ->
          BigDecimal.valueOf(value, decimal.getScale());
      case LogicalTypeAnnotation.DateLogicalTypeAnnotation _ -> LocalDate.ofEpochDay(value);
      case LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp ->
          LocalDate.EPOCH
              .atStartOfDay()
              .plus(value, ChronoUnit.valueOf(timestamp.getUnit().name()));
      case LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
          when !integer.isSigned() && integer.getBitWidth() == Integer.SIZE ->
          Integer.toUnsignedLong((int) value);
      case null, default -> value;
    };
  }
}
