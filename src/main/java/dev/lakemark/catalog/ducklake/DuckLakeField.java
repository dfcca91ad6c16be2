package dev.lakemark.catalog.ducklake;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column or nested field of a DuckLake table. Its id is the field id in Parquet files.
 *
 * @param type empty if Lakemark has no type for it
 * @param initialDefault the value in rows that were written before the field was added
 */
record DuckLakeField(
    long id,
    String name,
    String typeName,
    Optional<ColumnType> type,
    Optional<String> initialDefault,
    List<DuckLakeField> children) {
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+), ?(\\d+)\\)");

  /** Returns the top-level columns of a table at {@code snapshotId}. */
  static List<DuckLakeField> readColumns(MetadataSession metadata, long tableId, long snapshotId) {
    return selectChildren(
        metadata.queryRows(
            "select * from ducklake_column where table_id = %s and %s order by column_order"
                .formatted(tableId, MetadataSession.buildValidPredicate(snapshotId))),
        -1);
  }

  private static List<DuckLakeField> selectChildren(List<MetadataSession.Row> rows, long parentId) {
    return rows.stream()
        .filter(row -> row.getLong("parent_column") == parentId)
        .map(row -> {
          List<DuckLakeField> children = selectChildren(rows, row.getLong("column_id"));
          String typeName = row.getString("column_type").toLowerCase(Locale.ROOT);
          return new DuckLakeField(
              row.getLong("column_id"),
              row.getString("column_name"),
              typeName,
              Optional.ofNullable(findType(typeName, children)),
              row.findString("initial_default"),
              children);
        })
        .toList();
  }

  private static @Nullable ColumnType findType(String typeName, List<DuckLakeField> children) {
    if (children.stream().anyMatch(child -> child.type.isEmpty())) {
      return null;
    }
    Matcher decimal = DECIMAL.matcher(typeName);
    if (decimal.matches()) {
      return ColumnType.decimal(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (typeName) {
      case "boolean" -> ColumnType.BOOLEAN;
      case "int8", "uint8", "int16" -> ColumnType.SMALLINT;
      case "uint16", "int32" -> ColumnType.INTEGER;
      case "uint32", "int64" -> ColumnType.BIGINT;
      case "float32" -> ColumnType.FLOAT;
      case "float64" -> ColumnType.DOUBLE;
      case "varchar" -> ColumnType.TEXT;
      case "blob" -> ColumnType.BINARY;
      case "date" -> ColumnType.DATE;
      case "timestamp", "timestamptz", "timestamp_s", "timestamp_ms", "timestamp_us" ->
          ColumnType.TIMESTAMP;
      case "list" -> ColumnType.list(children.getFirst().getType());
      case "map" -> ColumnType.map(children.getFirst().getType(), children.getLast().getType());
      case "struct" ->
          ColumnType.struct(
              children.stream().map(child -> new Column(child.name, child.getType())).toList());
      default -> null;
    };
  }

  /** Returns the type of a field that is not ignored. */
  ColumnType getType() {
    return type.orElseThrow();
  }

  /** Returns the type in DuckDB's SQL. */
  String formatSqlType() {
    return switch (typeName) {
      case "int8" -> "tinyint";
      case "float32" -> "float";
      case "float64" -> "double";
      case "list" -> children.getFirst().formatSqlType() + "[]";
      case "map" ->
          children.stream().map(DuckLakeField::formatSqlType).collect(joining(", ", "map(", ")"));
      case "struct" ->
          children.stream()
              .map(child -> Sql.quoteIdentifier(child.name) + " " + child.formatSqlType())
              .collect(joining(", ", "struct(", ")"));
      default -> DECIMAL.matcher(typeName).matches() ? typeName : Sql.quoteIdentifier(typeName);
    };
  }

  /** Converts a scalar that may have been stored before the field's type was promoted. */
  Object promoteValue(Object value) {
    return switch (value) {
      case ResultValues.Binary binary -> HexFormat.of().parseHex(binary.hex());
      case Number number when getType().equals(ColumnType.DOUBLE) -> number.doubleValue();
      case Number number when getType().kind() == ColumnType.Kind.DECIMAL ->
          new BigDecimal(number.toString()).setScale(getType().scale());
      case LocalDate date when getType().equals(ColumnType.TIMESTAMP) -> date.atStartOfDay();
      default -> value;
    };
  }

  /** Parses a default or a partition value of a scalar field. */
  @Nullable Object parseValue(MetadataSession metadata, Optional<String> text) {
    return text.map(
            literal -> "select %s::%s".formatted(Sql.quoteLiteral(literal), formatSqlType()))
        .map(sql -> metadata.execute(sql).rows().getFirst().getFirst())
        .map(this::promoteValue)
        .orElse(null);
  }
}
