package dev.lakemark.spi.engine;

import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.suite.PublishedDataset;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.StoredType;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Copies a user's files into Parquet with exact types. An unreadable file or a lossy conversion
 * throws an {@link EngineException}, whose message is a clause that the caller completes.
 */
public interface Importer {
  /** The name in {@link #getColumnTypes} for a blob column whose first values are not UTF-8. */
  String BINARY_TYPE = "BINARY";

  /** The files of one table. */
  sealed interface Source {}

  /**
   * One file of a source.
   *
   * @param partitionValues the partition values in its path, by lower-case column name; an empty
   *     Optional is NULL
   */
  record SourceFile(String uri, Map<String, Optional<String>> partitionValues) {
    /** Returns empty if the value is NULL, or the path has no such key. */
    public Optional<String> getPartitionValue(String key) {
      return partitionValues.getOrDefault(key, Optional.empty());
    }
  }

  /** Parquet files, whose schemas may differ. */
  record Parquet(List<SourceFile> files) implements Source {}

  /** Pipe-delimited UTF-8 text with these {@code columns} and no header. */
  record Text(List<SourceFile> files, List<String> columns) implements Source {}

  /** CSV or JSON files, whose values are known to have the types of {@code layout}. */
  record Typed(TableFormat format, List<SourceFile> files, TextLayout layout) implements Source {}

  /** Standard CSV in UTF-8, with a header. */
  record Csv(Path file) implements Source {}

  /**
   * Maps a source column to a target column.
   *
   * @param name the lower-case name in the source
   * @param isOptional whether it is NULL in a file that lacks it; otherwise that is an error
   * @param epoch the unit of an integer that encodes a date or a timestamp
   * @param mayBePadded whether trailing blanks are removed if the column is padded CHAR
   */
  record Field(
      Column column,
      String name,
      boolean isOptional,
      Optional<PublishedDataset.EpochUnit> epoch,
      boolean mayBePadded) {}

  /** What {@link #copyToParquet} wrote. {@code trimmedColumns} were padded CHAR columns. */
  record Result(long rowCount, List<String> trimmedColumns) {}

  /**
   * Returns the engine's names for the types of each stored column, by lower-case name. In a file
   * that lacks it, a column has {@link StoredType#NULL_TYPE}.
   */
  Map<String, Set<String>> getColumnTypes(Source source);

  long countRows(Source source);

  /** Writes {@code file}. {@code fields} is given the source's column names in lower case. */
  Result copyToParquet(Source source, Function<Set<String>, List<Field>> fields, Path file);

  /** Writes the registered {@code table} to {@code file}, and returns its row count. */
  long exportTable(TableSchema table, Path file);

  void writeAsCsv(Path parquet, Path csv);
}
