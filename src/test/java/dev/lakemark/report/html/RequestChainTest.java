package dev.lakemark.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.result.Metrics;
import dev.lakemark.result.StatementRecord.Scope;
import dev.lakemark.result.StoreRequestLog;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RequestChainTest {
  @Test
  void followsLastEndingRequestBackFromFirstDataByte() {
    RequestChain chain =
        RequestChain.of(
            createLog(
                createRequest(StoreRequest.Type.CATALOG, "loadTable", 0, 20),
                createRequest(StoreRequest.Type.GET, "list.avro", 25, 55),
                createRequest(StoreRequest.Type.GET, "fast.avro", 60, 70),
                createRequest(StoreRequest.Type.GET, "slow.avro", 60, 160),
                createRequest(StoreRequest.Type.GET, "other-table.avro", 100, 300),
                createRequest(StoreRequest.Type.HEAD, "a.parquet", 165, 195),
                createRequest(StoreRequest.Type.GET, "b.parquet", 198, 330),
                createRequest(StoreRequest.Type.GET, "a.parquet", 200, 231),
                createRequest(StoreRequest.Type.GET, "late.avro", 340, 350)));

    assertThat(chain.requests())
        .extracting(StoreRequest::key)
        .containsExactly("loadTable", "list.avro", "slow.avro", "a.parquet");
    assertThat(chain.describe())
        .isEqualTo(
            "The first data byte came at 230 ms, after 4 sequential round trips (1 catalog call, 2 metadata GETs, 1 data file HEAD) that took 180 ms, or 45% of this execution's 400 ms.");
  }

  @Test
  void lateRecordedEndStaysInChainWithoutCountingTwice() {
    RequestChain chain =
        RequestChain.of(
            createLog(
                createRequest(StoreRequest.Type.GET, "a.json", 0, 31),
                createRequest(StoreRequest.Type.GET, "a.parquet", 30, 60)));
    assertThat(chain.requests()).hasSize(1);
    assertThat(chain.sumMillis()).isEqualTo(30);
  }

  @Test
  void throttledDataRequestIsPartOfChain() {
    StoreRequest throttled =
        new StoreRequest(
            StoreRequest.Type.GET, "a.parquet", FileKind.DATA, 0, 9000, 9000, 0, 503, false);
    assertThat(
            RequestChain.of(
                    createLog(
                        throttled, createRequest(StoreRequest.Type.GET, "a.parquet", 100, 131)))
                .describe())
        .startsWith("The first data byte came at 130 ms, after 1 round trip (1 failed request)");
  }

  @Test
  void deferredCatalogCallsAreSummedSeparately() {
    StoreRequestLog log =
        createLog(
            createRequest(StoreRequest.Type.GET, "a.parquet", 0, 31),
            createRequest(StoreRequest.Type.CATALOG, StoreRequest.DEFERRED_CALL_KEY, 40, 45),
            createRequest(StoreRequest.Type.CATALOG, StoreRequest.DEFERRED_CALL_KEY, 45, 50));
    assertThat(RequestChain.of(log).describe())
        .endsWith(
            "before it. Catalog calls took 10.0 ms in 2 round trips, simulated after the statement instead of during it.");
  }

  @Test
  void describesStepsWithoutMetadataOrData() {
    assertThat(RequestChain.of(createLog()).describe()).isEqualTo("The step sent no requests.");
    assertThat(
            RequestChain.of(createLog(createRequest(StoreRequest.Type.PUT, "a.parquet", 0, 61)))
                .describe())
        .isEqualTo("The first data byte came at 60.0 ms, with no request before it.");
    assertThat(
            RequestChain.of(
                    createLog(
                        createRequest(StoreRequest.Type.LIST, "log/", 0, 60),
                        createRequest(StoreRequest.Type.GET, "0.json", 60, 100)))
                .describe())
        .isEqualTo(
            "No data file was read or written; the step had 2 sequential round trips (1 listing, 1 metadata GET) that took 100 ms, or 25% of this execution's 400 ms.");
  }

  @Test
  void randomLogsGiveSequentialChainsAndBoundedTimelines() {
    Random random = new Random(1);
    for (int trial = 0; trial < 30; trial++) {
      List<StoreRequest> requests = new ArrayList<>();
      int requestCount = 1 + random.nextInt(3000);
      for (int i = 0; i < requestCount; i++) {
        String key = i + (i > requestCount / 2 && random.nextBoolean() ? ".parquet" : ".avro");
        requests.add(
            createRequest(StoreRequest.Type.GET, key, 2L * i, 2L * i + 2 + random.nextInt(100)));
      }
      StoreRequestLog log = createLog(requests.toArray(StoreRequest[]::new));

      RequestChain chain = RequestChain.of(log);
      ReportModel.Timeline timeline = new TimelineMapper().toModel(log, 100);

      assertThat(chain.sumMillis())
          .isBetween(0.0, chain.findFirstDataMillis().orElse(2.0 * requestCount + 100));
      for (int i = 1; i < chain.requests().size(); i++) {
        assertThat(chain.requests().get(i).startMicros())
            .isGreaterThanOrEqualTo(chain.requests().get(i - 1).firstByteMicros());
      }
      assertThat(timeline.bars()).hasSizeLessThanOrEqualTo(100);
      assertThat(timeline.requestCount()).isEqualTo(requestCount);
      assertThat(timeline.bars().stream().mapToLong(ReportModel.Bar::bytes).sum())
          .isEqualTo(100L * timeline.shownCount());
    }
  }

  /** Returns a request whose transfer takes the last millisecond. */
  static StoreRequest createRequest(
      StoreRequest.Type type, String key, long startMillis, long endMillis) {
    FileKind kind = key.endsWith(".parquet") ? FileKind.DATA : FileKind.METADATA;
    return new StoreRequest(
        type,
        key,
        kind,
        1000 * startMillis,
        1000 * (endMillis - 1),
        1000 * endMillis,
        100,
        200,
        false);
  }

  private static StoreRequestLog createLog(StoreRequest... requests) {
    return createLog("", requests);
  }

  static StoreRequestLog createLog(String runId, StoreRequest... requests) {
    return new StoreRequestLog(
        runId, "q02", Scope.of("", Metrics.EMPTY), 0, 400_000, requests.length, List.of(requests));
  }
}
