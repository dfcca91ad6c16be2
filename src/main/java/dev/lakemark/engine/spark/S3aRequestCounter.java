package dev.lakemark.engine.spark;

import dev.lakemark.spi.storage.RequestCounter;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsSupport;

/**
 * Counts requests with the statistics of the S3A file system that a local Spark uses. The SDK
 * reports the total. S3A counts the types itself, and misses retries, multipart uploads and some
 * GET requests, so the types are reported only if the total confirms them.
 */
final class S3aRequestCounter implements RequestCounter {
  private static final String TOTAL_COLUMN = "store_requests";
  private static final String GET_COLUMN = "get_requests";
  private static final String PUT_COLUMN = "put_requests";
  private static final String DELETE_COLUMN = "delete_requests";
  private static final String TOTAL_COUNTER = "store_io_request";

  /** Like {@link #TOTAL_COUNTER}, without the SDK's retries. */
  private static final String CALL_COUNTER = "audit_request_execution";

  private static final String UPLOADED_BYTES_COUNTER = "object_put_bytes";
  private static final Map<String, List<String>> COUNTERS_BY_TYPE_COLUMN =
      Map.ofEntries(
          Map.entry(GET_COLUMN, List.of("action_http_get_request")),
          Map.entry("head_requests", List.of("action_http_head_request")),
          Map.entry(
              "list_requests", List.of("object_list_request", "object_continue_list_request")),
          Map.entry(PUT_COLUMN, List.of("object_put_request", "object_copy_requests")),
          Map.entry(DELETE_COLUMN, List.of("object_delete_request", "object_bulk_delete_request")));

  private final Map<String, Long> counters;
  private final NavigableMap<Instant, Map<String, Long>> samples = new ConcurrentSkipListMap<>();

  /** {@code counters} is a live view of the file system's statistics. */
  S3aRequestCounter(Map<String, Long> counters) {
    this.counters = counters;
  }

  /** Returns empty unless all tasks share one S3A file system for {@code uri}. */
  static Optional<RequestCounter> start(String uri, Configuration conf) {
    try {
      Path path = new Path(uri);
      String cacheKey = "fs." + path.toUri().getScheme() + ".impl.disable.cache";
      if (conf.getBoolean(cacheKey, false)) {
        return Optional.empty();
      }
      IOStatistics statistics = IOStatisticsSupport.retrieveIOStatistics(path.getFileSystem(conf));
      return statistics != null && statistics.counters().containsKey(TOTAL_COUNTER)
          ? Optional.of(new S3aRequestCounter(statistics.counters()))
          : Optional.empty();
    } catch (IOException _) {
      // The step that needs the file system reports the cause.
      return Optional.empty();
    }
  }

  @Override
  public void markStepBoundary() {
    Map<String, Long> sample = new HashMap<>();
    Consumer<String> copy = name -> sample.put(name, counters.getOrDefault(name, 0L));
    List.of(TOTAL_COUNTER, CALL_COUNTER, UPLOADED_BYTES_COUNTER).forEach(copy);
    COUNTERS_BY_TYPE_COLUMN.values().forEach(names -> names.forEach(copy));
    samples.put(Instant.now(), sample);
  }

  @Override
  public Map<String, Long> getCounts(Instant start, Instant end) {
    NavigableMap<Instant, Map<String, Long>> within = samples.subMap(start, true, end, true);
    if (within.isEmpty()) {
      return Map.of();
    }
    Map<String, Long> before = within.firstEntry().getValue();
    Map<String, Long> after = within.lastEntry().getValue();
    return convertToColumns(name -> after.getOrDefault(name, 0L) - before.getOrDefault(name, 0L));
  }

  /** {@code increase} returns how much the counter of a name has grown. */
  static Map<String, Long> convertToColumns(ToLongFunction<String> increase) {
    Map<String, Long> counts = new HashMap<>();
    COUNTERS_BY_TYPE_COLUMN.forEach(
        (column, names) -> counts.put(column, names.stream().mapToLong(increase).sum()));
    long total = increase.applyAsLong(TOTAL_COUNTER);
    long untypedCount = total - counts.values().stream().mapToLong(Long::longValue).sum();
    long uploadedBytes = increase.applyAsLong(UPLOADED_BYTES_COUNTER);
    boolean isReadOnly =
        counts.getOrDefault(PUT_COLUMN, 0L) + counts.getOrDefault(DELETE_COLUMN, 0L) + uploadedBytes
            == 0;
    if (total != increase.applyAsLong(CALL_COUNTER) || (untypedCount != 0 && !isReadOnly)) {
      return Map.of(TOTAL_COLUMN, total);
    }
    // Without retries and writes, the remainder can only be GET requests of streams.
    counts.merge(GET_COLUMN, untypedCount, Long::sum);
    counts.put(TOTAL_COLUMN, total);
    counts.put("store_written_bytes", uploadedBytes);
    return Map.copyOf(counts);
  }
}
