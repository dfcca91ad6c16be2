package dev.lakemark.spi.table;

import java.util.List;

/** The name, columns and layout of a table, independent of its format and catalog. */
public record TableSchema(String name, List<Column> columns, TableLayout layout) {
  public TableSchema {
    columns = List.copyOf(columns);
  }

  public TableSchema(String name, List<Column> columns) {
    this(name, columns, TableLayout.DEFAULT);
  }

  public TableSchema withLayout(TableLayout newLayout) {
    return new TableSchema(name, columns, newLayout);
  }

  public List<String> getColumnNames() {
    return columns.stream().map(Column::name).toList();
  }

  public boolean hasBinaryOrNestedColumns() {
    return columns.stream().map(Column::type).anyMatch(ColumnType::isBinaryOrNested);
  }

  public static TableSchema of(String name, Column... columns) {
    return new TableSchema(name, List.of(columns));
  }
}
