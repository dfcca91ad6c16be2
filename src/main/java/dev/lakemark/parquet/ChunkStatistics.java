package dev.lakemark.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Optional;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Combines the statistics of a column chunk's pages, for the footer and the column index. */
final class ChunkStatistics {
  /** Longer bounds are omitted, because every reader loads the whole footer. */
  private static final int MAX_RANGE_BYTES = 4096;

  private static final ByteBuffer NO_BOUND = ByteBuffer.allocate(0);

  /**
   * The statistics of one data page.
   *
   * @param range null if the page has only NULLs, or has a NaN
   */
  record PageStatistics(int nullCount, int nonNullCount, @Nullable ValueRange range) {}

  private final ColumnIndex index =
      new ColumnIndex(
          new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED);
  private long nullCount;
  private @Nullable ValueRange chunkRange;
  private @Nullable ValueRange previousRange;
  private boolean hasUnboundedPage;
  private boolean ascending = true;
  private boolean descending = true;

  void addPage(PageStatistics page) {
    ValueRange range = page.range();
    nullCount += page.nullCount();
    index.addToNull_pages(page.nonNullCount() == 0);
    index.addToNull_counts(page.nullCount());
    index.addToMin_values(range == null ? NO_BOUND : range.min().toBuffer());
    index.addToMax_values(range == null ? NO_BOUND : range.max().toBuffer());
    if (range == null || range.getByteCount() > MAX_RANGE_BYTES) {
      hasUnboundedPage |= page.nonNullCount() > 0;
      return;
    }
    if (previousRange != null) {
      ascending &= range.isAtLeast(previousRange);
      descending &= previousRange.isAtLeast(range);
    }
    previousRange = range;
    chunkRange = chunkRange == null ? range : chunkRange.span(range);
  }

  /** With {@code signed}, also sets the bounds that readers of format versions below 2.4 use. */
  Statistics toStatistics(boolean signed) {
    Statistics statistics = new Statistics().setNull_count(nullCount);
    if (chunkRange != null && !hasUnboundedPage) {
      statistics.min_value = chunkRange.min().toBuffer();
      statistics.max_value = chunkRange.max().toBuffer();
      if (signed) {
        statistics.min = statistics.min_value;
        statistics.max = statistics.max_value;
      }
    }
    return statistics;
  }

  Optional<ColumnIndex> toColumnIndex() {
    if (chunkRange == null || hasUnboundedPage) {
      return Optional.empty();
    }
    if (ascending || descending) {
      index.setBoundary_order(ascending ? BoundaryOrder.ASCENDING : BoundaryOrder.DESCENDING);
    }
    return Optional.of(index);
  }
}
