package dev.lakemark.report.history;

import static dev.lakemark.result.TestExecutions.createPassed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.gson.JsonObject;
import dev.lakemark.io.Json;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.Status;
import dev.lakemark.result.TestExecutions;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.result.store.RunFilter;
import dev.lakemark.spi.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryReportTest {
  private static final int STEP_COUNT = 8;

  @TempDir Path results;
  private final RandomGenerator random = new SplittableRandom(1);
  private final List<Execution> executions = new ArrayList<>();

  @Test
  void namesTheRunOfAnUpgradeAndTheVersions() {
    for (int index = 0; index < 50; index++) {
      boolean upgraded = index >= 30;
      Run run = createRun("a", index).with(RunColumn.ENGINE_VERSION, upgraded ? "2.0" : "1.5");
      addRun(run, index, _ -> upgraded ? 110 : 100);
    }

    HistoryReport report = load(Map.of());

    JsonObject series =
        Json.parse(report.formatJson(), JsonObject.class)
            .getAsJsonArray("series")
            .get(0)
            .getAsJsonObject();
    assertThat(series.getAsJsonArray("changes"))
        .singleElement()
        .satisfies(change ->
            assertThat(change.getAsJsonObject().getAsJsonObject("run").get("number").getAsInt())
                .isBetween(30, 32));
    assertThat(report.formatText())
        .contains("50 runs of 8 steps: 1 change point.", "geometric mean slower")
        .contains("Differs in engine: a 1.5 against a 2.0");
  }

  @Test
  void controlSeparatesARegressionFromASlowerMachine() {
    for (int index = 0; index < 50; index++) {
      double machineMillis = index >= 15 ? 130 : 100;
      double factor = index >= 35 ? 1.2 : 1;
      double shift = ChangePointDetectorTest.sampleLogNoise(random, 0.03);
      addRun(createRun("control", index), index, shift, _ -> machineMillis);
      addRun(createRun("a", index), index, shift, _ -> machineMillis * factor);
    }
    addRun(createRun("a", 50), 50, _ -> 100);

    HistoryReport.Series series = Iterables.getOnlyElement(load(Map.of(), "control").series());

    assertThat(series.omittedRunCount()).isEqualTo(1);
    HistoryReport.ChangeEntry change = Iterables.getOnlyElement(series.changes());
    assertThat(change.run().label()).isEqualTo("commit-35");
    TimeChange mean = change.times().getFirst();
    assertThat(mean.beforeMs()).isBetween(120.0, 135.0);
    assertThat(mean.afterMs() / mean.beforeMs()).isBetween(1.17, 1.23);
    assertThat(load(Map.of(RunColumn.ENGINE, List.of("a"))).series().getFirst().changes())
        .hasSize(2);
    assertThatThrownBy(() -> load(Map.of(RunColumn.ENGINE, List.of("a")), "a"))
        .hasMessageContaining("--control a shares no invocation");
    assertThatThrownBy(() -> load(Map.of(), "b")).isInstanceOf(UsageException.class);
  }

  @Test
  void namesTheOnlyStepThatChanged() {
    for (int index = 0; index < 50; index++) {
      boolean changed = index >= 20;
      addRun(createRun("a", index), index, step -> changed && step == 3 ? 75 : 100);
    }

    HistoryReport.ChangeEntry change = load(Map.of()).series().getFirst().changes().getFirst();

    assertThat(change.run().label()).isEqualTo("commit-20");
    assertThat(change.times())
        .singleElement()
        .satisfies(time -> assertThat(time.describe()).startsWith("q3 faster"));
  }

  @Test
  void atMostOneOfTwentyFlatSeriesHasAChange() {
    for (int series = 0; series < 20; series++) {
      for (int index = 0; index < 50; index++) {
        addRun(createRun("engine" + series, index), index, _ -> 100);
      }
    }

    assertThat(load(Map.of()).series())
        .hasSize(20)
        .filteredOn(series -> !series.changes().isEmpty())
        .hasSizeLessThanOrEqualTo(1);
  }

  @Test
  void omitsFailedAndPartialRunsAndAppliesTheFilter() {
    for (int index = 0; index < 5; index++) {
      addRun(createRun("a", index), index, _ -> 100);
    }
    executions.add(createPassed(createRun("a", 5), "q0", 5, 1));
    executions.add(TestExecutions.createFailed(createRun("a", 6), "q0", Status.ERROR, "failed"));
    addRun(createRun("b", 0), 0, _ -> 100);

    assertThat(load(Map.of(RunColumn.ENGINE, List.of("a"))).formatText())
        .isEqualTo(
            """
            TPC-H analytical, SF 1: a on lake (ducklake; local; box)
              5 runs of 8 steps: too few to test, which takes 12. Omitted for failed or missing steps: 2 runs.\
            """);
  }

  @Test
  void seriesWithoutAnyTimeHasNoChange() {
    executions.add(TestExecutions.createFailed(createRun("a", 0), "q0", Status.ERROR, "failed"));

    assertThat(load(Map.of()).formatText()).contains("0 runs of 0 steps");
  }

  @Test
  void rejectsAnEmptyResultsDirectory() {
    assertThatThrownBy(
            () -> HistoryReport.load(new ResultStore(results), new RunFilter(Map.of()), null))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("There are no runs in");
  }

  private static Run createRun(String engine, int index) {
    return TestExecutions.createRun(engine + "-" + index, "analytical", "commit-" + index)
        .with(RunColumn.INVOCATION, "invocation-" + index)
        .with(RunColumn.WRITER, engine)
        .with(RunColumn.ENGINE, engine);
  }

  /** The repetition sets the start time, and so the order of the runs. */
  private void addRun(Run run, int index, IntToDoubleFunction getMillis) {
    addRun(run, index, ChangePointDetectorTest.sampleLogNoise(random, 0.03), getMillis);
  }

  private void addRun(Run run, int index, double shift, IntToDoubleFunction getMillis) {
    for (int step = 0; step < STEP_COUNT; step++) {
      double millis = getMillis.applyAsDouble(step) * Math.exp(random.nextGaussian(shift, 0.04));
      executions.add(createPassed(run, "q" + step, index, millis));
    }
  }

  private HistoryReport load(Map<RunColumn, List<String>> criteria) {
    return load(criteria, null);
  }

  private HistoryReport load(Map<RunColumn, List<String>> criteria, String controlEngine) {
    if (!executions.isEmpty()) {
      new ResultImporter(results)
          .importResults(TestExecutions.appendToJournal(results, executions));
      executions.clear();
    }
    return HistoryReport.load(new ResultStore(results), new RunFilter(criteria), controlEngine);
  }
}
