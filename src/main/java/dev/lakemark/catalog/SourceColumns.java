package dev.lakemark.catalog;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Selects the columns of a user's table that Lakemark reads. */
public final class SourceColumns {
  /**
   * A top-level column as its table format declares it.
   *
   * @param type empty if Lakemark has no type for it
   */
  public record Declared(String name, String typeName, Optional<ColumnType> type) {}

  private SourceColumns() {}

  /**
   * Returns the schema without the request's ignored columns, and without partitions on them.
   *
   * @throws UsageException if an ignored column is unknown, another's type is unsupported, or none
   *     remains
   */
  public static TableSchema buildSchema(
      SourceRequest request, List<Declared> declared, List<TableLayout.Partition> partitions) {
    for (String ignored : new TreeSet<>(request.ignoredColumns())) {
      if (declared.stream().noneMatch(column -> column.name().equalsIgnoreCase(ignored))) {
        throw new UsageException(
            "ignore_columns names %s.%s, which is no column of it."
                .formatted(request.name(), ignored));
      }
    }
    List<Column> columns =
        declared.stream()
            .filter(column -> !isIgnored(request, column.name()))
            .map(column -> new Column(column.name(), getSupportedType(request.name(), column)))
            .toList();
    if (columns.isEmpty()) {
      throw new UsageException("ignore_columns names all of its columns.");
    }
    var remaining = partitions.stream().filter(key -> !isIgnored(request, key.column())).toList();
    return new TableSchema(
        request.name(), columns, new TableLayout(remaining, List.of(), List.of()));
  }

  private static boolean isIgnored(SourceRequest request, String column) {
    return request.ignoredColumns().contains(column.toLowerCase(Locale.ROOT));
  }

  private static ColumnType getSupportedType(String table, Declared column) {
    return column
        .type()
        .filter(type -> type.getDepth() <= ColumnType.MAX_DEPTH)
        .orElseThrow(() ->
            new UsageException(
                "%s.%s has the type %s, which Lakemark cannot check. List it under ignore_columns."
                    .formatted(table, column.name(), column.typeName())));
  }
}
