package dev.lakemark.spi;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.util.function.Function;

/** Quoting and formatting in standard SQL. */
public final class Sql {
  private Sql() {}

  /** Returns a statement that Spark and Trino parse only if {@code sql} is one query. */
  public static String wrapInCte(String sql) {
    // On the same line, so that the line numbers of a syntax error stay valid.
    return "with lakemark_query as (" + sql + "\n) select 1";
  }

  public static String quoteLiteral(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  public static String quoteIdentifier(String name) {
    return quoteWith("\"", name);
  }

  /** Encloses {@code text} in {@code quote}, which is doubled inside it. */
  public static String quoteWith(String quote, String text) {
    return quote + text.replace(quote, quote + quote) + quote;
  }

  public static String formatColumnList(TableSchema table) {
    return formatColumns(table, column -> quoteIdentifier(column.name()));
  }

  /** Returns the comma-separated list of each column's {@code format}. */
  public static String formatColumns(TableSchema table, Function<Column, String> format) {
    return table.columns().stream().map(format).collect(joining(", "));
  }

  /** Escapes {@code path} for functions that expand globs. */
  public static String escapeGlob(String path) {
    return path.replaceAll("[*?\\[]", "[$0]");
  }

  /** Binary and nested types are in DuckDB's syntax: engines have no common one. */
  public static String formatType(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case FLOAT -> "REAL";
      case TEXT -> "VARCHAR";
      case BINARY -> "BLOB";
      case LIST -> formatType(type.getElementType()) + "[]";
      case MAP ->
          "MAP(%s, %s)".formatted(formatType(type.getKeyType()), formatType(type.getValueType()));
      case STRUCT ->
          type.children().stream()
              .map(field -> quoteIdentifier(field.name()) + " " + formatType(field.type()))
              .collect(joining(", ", "STRUCT(", ")"));
      default -> type.kind().name();
    };
  }
}
