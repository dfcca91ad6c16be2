package dev.lakemark.report;

import static dev.lakemark.result.TestExecutions.createPassed;
import static dev.lakemark.result.TestExecutions.withMetrics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.report.console.ConsoleSummary;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.TestExecutions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
  private static final Run RUN = TestExecutions.createRun("a");

  @Test
  void steadyChangeIsATrendButOneOutlierIsNot() {
    assertThat(Trend.find(List.of(createStep("q", 200, 160, 130)))).contains(Trend.FALLING);
    assertThat(Trend.find(List.of(createStep("q", 130, 160, 200)))).contains(Trend.RISING);
    assertThat(Trend.find(List.of(createStep("q", 300, 101, 100)))).isEmpty();
    assertThat(Trend.find(List.of(createStep("q", 100, 101, 300)))).isEmpty();
    assertThat(Trend.find(List.of(createStep("q", 200, 100)))).isEmpty();
  }

  @Test
  void coldExecutionIsNotPartOfATrend() {
    List<Execution> executions = new ArrayList<>(createStep("q", 200, 160, 130).executions());
    executions.set(0, withMetrics(Map.of("cold", "true"), executions.getFirst()));
    assertThat(Trend.find(List.of(StepResult.of("q", 0, executions, List.of())))).isEmpty();
  }

  @Test
  void randomDelaysAreNotATrend() {
    List<Execution> executions =
        createStep("q", 200, 160, 130).executions().stream()
            .map(execution -> withMetrics(Map.of("store_profile", "s3-standard"), execution))
            .toList();

    assertThat(Trend.find(List.of(StepResult.of("q", 0, executions, List.of())))).isEmpty();
  }

  @Test
  void summaryNamesTheTrendingStep() {
    List<Execution> executions = new ArrayList<>(createStep("q01", 200, 160, 130).executions());
    executions.addAll(createStep("q02", 100, 100, 100).executions());
    executions.addAll(createStep("q03", 100, 100, 100).executions());
    assertThat(ConsoleSummary.format(executions))
        .containsOnlyOnce("Trending")
        .contains("Trending: q01 was still getting faster");
  }

  @Test
  void smallFallOfAllStepsIsFoundButNoiseIsNot() {
    Random random = new Random(7);
    assertThat(IntStream.range(0, 200).filter(_ -> isFlagged(random, 1)).count()).isLessThan(6);
    assertThat(IntStream.range(0, 200).filter(_ -> isFlagged(random, 0.93)).count())
        .isGreaterThan(190);
  }

  /** Simulates 22 queries with 5 % noise, whose times change by {@code factor} per execution. */
  private static boolean isFlagged(Random random, double factor) {
    List<StepResult> steps = new ArrayList<>();
    for (int query = 0; query < 22; query++) {
      double[] millis =
          IntStream.range(0, 3)
              .mapToDouble(i -> random.nextGaussian(100, 5) * Math.pow(factor, i))
              .toArray();
      steps.add(createStep("q" + query, millis));
    }
    return !Trend.describeAll(steps).isEmpty();
  }

  private static StepResult createStep(String name, double... millis) {
    List<Execution> executions =
        IntStream.range(0, millis.length)
            .mapToObj(i -> createPassed(RUN, name, i, millis[i]))
            .toList();
    return StepResult.of(name, 0, executions, List.of());
  }
}
