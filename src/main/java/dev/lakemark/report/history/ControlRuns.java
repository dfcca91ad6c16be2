package dev.lakemark.report.history;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.TimingStatistics;
import dev.lakemark.result.store.RunRecord;
import dev.lakemark.spi.config.KnownNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The runs of an unchanged engine that was measured in the same invocations as other engines. Its
 * times show the machine's speed, which can then be removed from theirs.
 */
final class ControlRuns {
  private final String engine;
  private final ListMultimap<Key, RunRecord> runsByKey = ArrayListMultimap.create();

  private record Key(String invocation, ComparisonGroup.Key group, String catalogName) {
    static Key of(Run run) {
      return new Key(run.invocation(), ComparisonGroup.Key.of(run), run.catalogName());
    }
  }

  ControlRuns(String engineName, List<RunRecord> records) {
    List<String> engines = records.stream().map(each -> each.run().engine()).distinct().toList();
    engine = KnownNames.resolveName("--control", engineName, engines);
    for (RunRecord record : records) {
      if (isControl(record) && !record.run().invocation().isEmpty()) {
        runsByKey.put(Key.of(record.run()), record);
      }
    }
  }

  String getEngine() {
    return engine;
  }

  boolean isControl(RunRecord record) {
    return record.run().engine().equals(engine);
  }

  /**
   * Returns the control's run with the invocation, benchmark and catalog of {@code record}. Of
   * several, it prefers the one with the same writer.
   */
  Optional<RunRecord> findControl(RunRecord record) {
    List<RunRecord> runs = runsByKey.get(Key.of(record.run()));
    return runs.stream()
        .filter(control -> control.run().writer().equals(record.run().writer()))
        .findFirst()
        .or(() -> runs.reversed().stream().findFirst());
  }

  /**
   * Returns the results of {@code series}, with each time scaled to what it would have been at the
   * control's median speed. A step without a time of the control has no time.
   */
  Function<RunRecord, RunResult> scaleResults(
      List<RunRecord> series, Function<RunRecord, RunResult> getResult) {
    Map<RunRecord, Map<String, StepResult>> controlSteps = new HashMap<>();
    Map<String, List<Double>> controlMillisByStep = new HashMap<>();
    for (RunRecord record : series) {
      Map<String, StepResult> steps =
          findControl(record).map(getResult).map(SeriesHistory::indexTimedSteps).orElse(Map.of());
      controlSteps.put(record, steps);
      steps.forEach((name, step) ->
          controlMillisByStep
              .computeIfAbsent(name, _ -> new ArrayList<>())
              .add(step.getNonZeroMedian()));
    }
    Map<String, Double> medianMillisByStep = new HashMap<>();
    controlMillisByStep.forEach(
        (name, millis) -> medianMillisByStep.put(name, Quantiles.median().compute(millis)));
    return record -> {
      List<StepResult> scaledSteps = new ArrayList<>();
      for (StepResult step : SeriesHistory.indexTimedSteps(getResult.apply(record)).values()) {
        StepResult control = controlSteps.getOrDefault(record, Map.of()).get(step.name());
        Double medianMillis = medianMillisByStep.get(step.name());
        if (control != null && medianMillis != null) {
          scaledSteps.add(
              withTime(step, step.getNonZeroMedian() * medianMillis / control.getNonZeroMedian()));
        }
      }
      return new RunResult(record.run(), scaledSteps);
    };
  }

  private static StepResult withTime(StepResult step, double millis) {
    return new StepResult(
        step.name(),
        step.baseName(),
        step.roundCount(),
        step.executions(),
        step.subSteps(),
        TimingStatistics.of(List.of(List.of(millis))));
  }
}
