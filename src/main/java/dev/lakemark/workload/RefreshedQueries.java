package dev.lakemark.workload;

import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.QueryStreams;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.verify.VerificationQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Lists the answers that runs with default parameters need after refresh functions. */
public final class RefreshedQueries {
  /** The values of {@code dmRounds} at which the ageing benchmarks run queries by default. */
  private static final List<Integer> AGEING_ROUND_COUNTS = List.of(2, 4, 6);

  /**
   * The number of queries at the start of a throughput stream that are listed in every state. The
   * refresh stream does not pause, so it usually ends before the later ones start.
   */
  private static final int OVERLAPPING_QUERY_COUNT = 6;

  private final SuiteData suiteData;
  private final RefreshSequence refreshes;
  private final List<VerificationQuery> queries = new ArrayList<>();

  private RefreshedQueries(SuiteData suiteData) {
    this.suiteData = suiteData;
    refreshes = suiteData.getRefreshSequence();
  }

  /** Throws a {@code UsageException} if the suite has no refresh rounds. */
  public static List<VerificationQuery> listAll(SuiteData suiteData) {
    RefreshedQueries list = new RefreshedQueries(suiteData);
    Suite suite = suiteData.getSuite();
    suite.getQueryStreams().ifPresentOrElse(list::addScoredTests, list::addAgedStates);
    return list.queries;
  }

  /** The composite test's streams start one round later than the throughput test's. */
  private void addScoredTests(QueryStreams streams) {
    int streamCount = streams.getStreamCount(suiteData.getScale());
    int roundLength = refreshes.getRefreshCount(1);
    int throughputEnd = refreshes.getRefreshCount(streamCount);
    int compositeEnd = throughputEnd + roundLength;
    streams.getQueries(0, suiteData.getScale()).forEach(query -> addQuery(query, IntStream.of(1)));
    for (int stream = 1; stream <= streamCount; stream++) {
      List<Query> ordered = streams.getQueries(stream, suiteData.getScale());
      addQuery(ordered.getFirst(), IntStream.of(0, roundLength));
      for (Query query : ordered.subList(1, OVERLAPPING_QUERY_COUNT)) {
        addQuery(query, IntStream.range(0, compositeEnd));
      }
      ordered.forEach(query -> addQuery(query, IntStream.of(throughputEnd, compositeEnd)));
    }
    IntStream.rangeClosed(1, compositeEnd).forEach(this::addChecksums);
  }

  /** Each function of the first round is also a benchmark. */
  private void addAgedStates() {
    IntStream.rangeClosed(1, refreshes.getRefreshCount(1)).forEach(this::addChecksums);
    for (int roundCount : AGEING_ROUND_COUNTS) {
      int refreshCount = refreshes.getRefreshCount(roundCount);
      addChecksums(refreshCount);
      suiteData.getQueries().forEach(query -> addQuery(query, IntStream.of(refreshCount)));
    }
  }

  private void addQuery(Query query, IntStream refreshCounts) {
    refreshCounts.mapToObj(VerificationQuery.of(query)::withRefreshCount).forEach(queries::add);
  }

  private void addChecksums(int refreshCount) {
    refreshes.getModifiedTables().stream()
        .map(table -> VerificationQuery.forChecksum(table).withRefreshCount(refreshCount))
        .forEach(queries::add);
  }
}
