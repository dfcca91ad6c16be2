package dev.lakemark.engine.duckdb.importer;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.engine.duckdb.importer.SourceScan.StoredColumn;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Detects digits that DuckDB's Parquet reader drops before a {@link LosslessCast} sees them. */
record ParquetPrecisionCheck(Session session, SourceScan scan) {
  private static final int MAX_DECIMAL_PRECISION = 38;

  /** Throws if the reader would round a value of one of the {@code fields}. */
  void requireLosslessRead(List<Importer.Field> fields) {
    QueryResult schema =
        session.execute(
            "select name, type, precision, logical_type, num_children from parquet_schema(%s)"
                .formatted(SourceScan.formatFileList(scan.files().subList(0, 1))));
    Set<String> names = fields.stream().map(Importer.Field::name).collect(Collectors.toSet());
    // The rows are the schema's tree in preorder, starting with its root.
    StoredColumn column = null;
    long descendantCount = 0;
    for (int row = 1; row < schema.getRowCount(); row++) {
      boolean isNested = descendantCount > 0;
      if (!isNested) {
        String name = schema.getString(row, 0).toLowerCase(Locale.ROOT);
        column = names.contains(name) ? scan.columns().get(name) : null;
      }
      descendantCount += schema.getLong(row, 4) - (isNested ? 1 : 0);
      if (column != null) {
        checkColumn(
            column, schema.getString(row, 1), schema.getLong(row, 2), schema.getString(row, 3));
      }
    }
  }

  private void checkColumn(
      StoredColumn column, String physicalType, long precision, String logicalType) {
    if (precision > MAX_DECIMAL_PRECISION) {
      throw new EngineException(
          "its column %s in %s is a DECIMAL with precision %s, but the maximum is %s"
              .formatted(
                  column.name(), scan.files().getFirst().uri(), precision, MAX_DECIMAL_PRECISION));
    }
    if (column.type().equals("TIMESTAMP WITH TIME ZONE") && logicalType.contains("NanoSeconds")) {
      throw createTruncationException(column);
    }
    if (!column.type().startsWith("TIMESTAMP")
        && physicalType.equals("INT96")
        && !isWrittenBySpark()) {
      throw new EngineException(
          "its column %s in %s has nested INT96 timestamps, whose nanoseconds would be truncated"
              .formatted(column.name(), scan.files().getFirst().uri()));
    }
    if (column.type().equals("TIMESTAMP") && physicalType.equals("INT96")) {
      if (supportsInt96Nanoseconds()) {
        requireWholeMicroseconds(column);
      } else if (!isWrittenBySpark()) {
        throw createTruncationException(column);
      }
    }
  }

  /** Reads INT96 as a struct, because TIMESTAMP_NS covers only the years 1677 to 2262. */
  private void requireWholeMicroseconds(StoredColumn column) {
    QueryResult lossyRows =
        session.execute(
            """
            select concat(%1$s['date'], ' ', %1$s['time']), %2$s
            from read_parquet(%3$s, %4$s, int96_as = 'struct')
            where epoch_ns(%1$s['time']) %% 1000 <> 0 limit 1\
            """
                .formatted(
                    quoteIdentifier(column.name()),
                    quoteIdentifier(SourceScan.FILE_COLUMN),
                    SourceScan.formatFileList(scan.files()),
                    SourceScan.FILE_OPTIONS));
    if (lossyRows.getRowCount() > 0) {
      throw new EngineException(
          "its column %s holds the INT96 \"%s\" in %s, which cannot be read as TIMESTAMP without loss"
              .formatted(column.name(), lossyRows.getString(0, 0), lossyRows.getString(0, 1)));
    }
  }

  private boolean supportsInt96Nanoseconds() {
    String sql =
        "select 1 from duckdb_functions() where function_name = 'read_parquet'"
            + " and list_contains(parameters, 'int96_as')";
    return session.execute(sql).getRowCount() > 0;
  }

  /** Spark's timestamps have microsecond precision, also when it stores them as INT96. */
  private boolean isWrittenBySpark() {
    String sql =
        "select count(distinct file_name) from parquet_kv_metadata(%s) where key = %s::blob"
            .formatted(
                SourceScan.formatFileList(scan.files()), quoteLiteral("org.apache.spark.version"));
    return session.execute(sql).getLong(0, 0) == scan.files().size();
  }

  private EngineException createTruncationException(StoredColumn column) {
    return new EngineException(
        ("its column %s in %s has nanosecond precision, which DuckDB 1.5 truncates; import a"
                + " local copy of the files with DuckDB 2.0, which checks each value")
            .formatted(column.name(), scan.files().getFirst().uri()));
  }
}
