package dev.lakemark.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.config.RunOptions;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.SharedTestData;
import dev.lakemark.verify.ExpectedResultProvider;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped answers of query streams and refreshed tables. */
class RefreshedQueriesTest {
  @TempDir Path directory;

  @Test
  void shippedTpchAnswersEqualRecomputedOnes() {
    assertShippedEqualRecomputed("tpch");
  }

  @Test
  @Tag("slow")
  void shippedTpcdsAnswersEqualRecomputedOnes() {
    assertShippedEqualRecomputed("tpcds");
  }

  @ParameterizedTest
  @CsvSource({"tpch, 1, .*", "tpch, 10, .*", "tpcds, 1, .*", "tpcds, 10, table_.*"})
  void shippedKeysAreCurrent(String suite, String scale, String namePattern) {
    SuiteData data = createSuiteData(suite, scale, "duckdb");
    List<VerificationQuery> queries =
        RefreshedQueries.listAll(data).stream()
            .filter(query -> query.name().matches(namePattern))
            .toList();

    assertThat(queries).isNotEmpty();
    assertThat(data.getExpectedResults().findMissing(queries)).isEmpty();
  }

  @Test
  void archiveServesOnlyItsOwnStatesAndEngine() {
    SuiteData data = createSuiteData("tpch", "1", "duckdb");
    Query query =
        data.getSuite().getQueryStreams().orElseThrow().getQueries(1, data.getScale()).get(1);
    VerificationQuery shipped = VerificationQuery.of(query).withRefreshCount(2);
    List<VerificationQuery> others =
        List.of(
            new VerificationQuery(shipped.name(), shipped.sql() + " -- edited", 2),
            shipped.withTableRefreshCounts(Map.of("orders", 2, "lineitem", 1)),
            shipped.withRefreshCount(7));

    assertThat(data.getExpectedResults().findMissing(List.of(shipped))).isEmpty();
    assertThat(data.getExpectedResults().findMissing(others)).isEqualTo(others);
    assertThat(
            createSuiteData("tpch", "1", "spark")
                .getExpectedResults()
                .findMissing(List.of(shipped)))
        .containsExactly(shipped);
  }

  @ParameterizedTest
  @CsvSource({
    "select 1 from item, 22, 0",
    "select 1 from STORE_SALES, 22, 16",
    "'select 1 from store_sales, inventory', 22, 22",
    "select 1 from web_sales, 2, 0",
    "select 1 from web_sales, 3, 3"
  })
  void queryIsComputedAtTheLastChangeOfItsTables(String sql, int refreshCount, int expectedCount) {
    var query = new VerificationQuery("q", sql, refreshCount);

    assertThat(
            createSuiteData("tpcds", "1", "duckdb")
                .getExpectedResults()
                .findMissing(List.of(query)))
        .containsExactly(query.withRefreshCount(expectedCount));
  }

  private void assertShippedEqualRecomputed(String suite) {
    SuiteData data = createSuiteData(suite, "0.01", "duckdb");
    List<VerificationQuery> queries = RefreshedQueries.listAll(data);
    ExpectedResultProvider shipped = createSuiteData(suite, "0.01", "duckdb").getExpectedResults();
    assertThat(shipped.findMissing(queries)).isEmpty();

    ExpectedResultProvider computed = data.getExpectedResults();
    computed.getStore().ignoreArchives();
    assertThat(computed.findMissing(queries)).hasSizeGreaterThan(100);
    computed.computeMissing(queries);

    for (VerificationQuery query : queries) {
      ExpectedResult expected = shipped.getExpectedResult(query).result();
      ExpectedResult actual = computed.getExpectedResult(query).result();
      var rows =
          actual
              .rows()
              .subList(actual.skippedRowCount(), actual.skippedRowCount() + actual.rowCount());
      assertThat(expected.findDifference(new QueryResult(actual.columnNames(), rows)))
          .as("%s at refresh count %s", query.name(), query.refreshCount())
          .isEmpty();
      assertThat(expected.tiedWithPrevious()).as(query.name()).isEqualTo(actual.tiedWithPrevious());
    }
  }

  private SuiteData createSuiteData(String suite, String scale, String referenceEngine) {
    var settings = new RunOptions.DataSettings(null, false, null, null, null);
    return new SuiteData(
        Suite.findByName(suite),
        ScaleFactor.parse(scale),
        RunOptions.forPreparation(directory, settings, referenceEngine),
        directory,
        ProgressListener.SILENT,
        _ -> SharedTestData.getDataset(suite),
        false);
  }
}
