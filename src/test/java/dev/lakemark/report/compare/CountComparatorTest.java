package dev.lakemark.report.compare;

import static dev.lakemark.report.SimulatedRuns.createExecution;
import static dev.lakemark.report.SimulatedRuns.createRun;
import static dev.lakemark.result.TestExecutions.appendToJournal;
import static dev.lakemark.result.TestExecutions.createFailed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.base.Splitter;
import com.google.gson.JsonObject;
import dev.lakemark.io.Json;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.RegressionGate.FailOn;
import dev.lakemark.report.compare.RegressionReport.OutputFormat;
import dev.lakemark.report.explain.StatementIndex;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.Status;
import dev.lakemark.spi.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountComparatorTest {
  private static final Run BASE = createRun("base", "lake");
  private static final Run NEW = createRun("new", "lake");

  @TempDir Path results;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10 10 10    | 11 11 11    | 0.1 | 10 11 1.100 exact HIGHER
          10 10 10    | 11 11 11    | 0.2 | 10 11 1.100 exact same
          500 500     | 501 501     | 0   | 500 501 1.002 exact HIGHER
          500 500     | 500 500     | 0   | 500 500 1.000 exact same
          10 10       | 5 5         | 0.1 | 10 5 0.500 exact lower
          0 0         | 0 0         | 0.1 | 0 0 1.000 exact same
          0 0         | 1 1         | 0.1 | 0 1 infinity exact HIGHER
          3 3         | 0 0         | 0.1 | 3 0 0.000 exact lower
          0 0 0       | 0 0 1       | 0.1 | 0 0.3 infinity 1.000 to infinity inconclusive
          0 0 1       | 0 0 0       | 0.1 | 0.3 0 0.000 0.000 to 4.303 inconclusive
          100 100 100 | 149 150 151 | 0.1 | 100 150 1.500 1.475 to 1.525 HIGHER
          100 100 100 | 99 100 101  | 0.1 | 100 100 1.000 0.975 to 1.025 same
          10 10 10    | 8 12 16     | 0.1 | 10 12 1.200 0.206 to 2.194 inconclusive
          12          | 9 10 11     | 0.1 | 12 10 0.833 0.419 to 1.247 inconclusive
          """)
  void classifiesCounts(String base, String candidate, double threshold, String expected) {
    storeCounts(BASE, "", base);
    storeCounts(NEW, "", candidate);
    RegressionGate gate = createGate("get_requests", threshold);

    assertThat(renderLines(gate)).contains("q1 " + expected);
    assertThat(gate.fails(FailOn.SLOWER)).isEqualTo(expected.endsWith("HIGHER"));
    assertThat(gate.fails(FailOn.INCONCLUSIVE))
        .isEqualTo(expected.matches(".*(HIGHER|inconclusive)"));
    assertThat(renderJson(gate).get("regression").getAsBoolean()).isEqualTo(gate.hasRegression());
  }

  @Test
  void machineAndLoadDoNotAffectCounts() {
    storeCounts(BASE, "machine_cpu_ms=2000 other_cpu_ms=0", "10 10", "40 40");
    storeCounts(
        NEW.with(RunColumn.BENCH_INSTANCE_TYPE, "laptop"),
        "machine_cpu_ms=2000 other_cpu_ms=1000",
        "11 11",
        "44 44");
    RegressionGate gate = createGate("get_requests", 0.1);

    assertThat(renderLines(gate))
        .startsWith("Regression: higher overall. Steps by get_requests: 2 higher.")
        .contains(
            "The object store was simulated (s3-standard).",
            "step base new ratio measured interval verdict",
            "geometric mean 20 22 1.100 exact HIGHER")
        .noneMatch(line -> line.matches(".*(Differences|assumed).*"));
    JsonObject json = renderJson(gate);
    JsonObject entry = json.getAsJsonArray("comparisons").get(0).getAsJsonObject();
    assertThat(json.get("metric").getAsString()).isEqualTo("get_requests");
    assertThat(entry.get("new_store_profile").getAsString()).isEqualTo("s3-standard");
    assertThat(entry.getAsJsonObject("geomean").get("new_value").getAsDouble())
        .isCloseTo(22, within(1e-9));
    assertThat(json.toString()).doesNotContain("_ms", "total");
  }

  @Test
  void zeroInAnyStepComparesTotals() {
    storeCounts(BASE, "", "0 0", "40 40");
    storeCounts(NEW, "", "0 0", "30 30");
    RegressionGate gate = createGate("get_requests", 0.1);

    assertThat(renderLines(gate)).contains("total 40 30 0.750 exact lower");
    assertThat(renderJson(gate).toString()).contains("\"total\":{").doesNotContain("geomean");
  }

  @Test
  void singleExecutionIsLabelledAsAssumed() {
    storeCounts(BASE, "", "10");
    storeCounts(NEW, "", "12");
    assertThat(renderLines(createGate("get_requests", 0.1)))
        .contains("step base new ratio assumed interval verdict", "q1 10 12 1.200 exact HIGHER")
        .anyMatch(line -> line.startsWith("A side ran a step only once"));
  }

  @Test
  void constantCostHasNoVarianceAndIsEscapedInMarkdown() {
    storeCounts(BASE, "request_cost_usd=0.0000044", "1 1 1");
    storeCounts(NEW, "request_cost_usd=0.0000088", "1 1 1");
    assertThat(
            new RegressionReport(createGate("request_cost_usd", 0.1), OutputFormat.MARKDOWN)
                .render())
        .contains(
            "| q1 | \\$0.00000440 | \\$0.00000880 | 2.000 | exact | **HIGHER** |",
            "simulated (s3-standard)");
  }

  @Test
  void stepWithoutCountIsMissingNewOrNotMeasured() {
    storeCounts(BASE, "", "1", "1", "-", "-", "1");
    storeCounts(NEW, "", "1", "-", "1", "-", "1");
    appendToJournal(results, List.of(createFailed(NEW, "q5", Status.WRONG, "")));
    assertThat(renderLines(createGate("get_requests", 0.1)))
        .contains("q2 MISSING", "q3 new", "q4 not measured", "q5 FAILS: WRONG");
  }

  @Test
  void sideWithoutMetricIsUsageError() {
    storeCounts(BASE, "", "1");
    storeCounts(NEW, "files_read=1", "-");
    assertThatThrownBy(() -> createGate("get_requests", 0.1))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("Cannot compare --metric get_requests: the new side did not");
    assertThatThrownBy(() -> createGate("files_read", 0.1)).hasMessageContaining("the base side");
    assertThatThrownBy(() -> createGate("tasks", 0.1)).hasMessageContaining("neither side");
  }

  @Test
  void invalidNameListsValidOnes() {
    assertThatThrownBy(() -> CountComparator.parse("get_request"))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("Did you mean get_requests?", "request_cost_usd", "files_read");
    assertThatThrownBy(() -> CountComparator.parse("cpu_ms"))
        .hasMessageContainingAll("--metric cpu_ms is not a count", "store_requests");
  }

  @Test
  void changedProfileWithholdsVerdict() {
    storeCounts(BASE, "", "10 10");
    storeCounts(NEW, "store_profile=s3-express", "20 20");
    RegressionGate gate = createGate("get_requests", 0.1);

    assertThat(renderLines(gate))
        .contains(
            "The object store was simulated (s3-standard) for base and (s3-express) for new.",
            "- store_profile: s3-standard against s3-express (not requested)",
            "q1 10 20 2.000 exact not comparable");
    assertThat(gate.fails(FailOn.SLOWER)).isTrue();
  }

  @Test
  void explanationHasEveryCountThatMoved() {
    storeCounts(
        BASE, "catalog_requests=1 metadata_read_bytes=100 request_cost_usd=0.00004", "100 100");
    storeCounts(
        NEW, "catalog_requests=1 metadata_read_bytes=900 request_cost_usd=0.0000404", "101 101");
    assertThat(
            new RegressionReport(
                    createGate("get_requests", 0),
                    OutputFormat.TEXT,
                    Optional.of(StatementIndex.EMPTY))
                .render())
        .contains(
            "q1: 1.010 higher",
            "get_requests: 100 -> 101",
            "metadata_read_bytes: 100 B -> 900 B",
            "request_cost_usd: $0.0000400 -> $0.0000404")
        .doesNotContain("catalog_requests");
  }

  @Test
  void noisyCountsKeepFalsePositiveRate() {
    Random random = new Random(1);
    int falsePositiveCount = 0;
    for (int trial = 0; trial < 2000; trial++) {
      CountRatio ratio = CountRatio.of(drawGeometricMean(random), drawGeometricMean(random), 0.05);
      falsePositiveCount += ratio.low() > 1 || ratio.high() < 1 ? 1 : 0;
    }
    assertThat(falsePositiveCount / 2000.0).isBetween(0.02, 0.06);
  }

  private static CountEstimate drawGeometricMean(Random random) {
    List<CountEstimate> steps = new ArrayList<>();
    for (int count : List.of(20, 50, 200, 1000)) {
      steps.add(
          CountEstimate.ofSamples(
              random
                  .doubles(3)
                  .map(_ -> Math.rint(count * (1 + 0.1 * random.nextGaussian())))
                  .toArray()));
    }
    return CountEstimate.computeGeometricMean(steps);
  }

  /** Stores the steps q1, q2 and so on. Each has one execution per count, where - is no count. */
  private void storeCounts(Run run, String metrics, String... countsByStep) {
    List<Execution> executions = new ArrayList<>();
    for (int step = 0; step < countsByStep.length; step++) {
      for (String count : Splitter.on(' ').split(countsByStep[step])) {
        String all = metrics + (count.equals("-") ? "" : " get_requests=" + count);
        executions.add(createExecution(run, "q" + (step + 1), executions.size(), all));
      }
    }
    appendToJournal(results, executions);
  }

  private RegressionGate createGate(String metric, double threshold) {
    return new RegressionGate(
            ComparisonInput.find("base", results),
            ComparisonInput.find("new", results),
            new Tolerance(threshold, 1, 0.15, 0.05))
        .withMetric(CountComparator.parse(metric));
  }

  private static List<String> renderLines(RegressionGate gate) {
    return new RegressionReport(gate, OutputFormat.TEXT)
        .render()
        .lines()
        .map(line -> line.replaceAll(" +", " "))
        .toList();
  }

  private static JsonObject renderJson(RegressionGate gate) {
    return Json.parse(new RegressionReport(gate, OutputFormat.JSON).render(), JsonObject.class);
  }
}
