package dev.lakemark.spi.catalog;

import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.ColumnStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Adds Parquet files to an empty table without rewriting them. The table then owns the files, and a
 * drop or a vacuum deletes them. Only identity partitions are supported.
 */
public interface FileRegistrar extends AutoCloseable {
  /**
   * A Parquet file that has all of the table's columns.
   *
   * @param path relative to the table's data directory, and starting with {@code column=value/} for
   *     each partition column
   * @param statistics by column name; a partition column's bounds are both the partition value
   */
  record DataFile(
      String path, long byteCount, long rowCount, Map<String, ColumnStatistics> statistics) {
    public Object getPartitionValue(String column) {
      return Objects.requireNonNull(statistics.get(column), column).min();
    }
  }

  /** Stores a file at a {@link DataFile#path}. Thread-safe. */
  void writeFile(String path, byte[] content);

  /**
   * Stores the content of the immutable file {@code source} at a {@link DataFile#path}, as a hard
   * link where possible. Deleting either file does not affect the other. Thread-safe.
   */
  void cloneFile(String path, Location source, long byteCount);

  /** Adds stored files to the table in one commit. */
  void commitFiles(List<DataFile> files);

  /**
   * May be called after the last commit, to write what a long-lived table has, such as a
   * checkpoint.
   */
  default void finish() {}

  @Override
  default void close() {}
}
