package dev.lakemark.report;

import static dev.lakemark.result.TestExecutions.createFailed;
import static dev.lakemark.result.TestExecutions.createPassed;
import static dev.lakemark.result.TestExecutions.withMetrics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.report.comparability.Comparability;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.console.ConsoleSummary;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.Status;
import dev.lakemark.result.TestExecutions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class WriterMatrixTest {
  @Test
  void matrixHasTheMeansOfTheCommonStepsAndTheFiles() {
    List<Execution> executions = new ArrayList<>();
    addRun(executions, createRun("duckdb", "duckdb"), 8, 10, 40, 500);
    addRun(executions, createRun("duckdb", "spark"), 90, 20, 80, 500);
    addRun(executions, createRun("polars", "spark"), 90, 100, 400);
    executions.add(createFailed(createRun("polars", "spark"), "q2", Status.WRONG, "differs"));

    assertThat(ConsoleSummary.format(executions).lines().map(StringUtils::normalizeSpace))
        .containsSequence(
            "Writer by reader, geometric mean of 2 of 3 steps (! other steps failed):",
            "catalog writer data files delete files size duckdb polars",
            "lake duckdb 8 0 1.0 MiB 20.0 ms -",
            "lake spark 90 0 1.0 MiB 40.0 ms !200 ms");
  }

  @Test
  void enginesOnTheirOwnTablesHaveNoMatrix() {
    List<Execution> executions = new ArrayList<>();
    addRun(executions, createRun("duckdb", "duckdb"), 8, 10);
    addRun(executions, createRun("spark", "spark"), 8, 10);

    assertThat(ConsoleSummary.format(executions)).doesNotContainIgnoringCase("writer");
  }

  @Test
  void onlyASeparateWriterStartsAnotherSeries() {
    Run own = createRun("duckdb", "duckdb");
    Run registered = createRun("duckdb", "generator").with(RunColumn.SUITE, "metadata");

    assertThat(Stream.of(createRun("duckdb", ""), registered).map(RunSeries.Key::of))
        .containsOnly(RunSeries.Key.of(own));
    assertThat(
            Stream.of(own, createRun("duckdb", "spark"), createRun("duckdb", "generator"))
                .map(RunSeries.Key::of))
        .doesNotHaveDuplicates();
  }

  @Test
  void comparisonNamesTheDifferentWriters() {
    List<Execution> executions = new ArrayList<>();
    addRun(executions, createRun("duckdb", "duckdb"), 8, 10);
    addRun(executions, createRun("clickhouse", "generator"), 8, 10);
    List<RunResult> results = RunResult.of(executions);

    assertThat(Comparability.findDifferences(results.getFirst(), results.getLast()))
        .map(Difference::format)
        .containsExactly("writer: duckdb against generator");
  }

  private static Run createRun(String reader, String writer) {
    return TestExecutions.createRun(reader)
        .with(RunColumn.RUN_ID, reader + writer)
        .with(RunColumn.WRITER, writer);
  }

  private static void addRun(List<Execution> executions, Run run, int fileCount, double... millis) {
    var files =
        Map.of("suite_files", "" + fileCount, "suite_delete_files", "0", "suite_bytes", "1048576");
    for (int index = 0; index < millis.length; index++) {
      executions.add(withMetrics(files, createPassed(run, "q" + index, 0, millis[index])));
    }
  }
}
