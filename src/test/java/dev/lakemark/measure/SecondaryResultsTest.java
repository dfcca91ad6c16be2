package dev.lakemark.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.TestExecutions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.results.SingleShotResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.WorkloadParams;
import org.openjdk.jmh.runner.options.TimeValue;

class SecondaryResultsTest {
  private static final TimeUnit UNIT = TimeUnit.MILLISECONDS;

  @AfterEach
  void resetTransit() {
    SecondaryResults.publish(List.of(), 0);
  }

  @Test
  void primaryScoreExcludesTransit() {
    IterationParams iteration =
        new IterationParams(IterationType.MEASUREMENT, 1, TimeValue.NONE, 1);
    BenchmarkParams benchmark = createParams(iteration);
    IterationResult result = new IterationResult(benchmark, iteration, null);
    result.addResult(new SingleShotResult(ResultRole.PRIMARY, "q06", UNIT.toNanos(500), 1, UNIT));
    SecondaryResults.publish(List.of(), UNIT.toNanos(380));

    new SecondaryResults().afterIteration(benchmark, iteration, result);

    assertThat(result.getPrimaryResult().getScore()).isEqualTo(120);
  }

  @Test
  void storeMetricsAreSummedOverTheTopLevelSteps() {
    Execution insert = createStep("rf1", 2).copyWith("rf1", createWriteMetrics(2, 300, 100));
    Execution delete = createStep("rf2", 4).copyWith("rf2", createWriteMetrics(4, 100, 700));
    Execution subStep = TestExecutions.asSubStepOf("rf1", insert);

    assertThat(getScores(List.of(subStep, insert, delete, createStep("q01", 8))))
        .containsEntry("get_requests", 14.0)
        .containsEntry("write_amplification", 0.5)
        .containsEntry("simulated_store", 1.0);
  }

  @Test
  void storeMetricIsOmittedIfAStepLacksIt() {
    Execution concurrent =
        createStep("q02", 0).copyWith("q02", Metrics.of(Metric.STORE_PROFILE, "none"));

    assertThat(getScores(List.of(createStep("q01", 8), concurrent)))
        .containsOnlyKeys("rows", "simulated_store");
  }

  private static Execution createStep(String name, long getCount) {
    return TestExecutions.createPassed(TestExecutions.createRun("duckdb"), name, 0, 1)
        .copyWith(name, createReadMetrics(getCount));
  }

  private static Metrics createReadMetrics(long getCount) {
    return Metrics.of(Metric.STORE_PROFILE, "none").with(Metric.GET_REQUESTS, getCount);
  }

  private static Metrics createWriteMetrics(long getCount, long writtenBytes, long changedBytes) {
    return createReadMetrics(getCount)
        .with(Metric.STORE_WRITTEN_BYTES, writtenBytes)
        .with(Metric.CHANGED_BYTES, changedBytes)
        .withWriteAmplification();
  }

  private static Map<String, Double> getScores(List<Execution> rows) {
    IterationParams iteration =
        new IterationParams(IterationType.MEASUREMENT, 1, TimeValue.NONE, 1);
    BenchmarkParams benchmark = createParams(iteration);
    SecondaryResults.publish(rows, 0);
    return new SecondaryResults()
            .afterIteration(benchmark, iteration, new IterationResult(benchmark, iteration, null))
            .stream()
            .collect(Collectors.toMap(ScalarResult::getLabel, ScalarResult::getScore));
  }

  private static BenchmarkParams createParams(IterationParams iteration) {
    return new BenchmarkParams(
        "q06",
        "q06",
        false,
        1,
        new int[] {1},
        List.of(),
        0,
        0,
        iteration,
        iteration,
        Mode.SingleShotTime,
        new WorkloadParams(),
        UNIT,
        1,
        "java",
        List.of(),
        "",
        "",
        "",
        "",
        TimeValue.NONE);
  }
}
