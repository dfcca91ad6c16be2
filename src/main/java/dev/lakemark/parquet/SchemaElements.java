package dev.lakemark.parquet;

import com.google.common.base.Preconditions;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** Maps a generated table's columns to Parquet's physical and logical types. */
final class SchemaElements {
  private static final int MAX_INT32_PRECISION = 9;
  private static final int MAX_INT64_PRECISION = 18;

  private SchemaElements() {}

  /** Returns the root element, and then one element for each column. */
  static List<SchemaElement> createSchema(TableGenerator table, boolean hasFieldIds) {
    List<Column> columns = table.schema().columns();
    Set<String> nullableColumns = table.getNullableColumns();
    List<SchemaElement> elements = new ArrayList<>();
    elements.add(new SchemaElement(table.schema().name()).setNum_children(columns.size()));
    for (Column column : columns) {
      SchemaElement element = new SchemaElement(column.name()).setType(getPhysicalType(column));
      element.setRepetition_type(
          nullableColumns.contains(column.name())
              ? FieldRepetitionType.OPTIONAL
              : FieldRepetitionType.REQUIRED);
      if (hasFieldIds) {
        element.setField_id(elements.size());
      }
      elements.add(setLogicalType(element, column.type()));
    }
    return elements;
  }

  static Type getPhysicalType(Column column) {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case SMALLINT, INTEGER, DATE -> Type.INT32;
      case BIGINT, TIMESTAMP -> Type.INT64;
      case DECIMAL -> type.precision() <= MAX_INT32_PRECISION ? Type.INT32 : Type.INT64;
      case DOUBLE -> Type.DOUBLE;
      case BOOLEAN -> Type.BOOLEAN;
      case TEXT -> Type.BYTE_ARRAY;
      case BINARY, LIST, MAP, STRUCT ->
          throw new IllegalArgumentException(
              "Cannot generate the %s column %s.".formatted(type.kind(), column.name()));
      case FLOAT ->
          throw new IllegalArgumentException(
              "Cannot generate the FLOAT column " + column.name() + "; declare it as DOUBLE.");
    };
  }

  /** Also sets the converted type, which older readers use. */
  private static SchemaElement setLogicalType(SchemaElement element, ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT ->
          element
              .setConverted_type(ConvertedType.INT_16)
              .setLogicalType(
                  LogicalType.INTEGER(new IntType((byte) Short.SIZE, /* isSigned= */ true)));
      case TIMESTAMP ->
          element
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(
                          /* isAdjustedToUTC= */ false, TimeUnit.MICROS(new MicroSeconds()))));
      case DATE ->
          element
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TEXT ->
          element
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DECIMAL -> {
        Preconditions.checkArgument(
            type.precision() <= MAX_INT64_PRECISION,
            "Cannot generate the column %s with precision %s; the maximum is %s.",
            element.name,
            type.precision(),
            MAX_INT64_PRECISION);
        yield element
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(type.precision())
            .setScale(type.scale())
            .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
      }
      default -> element;
    };
  }
}
