package dev.lakemark.spi.table;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The partitioning, sort order and column statistics that a load gives a table.
 *
 * @param analyzed the columns to collect statistics on
 */
public record TableLayout(
    List<Partition> partitions, List<String> sortedBy, List<String> analyzed) {
  public static final TableLayout DEFAULT = new TableLayout(List.of(), List.of(), List.of());

  /** Partition transforms. As in Iceberg, months and days are counted from the epoch. */
  public enum Transform {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE
  }

  /** {@code buckets} is the bucket count or the width of a truncation, and otherwise 0. */
  public record Partition(Transform transform, String column, int buckets) {}

  public TableLayout withAnalyzedColumns(List<String> columns) {
    return new TableLayout(partitions, sortedBy, columns);
  }

  public List<String> getIdentityPartitionColumns() {
    return partitions.stream()
        .filter(partition -> partition.transform() == Transform.IDENTITY)
        .map(Partition::column)
        .toList();
  }

  /** Sorts by the partition columns first, because a writer would otherwise re-sort by them. */
  public String toOrderByClause(UnaryOperator<String> quote) {
    return sortedBy.isEmpty()
        ? ""
        : Stream.concat(getIdentityPartitionColumns().stream(), sortedBy.stream())
            .distinct()
            .map(quote)
            .collect(joining(", ", " order by ", ""));
  }
}
