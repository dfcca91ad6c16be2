package dev.lakemark.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The counters are from Spark's steps on Hadoop 3.5, and the expected counts from their store. */
class S3aRequestCounterTest {
  @Test
  void writeWhoseTypesAddUpHasTypesAndBytes() {
    Map<String, Long> counters =
        Map.of(
            "store_io_request", 89L,
            "audit_request_execution", 89L,
            "action_http_head_request", 37L,
            "object_list_request", 36L,
            "object_put_request", 7L,
            "object_copy_requests", 4L,
            "object_delete_request", 4L,
            "object_bulk_delete_request", 1L,
            "object_put_bytes", 38_697L);

    assertThat(convertToColumns(counters))
        .isEqualTo(
            Map.of(
                "store_requests", 89L,
                "get_requests", 0L,
                "head_requests", 37L,
                "list_requests", 36L,
                "put_requests", 11L,
                "delete_requests", 5L,
                "store_written_bytes", 38_697L));
  }

  @Test
  void readCountsTheRemainderAsGetRequests() {
    assertThat(convertToColumns(createReadCounters(12)))
        .containsEntry("get_requests", 5L)
        .containsEntry("head_requests", 5L)
        .containsEntry("list_requests", 2L);
  }

  @Test
  void stepWithARetryHasOnlyTheTotal() {
    assertThat(convertToColumns(createReadCounters(13))).isEqualTo(Map.of("store_requests", 13L));
  }

  @Test
  void writeWithARemainderHasOnlyTheTotal() {
    Map<String, Long> counters =
        Map.of(
            "store_io_request", 23L,
            "audit_request_execution", 23L,
            "action_http_head_request", 9L,
            "object_list_request", 8L,
            "object_put_request", 3L,
            "object_copy_requests", 1L,
            "object_delete_request", 1L);

    assertThat(convertToColumns(counters)).isEqualTo(Map.of("store_requests", 23L));
  }

  private static Map<String, Long> createReadCounters(long attemptCount) {
    return Map.of(
        "store_io_request", attemptCount,
        "audit_request_execution", 12L,
        "action_http_get_request", 3L,
        "action_http_head_request", 5L,
        "object_list_request", 2L);
  }

  private static Map<String, Long> convertToColumns(Map<String, Long> counters) {
    return S3aRequestCounter.convertToColumns(name -> counters.getOrDefault(name, 0L));
  }
}
