package dev.lakemark.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.generate.GeneratorPreloader;
import dev.lakemark.parquet.Compression;
import dev.lakemark.parquet.RowGroup;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SampleTable;
import dev.lakemark.testing.SharedTestData;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.workload.SuiteData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the checksums of generated files with the shipped ones, which SQL engines computed. */
class DatasetChecksumTest {
  @ParameterizedTest
  @CsvSource({"tpch, 0.01", "tpcds, 0.01", "clickbench, 0.001"})
  void scanOfEachTableEqualsItsShippedChecksum(String name, String scale, @TempDir Path directory) {
    Suite suite = Suite.findByName(name);
    SuiteData data = createSuiteData(suite, scale, SharedTestData.WORK_DIRECTORY, directory);

    for (TableSchema table : suite.getTables()) {
      SourcedResult expected =
          data.getExpectedResults().getExpectedResult(VerificationQuery.forChecksum(table));
      QueryResult actual =
          new FileChecksum().compute(table, data.getOrCreateDataset()).orElseThrow();

      assertThat(expected.source()).isEqualTo("the shipped answers");
      assertThat(expected.result().findDifference(actual)).as(table.name()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"tpch, 0.002", "tpcds, 0.011", "clickbench, 0.002", "cdc, 0.002"})
  void generationStoresTheRequestedChecksums(String name, String scale, @TempDir Path directory) {
    Suite suite = Suite.findByName(name);
    SuiteData data = createSuiteData(suite, scale, directory, directory);
    List<VerificationQuery> queries =
        suite.getTables().stream().map(VerificationQuery::forChecksum).toList();
    List<VerificationQuery> unrequested = queries.subList(1, Math.min(2, queries.size()));
    GeneratorPreloader.startPreloading(suite, ScaleFactor.parse(scale));

    data.getExpectedResults()
        .createDataset(queries.stream().filter(query -> !unrequested.contains(query)).toList());

    assertThat(data.getExpectedResults().findMissing(queries)).isEqualTo(unrequested);
    for (TableSchema table : suite.getTables()) {
      SourcedResult stored =
          data.getExpectedResults().getExpectedResult(VerificationQuery.forChecksum(table));
      QueryResult scanned =
          new FileChecksum().compute(table, data.getOrCreateDataset()).orElseThrow();
      assertThat(stored.result().findDifference(scanned)).as(table.name()).isEmpty();
    }
  }

  @Test
  void generatorHasAChecksumOnlyAfterItsLastUnit() throws IOException {
    int rowCount = 10_000;
    ChecksumGenerator generator = new ChecksumGenerator(new SampleTable(rowCount));
    RowGroup rowGroup = new RowGroup(Compression.NONE);

    rowGroup.encode(generator, 0, rowCount - 1);
    assertThat(generator.findChecksum()).isEmpty();
    rowGroup.encode(generator, rowCount - 1, rowCount);

    String sql =
        TableChecksum.buildSql(
            generator.schema(), "(%s FROM range(%s) t(i))".formatted(SampleTable.SQL, rowCount));
    String actual =
        generator.findChecksum().orElseThrow().rows().getFirst().stream()
            .map(value -> value + "|")
            .collect(joining());
    assertThat(PlainDuckDb.queryLines(sql)).containsExactly(actual);
  }

  private static SuiteData createSuiteData(
      Suite suite, String scale, Path workDirectory, Path tempDirectory) {
    var settings =
        new RunOptions.DataSettings(
            null, suite.getPublishedDataset().isPresent(), null, null, null);
    RunOptions options = RunOptions.forPreparation(workDirectory, settings, "duckdb");
    return SuiteData.forPreparation(
        suite, ScaleFactor.parse(scale), options, tempDirectory, ProgressListener.SILENT);
  }
}
