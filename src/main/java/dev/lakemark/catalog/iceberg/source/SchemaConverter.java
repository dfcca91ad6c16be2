package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.SourceColumns;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts an Iceberg schema and partition spec to Lakemark's. */
final class SchemaConverter {
  private SchemaConverter() {}

  static TableSchema toTableSchema(SourceRequest request, Schema schema, PartitionSpec spec) {
    List<SourceColumns.Declared> columns =
        schema.columns().stream()
            .map(field ->
                new SourceColumns.Declared(
                    field.name(), field.type().toString(), toColumnType(field.type())))
            .toList();
    // A layout cannot name a field of a struct.
    List<TableLayout.Partition> partitions =
        spec.fields().stream()
            .flatMap(field -> toPartition(field, schema).stream())
            .filter(partition -> schema.asStruct().field(partition.column()) != null)
            .toList();
    return SourceColumns.buildSchema(request, columns, partitions);
  }

  private static Optional<ColumnType> toColumnType(Type type) {
    if (type.isNestedType()) {
      return toNestedType(type.asNestedType());
    }
    return Optional.ofNullable(
        switch (type) {
          case Types.BooleanType _ -> ColumnType.BOOLEAN;
          case Types.IntegerType _ -> ColumnType.INTEGER;
          case Types.LongType _ -> ColumnType.BIGINT;
          case Types.FloatType _ -> ColumnType.FLOAT;
          case Types.DoubleType _ -> ColumnType.DOUBLE;
          case Types.DecimalType decimal ->
              ColumnType.decimal(decimal.precision(), decimal.scale());
          case Types.DateType _ -> ColumnType.DATE;
          case Types.TimestampType _ -> ColumnType.TIMESTAMP;
          case Types.StringType _ -> ColumnType.TEXT;
          case Types.BinaryType _, Types.FixedType _ -> ColumnType.BINARY;
          default -> null;
        });
  }

  private static Optional<ColumnType> toNestedType(Type.NestedType type) {
    List<Column> children =
        type.fields().stream()
            .flatMap(field ->
                toColumnType(field.type()).map(child -> new Column(field.name(), child)).stream())
            .toList();
    if (children.isEmpty() || children.size() < type.fields().size()) {
      return Optional.empty();
    }
    return Optional.of(
        switch (type.typeId()) {
          case LIST -> ColumnType.list(children.getFirst().type());
          case MAP -> ColumnType.map(children.getFirst().type(), children.getLast().type());
          default -> ColumnType.struct(children);
        });
  }

  /** Returns empty for the void transform and for unknown ones. */
  private static Optional<TableLayout.Partition> toPartition(PartitionField field, Schema schema) {
    // Transforms have no public accessors, but the specification defines text such as "bucket[8]".
    String text = field.transform().toString();
    String name = StringUtils.substringBefore(text, "[");
    String column = schema.findColumnName(field.sourceId());
    return Stream.of(TableLayout.Transform.values())
        .filter(transform -> column != null && transform.name().equalsIgnoreCase(name))
        .findFirst()
        .map(transform ->
            new TableLayout.Partition(
                transform,
                column,
                NumberUtils.toInt(StringUtils.substringBetween(text, "[", "]"))));
  }
}
