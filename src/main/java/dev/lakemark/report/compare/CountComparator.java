package dev.lakemark.report.compare;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lakemark.report.StoreUsage;
import dev.lakemark.report.comparability.Condition;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.Comparison.Change;
import dev.lakemark.report.compare.Comparison.StepComparison;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.ComparisonInput.StepGroup;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Status;
import dev.lakemark.result.StepResult;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares a count or a cost instead of the time, for {@code compare --metric}. */
public record CountComparator(Metric<? extends Number> metric) {
  static final String TOTAL = "total";

  /** The metrics that do not depend on the machine's speed. */
  private static final List<Metric<? extends Number>> METRICS =
      ImmutableList.<Metric<? extends Number>>builder()
          .addAll(StoreUsage.REQUEST_COUNTS)
          .addAll(List.of(Metric.STORE_READ_BYTES, Metric.STORE_WRITTEN_BYTES))
          .addAll(List.of(Metric.METADATA_READ_BYTES, Metric.METADATA_WRITTEN_BYTES))
          .addAll(List.of(Metric.REQUEST_COST_USD, Metric.WRITE_AMPLIFICATION))
          .addAll(List.of(Metric.FILES_READ, Metric.READ_BYTES, Metric.WRITTEN_BYTES))
          .addAll(List.of(Metric.FILES_AFTER, Metric.DELETE_FILES_AFTER, Metric.BYTES_AFTER))
          .addAll(Metric.STAGE_METRICS.stream().filter(m -> !m.getName().endsWith("_ms")).toList())
          .add(Metric.JVM_OPERATORS)
          .build();

  /** The differences that change only times. */
  private static final List<String> IGNORED_DIFFERENCES =
      Stream.of(Condition.MACHINE, Condition.LOAD, Condition.PROFILER, Condition.JDK)
          .map(Condition::toString)
          .toList();

  /** Absorbs rounding, so that 11 against 10 reaches a threshold of 10%. */
  private static final double EPSILON = 1e-9;

  private record CountPair(CountEstimate baseline, CountEstimate candidate, boolean unchecked) {}

  /** Throws a usage exception that lists the valid names if {@code name} is not one of them. */
  public static CountComparator parse(String name) {
    for (Metric<? extends Number> metric : METRICS) {
      if (metric.getName().equalsIgnoreCase(name)) {
        return new CountComparator(metric);
      }
    }
    List<String> names = Lists.transform(METRICS, Metric::getName);
    String problem =
        Metric.getType(name) == String.class
            ? KnownNames.createUnknownNameException("--metric", name, names).getMessage()
            : "--metric " + name + " is not a count that compare can gate on.";
    throw new UsageException(problem + " Valid names: " + String.join(", ", names) + ".");
  }

  Comparison compare(StepGroup baseline, StepGroup candidate, Tolerance tolerance) {
    List<Difference> differences =
        Comparison.findDifferences(baseline, candidate, tolerance).stream()
            .filter(difference -> !IGNORED_DIFFERENCES.contains(difference.name()))
            .toList();
    Map<String, StepResult> baselineSteps = Maps.uniqueIndex(baseline.steps(), StepResult::name);
    Map<String, StepResult> candidateSteps = Maps.uniqueIndex(candidate.steps(), StepResult::name);
    Map<String, CountPair> pairs = new HashMap<>();
    for (StepPair step : StepPair.match(baseline.steps(), candidate.steps())) {
      findCountPair(step).ifPresent(pair -> pairs.put(step.baseline().name(), pair));
    }
    Set<String> names = Sets.union(baselineSteps.keySet(), candidateSteps.keySet());
    Tolerance stepTolerance = tolerance.withBonferroniCorrection(pairs.size());
    List<StepComparison> steps = new ArrayList<>();
    for (String name : names) {
      CountPair pair = pairs.get(name);
      steps.add(
          pair != null
              ? compareCounts(name, pair, stepTolerance)
              : compareStatus(
                  name,
                  baselineSteps.getOrDefault(name, Comparison.ABSENT_STEP),
                  candidateSteps.getOrDefault(name, Comparison.ABSENT_STEP)));
    }
    Optional<StepComparison> overall =
        pairs.isEmpty()
            ? Optional.empty()
            : Optional.of(compareOverall(List.copyOf(pairs.values()), names.size(), tolerance));
    return new Comparison(steps, overall, 0, List.of()).withDifferences(differences);
  }

  boolean hasValue(StepResult step) {
    return CountEstimate.find(step, metric).isPresent();
  }

  private Optional<CountPair> findCountPair(StepPair step) {
    return CountEstimate.find(step.baseline(), metric)
        .flatMap(before ->
            CountEstimate.find(step.candidate(), metric)
                .map(after -> new CountPair(before, after, step.isUnchecked())));
  }

  /** A zero makes a geometric mean zero, so the sums are then compared. */
  private static StepComparison compareOverall(
      List<CountPair> pairs, int stepCount, Tolerance tolerance) {
    List<CountEstimate> before = Lists.transform(pairs, CountPair::baseline);
    List<CountEstimate> after = Lists.transform(pairs, CountPair::candidate);
    boolean unchecked = pairs.stream().anyMatch(CountPair::unchecked);
    boolean hasZero = Stream.concat(before.stream(), after.stream()).anyMatch(e -> e.mean() <= 0);
    Function<List<CountEstimate>, CountEstimate> combine =
        hasZero ? CountEstimate::computeSum : CountEstimate::computeGeometricMean;
    return compareCounts(
        Comparison.formatOverallName(
            hasZero ? TOTAL : Comparison.GEOMETRIC_MEAN, pairs.size(), stepCount),
        new CountPair(combine.apply(before), combine.apply(after), unchecked),
        tolerance);
  }

  private static StepComparison compareCounts(String name, CountPair pair, Tolerance tolerance) {
    CountRatio ratio = CountRatio.of(pair.baseline(), pair.candidate(), tolerance.alpha());
    return new StepComparison(
        name,
        classify(ratio, tolerance.threshold()),
        Optional.of(ratio),
        Status.OK,
        pair.unchecked());
  }

  private static Change classify(CountRatio ratio, double threshold) {
    double minFactor = Math.max(1 + EPSILON, 1 + threshold - EPSILON);
    if (Math.max(ratio.value(), 1 / ratio.value()) >= minFactor) {
      return ratio.low() > 1
          ? Change.HIGHER
          : ratio.high() < 1 ? Change.LOWER : Change.INCONCLUSIVE;
    }
    return Math.max(ratio.high(), 1 / ratio.low()) < minFactor ? Change.SAME : Change.INCONCLUSIVE;
  }

  /** Classifies a step that lacks a value on at least one side. */
  private StepComparison compareStatus(String name, StepResult baseline, StepResult candidate) {
    if (!candidate.hasTime()) {
      return Comparison.compareStatus(name, baseline, candidate);
    }
    Change change =
        hasValue(baseline)
            ? Change.MISSING
            : hasValue(candidate) ? Change.NEW : Change.NOT_MEASURED;
    return new StepComparison(name, change, Optional.empty(), Status.OK, false);
  }
}
