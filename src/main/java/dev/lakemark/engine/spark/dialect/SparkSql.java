package dev.lakemark.engine.spark.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;

/** Literals, identifiers and types in Spark SQL, which all differ from standard SQL. */
public final class SparkSql {

  private SparkSql() {}

  public static String quoteLiteral(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  public static String quoteIdentifier(String name) {
    return Sql.quoteWith("`", name);
  }

  public static String formatColumnDefinitions(TableSchema table) {
    return Sql.formatColumns(
        table, column -> quoteIdentifier(column.name()) + " " + formatType(column.type()));
  }

  static String formatType(ColumnType type) {
    return switch (type.kind()) {
      case TIMESTAMP -> "timestamp_ntz";
      case TEXT -> "string";
      case FLOAT -> "float";
      case BINARY -> "binary";
      case LIST -> "array<" + formatType(type.getElementType()) + ">";
      case MAP ->
          "map<%s, %s>".formatted(formatType(type.getKeyType()), formatType(type.getValueType()));
      case STRUCT ->
          type.children().stream()
              .map(field -> quoteIdentifier(field.name()) + ": " + formatType(field.type()))
              .collect(joining(", ", "struct<", ">"));
      default -> Sql.formatType(type);
    };
  }

  static String buildCastList(TableSchema table) {
    return Sql.formatColumns(
        table,
        column ->
            "cast(%1$s as %2$s) as %1$s"
                .formatted(quoteIdentifier(column.name()), formatType(column.type())));
  }

  /** Maps the columns of {@code query} by position and casts them, as an INSERT does. */
  static String castToTable(TableSchema table, String query) {
    String names = Sql.formatColumns(table, column -> quoteIdentifier(column.name()));
    return "select %s from (%s) as source (%s)".formatted(buildCastList(table), query, names);
  }
}
