package dev.lakemark.catalog.ducklake;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.lakemark.catalog.ducklake.MetadataSession.Row;
import dev.lakemark.spi.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A metadata table with the inlined rows of one schema version. Its columns are the row id, the
 * begin and end snapshots, and then {@code fields}.
 *
 * @param storedColumns the result of DESCRIBE
 */
record InlinedTable(
    MetadataSession metadata,
    String name,
    long snapshotId,
    List<Row> storedColumns,
    List<DuckLakeField> fields) {
  private static final int SYSTEM_COLUMN_COUNT = 3;

  /** Lists those of the table's schema versions up to {@code snapshotId}. */
  static List<InlinedTable> listAll(MetadataSession metadata, long tableId, long snapshotId) {
    return metadata
        .queryRows(
            """
            select table_name, (
              select max(begin_snapshot) from ducklake_schema_versions v
              where v.table_id = i.table_id and v.schema_version <= i.schema_version) as since
            from ducklake_inlined_data_tables i where table_id = %s and schema_version <= (
              select schema_version from ducklake_snapshot where snapshot_id = %s)
            """
                .formatted(tableId, snapshotId))
        .stream()
        .map(row ->
            new InlinedTable(
                metadata,
                row.getString("table_name"),
                snapshotId,
                metadata.queryRows("describe " + Sql.quoteIdentifier(row.getString("table_name"))),
                DuckLakeField.readColumns(metadata, tableId, row.getLong("since"))))
        .toList();
  }

  String getBeginColumn() {
    return getStoredName(1);
  }

  String getEndColumn() {
    return getStoredName(2);
  }

  boolean hasLiveRows() {
    return metadata.execute("select 1 " + buildLiveRowsClause() + " limit 1").getRowCount() > 0;
  }

  /** Passes the live rows to {@code consumer}, with the values of {@code columns}. */
  void readRows(List<DuckLakeField> columns, Consumer<List<@Nullable Object>> consumer) {
    if (!hasLiveRows()) {
      return;
    }
    List<DuckLakeField> selected =
        fields.stream().filter(field -> findIndex(columns, field) >= 0).toList();
    String sql =
        Stream.concat(selected.stream().map(this::buildCast), Stream.of("1"))
            .collect(joining(", ", "select ", " " + buildLiveRowsClause()));
    for (List<@Nullable Object> row : metadata.execute(sql).rows()) {
      consumer.accept(convertFields(row, selected, columns));
    }
  }

  /** Returns a select list with DuckDB's types, which other databases partly store as text. */
  String buildTypedColumnList() {
    return Stream.concat(
            IntStream.range(0, SYSTEM_COLUMN_COUNT).mapToObj(this::getStoredName),
            fields.stream().map(this::buildCast))
        .collect(joining(", "));
  }

  private String buildCast(DuckLakeField field) {
    int index = SYSTEM_COLUMN_COUNT + fields.indexOf(field);
    // PostgreSQL's text cannot hold a zero byte, so DuckLake stores strings as bytes there.
    boolean isEncoded =
        storedColumns.get(index).getString("column_type").equals("BLOB")
            && field.typeName().matches("varchar|json");
    return (isEncoded ? "decode(%1$s)::%2$s as %1$s" : "%1$s::%2$s as %1$s")
        .formatted(getStoredName(index), field.formatSqlType());
  }

  private String buildLiveRowsClause() {
    return "from %1$s where %2$s <= %4$s and (%3$s is null or %3$s > %4$s)"
        .formatted(Sql.quoteIdentifier(name), getBeginColumn(), getEndColumn(), snapshotId);
  }

  private String getStoredName(int index) {
    return Sql.quoteIdentifier(storedColumns.get(index).getString("column_name"));
  }

  private List<@Nullable Object> convertFields(
      List<?> values, List<DuckLakeField> stored, List<DuckLakeField> expected) {
    List<@Nullable Object> converted = new ArrayList<>(expected.size());
    for (DuckLakeField field : expected) {
      int index = findIndex(stored, field);
      converted.add(
          index < 0
              ? field.parseValue(metadata, field.initialDefault())
              : convertValue(values.get(index), stored.get(index), field));
    }
    return converted;
  }

  private @Nullable Object convertValue(
      @Nullable Object value, DuckLakeField stored, DuckLakeField expected) {
    if (!(value instanceof List<?> items)) {
      return value == null ? null : expected.promoteValue(value);
    }
    return switch (expected.getType().kind()) {
      case LIST ->
          items.stream()
              .map(item ->
                  convertValue(item, stored.children().getFirst(), expected.children().getFirst()))
              .toList();
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (Object item : items) {
          var entry = convertFields((List<?>) item, stored.children(), expected.children());
          entries.put(entry.getFirst(), entry.getLast());
        }
        yield entries;
      }
      default -> convertFields(items, stored.children(), expected.children());
    };
  }

  private static int findIndex(List<DuckLakeField> fields, DuckLakeField field) {
    return Iterables.indexOf(fields, each -> each.id() == field.id());
  }
}
