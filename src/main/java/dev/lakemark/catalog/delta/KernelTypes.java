package dev.lakemark.catalog.delta;

import dev.lakemark.catalog.SourceColumns;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Maps Delta Kernel's types to Lakemark's. */
final class KernelTypes {
  private KernelTypes() {}

  static SourceColumns.Declared toColumn(StructField field) {
    DataType type = field.getDataType();
    return new SourceColumns.Declared(field.getName(), type.toString(), findColumnType(type));
  }

  private static Optional<ColumnType> findColumnType(DataType type) {
    return switch (type) {
      case ArrayType array -> findColumnType(array.getElementType()).map(ColumnType::list);
      case MapType map ->
          findColumnType(map.getKeyType())
              .flatMap(key ->
                  findColumnType(map.getValueType()).map(value -> ColumnType.map(key, value)));
      case StructType struct -> findStructType(struct);
      default -> Optional.ofNullable(findScalarType(type));
    };
  }

  private static Optional<ColumnType> findStructType(StructType struct) {
    List<Column> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      findColumnType(field.getDataType())
          .ifPresent(type -> fields.add(new Column(field.getName(), type)));
    }
    return fields.isEmpty() || fields.size() < struct.length()
        ? Optional.empty()
        : Optional.of(ColumnType.struct(fields));
  }

  private static @Nullable ColumnType findScalarType(DataType type) {
    return switch (type) {
      case BooleanType _ -> ColumnType.BOOLEAN;
      case ByteType _, ShortType _ -> ColumnType.SMALLINT;
      case IntegerType _ -> ColumnType.INTEGER;
      case LongType _ -> ColumnType.BIGINT;
      case FloatType _ -> ColumnType.FLOAT;
      case DoubleType _ -> ColumnType.DOUBLE;
      case DecimalType decimal -> ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
      case StringType _ -> ColumnType.TEXT;
      case BinaryType _ -> ColumnType.BINARY;
      case DateType _ -> ColumnType.DATE;
      case TimestampType _, TimestampNTZType _ -> ColumnType.TIMESTAMP;
      default -> null;
    };
  }
}
