package dev.lakemark.spi.storage;

import static java.util.Comparator.comparingLong;

import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A sequence of requests, which it sorts by start, selects by time and counts. */
public record RequestHistory(List<StoreRequest> requests) {
  /** The {@link StoreRequest#byteCount} of a request whose size its client does not report. */
  public static final long UNKNOWN_BYTE_COUNT = -1;

  private static final int TOO_MANY_REQUESTS = 429;

  public RequestHistory {
    requests = requests.stream().sorted(comparingLong(StoreRequest::startMicros)).toList();
  }

  /** Returns the requests that started in the interval, which includes both of its bounds. */
  public RequestHistory selectInterval(Instant start, Instant end) {
    return new RequestHistory(
        requests.subList(countBefore(toMicros(start)), countBefore(toMicros(end) + 1)));
  }

  /**
   * Returns the counts by column of time.csv. Catalog calls are not included. A sum of bytes is
   * omitted if one of its terms is unknown.
   */
  public Map<String, Long> countByColumn() {
    List<StoreRequest> all =
        requests.stream().filter(each -> each.type() != StoreRequest.Type.CATALOG).toList();
    List<StoreRequest> metadata =
        all.stream().filter(each -> each.fileKind() == FileKind.METADATA).toList();
    Map<String, Long> counts = new HashMap<>();
    for (StoreRequest.Type type :
        List.of(
            StoreRequest.Type.GET,
            StoreRequest.Type.HEAD,
            StoreRequest.Type.PUT,
            StoreRequest.Type.LIST,
            StoreRequest.Type.DELETE)) {
      counts.put(type.name().toLowerCase(Locale.ROOT) + "_requests", countRequests(type));
    }
    putTotals(counts, "store", all);
    putTotals(counts, "metadata", metadata);
    counts.put("retry_count", all.stream().filter(RequestHistory::needsRetry).count());
    counts.put(
        "files_read",
        selectSuccessful(all, StoreRequest.Type.GET).stream()
            .filter(each -> each.fileKind() == FileKind.DATA)
            .map(StoreRequest::key)
            .distinct()
            .count());
    return counts;
  }

  public long countRequests(StoreRequest.Type type) {
    return requests.stream().filter(each -> each.type() == type).count();
  }

  private static void putTotals(Map<String, Long> counts, String prefix, List<StoreRequest> all) {
    counts.put(prefix + "_requests", (long) all.size());
    putByteCount(counts, prefix + "_read_bytes", selectSuccessful(all, StoreRequest.Type.GET));
    putByteCount(counts, prefix + "_written_bytes", selectSuccessful(all, StoreRequest.Type.PUT));
  }

  private static void putByteCount(
      Map<String, Long> counts, String column, List<StoreRequest> all) {
    if (all.stream().noneMatch(each -> each.byteCount() == UNKNOWN_BYTE_COUNT)) {
      counts.put(column, all.stream().mapToLong(StoreRequest::byteCount).sum());
    }
  }

  private static List<StoreRequest> selectSuccessful(
      List<StoreRequest> all, StoreRequest.Type type) {
    return all.stream().filter(each -> each.type() == type && each.status() / 100 == 2).toList();
  }

  /** S3 throttles with the status 503, and GCS with 429. */
  private static boolean needsRetry(StoreRequest request) {
    return request.status() / 100 == 5 || request.status() == TOO_MANY_REQUESTS;
  }

  /** Returns the number of requests that started before {@code micros}, by binary search. */
  private int countBefore(long micros) {
    int low = 0;
    int high = requests.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (requests.get(middle).startMicros() < micros) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long toMicros(Instant time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, time);
  }
}
