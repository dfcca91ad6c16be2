package dev.lakemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.config.RunOptions;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.suite.Pipeline;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.workload.SuiteData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineAnswersTest {
  @Test
  void sharedSubqueriesGiveTheAnswersOfTheWholeStatements(@TempDir Path directory) {
    Suite suite = Suite.findByName("elt");
    Pipeline pipeline = suite.getPipeline().orElseThrow();
    var settings = new RunOptions.DataSettings(null, false, null, null, null);
    RunOptions options = RunOptions.forPreparation(directory, settings, "duckdb");
    SuiteData data =
        SuiteData.forPreparation(
            suite, ScaleFactor.parse("0.02"), options, directory, ProgressListener.SILENT);
    List<VerificationQuery> queries =
        List.of(
            VerificationQuery.forChecksum(pipeline, 0),
            VerificationQuery.forChecksum(pipeline, pipeline.merges().size()),
            VerificationQuery.forReport(pipeline));
    assertThat(queries.getLast().sql()).contains(pipeline.listSharedSubqueries());

    data.getExpectedResults().computeMissing(queries);

    try (ReferenceEngine engine = data.startReferenceEngine("duckdb")) {
      for (VerificationQuery query : queries) {
        SourcedResult shared = data.getExpectedResults().getExpectedResult(query);
        assertThat(shared.source()).startsWith("answers computed");
        assertThat(shared.result().findDifference(engine.runQuery(query.sql()))).isEmpty();
      }
    }
  }
}
