package dev.lakemark.report.history;

import static dev.lakemark.report.history.ChangePointDetector.computeMedian;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.lakemark.report.history.ChangePointDetector.ChangePoint;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.store.RunRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The lasting changes in the times of one target's runs.
 *
 * @param runs those that have a time for each of {@code steps}, oldest first
 * @param omittedRunCount the number of other runs
 * @param unchecked whether any of the times is of a result that was not verified
 * @param changes oldest first
 */
public record SeriesHistory(
    List<RunRecord> runs,
    int omittedRunCount,
    List<String> steps,
    boolean unchecked,
    List<Change> changes) {
  /** With fewer runs, even two levels without any noise are not reliably significant. */
  static final int MIN_RUN_COUNT = 12;

  /** The false alarm rate of the geometric mean, and that of all steps together. */
  static final double ALPHA = 0.005;

  private static final double MIN_MEAN_CHANGE = Math.log(1.05);
  private static final double MIN_STEP_CHANGE = Math.log(1.10);

  /** The fraction of the runs in which a step must have a time. */
  private static final double MIN_STEP_COVERAGE = 0.9;

  /**
   * A change in time and its location.
   *
   * @param index that of the first run with the new time, in {@link #runs}
   * @param earliest with {@code latest}, the inclusive range of plausible values of {@code index}
   */
  record Change(TimeChange time, int index, int earliest, int latest) {}

  /** {@code records} must be ordered oldest first. */
  public static SeriesHistory of(
      List<RunRecord> records, Function<RunRecord, RunResult> getResult) {
    List<Map<String, StepResult>> timedSteps =
        records.stream().map(getResult).map(SeriesHistory::indexTimedSteps).toList();
    List<String> steps = selectSteps(timedSteps);
    List<Integer> indexes =
        IntStream.range(0, records.size())
            .filter(i -> !steps.isEmpty() && timedSteps.get(i).keySet().containsAll(steps))
            .boxed()
            .toList();
    Map<String, double[]> logMillisByStep = new LinkedHashMap<>();
    boolean unchecked = false;
    for (String step : steps) {
      List<StepResult> results = indexes.stream().map(i -> timedSteps.get(i).get(step)).toList();
      unchecked |= results.stream().anyMatch(StepResult::isUnchecked);
      logMillisByStep.put(
          step,
          results.stream().mapToDouble(result -> Math.log(result.getNonZeroMedian())).toArray());
    }
    return new SeriesHistory(
        indexes.stream().map(records::get).toList(),
        records.size() - indexes.size(),
        steps,
        unchecked,
        indexes.size() < MIN_RUN_COUNT ? List.of() : findChanges(logMillisByStep, indexes.size()));
  }

  /** Returns the changes that begin with {@code record}. */
  public List<TimeChange> findChangesAt(RunRecord record) {
    return changes.stream()
        .filter(change -> runs.get(change.index()).equals(record))
        .map(Change::time)
        .toList();
  }

  static Map<String, StepResult> indexTimedSteps(RunResult result) {
    Map<String, StepResult> steps = new LinkedHashMap<>();
    result.steps().stream()
        .filter(StepResult::hasTime)
        .forEach(step -> steps.put(step.name(), step));
    return steps;
  }

  /** Ignores runs with under half the median step count, so that spot checks remove no steps. */
  private static List<String> selectSteps(List<Map<String, StepResult>> timedSteps) {
    double[] stepCounts =
        timedSteps.stream().mapToDouble(Map::size).filter(count -> count > 0).toArray();
    double minStepCount = computeMedian(stepCounts, 0, stepCounts.length) / 2;
    var fullRuns = timedSteps.stream().filter(steps -> steps.size() >= minStepCount).toList();
    Multiset<String> runCounts = LinkedHashMultiset.create();
    fullRuns.forEach(steps -> runCounts.addAll(steps.keySet()));
    return runCounts.elementSet().stream()
        .filter(step -> runCounts.count(step) >= MIN_STEP_COVERAGE * fullRuns.size())
        .toList();
  }

  private static List<Change> findChanges(Map<String, double[]> logMillisByStep, int runCount) {
    List<double[]> series = List.copyOf(logMillisByStep.values());
    double[] means = new double[runCount];
    Arrays.setAll(
        means, run -> series.stream().mapToDouble(times -> times[run]).average().orElseThrow());
    String meanName =
        series.size() == 1 ? logMillisByStep.keySet().iterator().next() : "geometric mean";
    List<Change> changes =
        new ArrayList<>(detectChanges(meanName, means, means, ALPHA, MIN_MEAN_CHANGE));

    // Without the shift that all steps of a run share, a step's series shows only its own changes.
    double[] medians =
        series.stream().mapToDouble(times -> computeMedian(times, 0, runCount)).toArray();
    double[] shifts = new double[runCount];
    Arrays.setAll(
        shifts,
        run -> {
          double[] deviations = new double[series.size()];
          Arrays.setAll(deviations, step -> series.get(step)[run] - medians[step]);
          return computeMedian(deviations, 0, deviations.length);
        });
    logMillisByStep.forEach((step, times) -> {
      double[] relative =
          IntStream.range(0, runCount).mapToDouble(run -> times[run] - shifts[run]).toArray();
      changes.addAll(detectChanges(step, relative, times, ALPHA / series.size(), MIN_STEP_CHANGE));
    });
    changes.sort(Comparator.comparingInt(Change::index));
    return List.copyOf(changes);
  }

  /**
   * Returns the changes of {@code signal} at which it and {@code logMillis} move by {@code
   * minChange}.
   */
  private static List<Change> detectChanges(
      String name, double[] signal, double[] logMillis, double alpha, double minChange) {
    List<Change> changes = new ArrayList<>();
    for (ChangePoint point : ChangePointDetector.detect(signal, alpha)) {
      double signalChange = point.getMedianAfter(signal) - point.getMedianBefore(signal);
      double before = point.getMedianBefore(logMillis);
      double after = point.getMedianAfter(logMillis);
      if (Math.abs(signalChange) >= minChange
          && Math.signum(signalChange) * (after - before) >= minChange) {
        changes.add(
            new Change(
                new TimeChange(name, Math.exp(before), Math.exp(after)),
                point.index(),
                point.earliest(),
                point.latest()));
      }
    }
    return changes;
  }
}
