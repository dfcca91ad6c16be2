package dev.lakemark.report.compare;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lakemark.report.comparability.Condition;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.ComparisonInput.StepGroup;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.Status;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Compares a candidate run with a baseline. The intervals of the steps hold simultaneously at the
 * tolerance's confidence level; the overall interval holds separately.
 *
 * @param steps the steps of the baseline, then those that only the candidate has
 * @param overall the comparison of the geometric means of the steps that have a time on both sides
 * @param forkCount the number of paired rounds, or else of JVMs of the side that has fewer
 */
public record Comparison(
    List<StepComparison> steps,
    Optional<StepComparison> overall,
    int forkCount,
    List<Difference> differences) {
  static final String GEOMETRIC_MEAN = "geometric mean";
  static final StepResult ABSENT_STEP = StepResult.ofSamples("", List.of());

  /**
   * The sensitivity of a comparison. Relative values are fractions, such as 0.1 for 10%.
   *
   * @param threshold the minimum relative change that counts
   * @param floorMillis the minimum absolute change that counts
   * @param drift the assumed relative difference in machine speed between sides that are not
   *     paired, which their repeats cannot show
   * @param alpha the probability that an interval excludes the true ratio
   * @param allowed the conditions whose differences count as requested
   */
  public record Tolerance(
      double threshold, double floorMillis, double drift, double alpha, Set<Condition> allowed) {
    public static final Tolerance DEFAULT = new Tolerance(0.10, 1, 0.15, 0.05);

    public Tolerance(double threshold, double floorMillis, double drift, double alpha) {
      this(threshold, floorMillis, drift, alpha, Set.of());
    }

    /** Returns the tolerance for one of {@code comparisonCount} tests that share {@code alpha}. */
    Tolerance withBonferroniCorrection(int comparisonCount) {
      return new Tolerance(
          threshold, floorMillis, drift, alpha / Math.max(1, comparisonCount), allowed);
    }
  }

  /** The classification of a step, or of the geometric mean, relative to the baseline. */
  public enum Change {
    SLOWER,
    FASTER,
    /** Like {@link #SLOWER}, for a count. */
    HIGHER,
    LOWER,
    SAME,
    INCONCLUSIVE,
    /** Measured slower or faster, but a difference that was not requested could explain it. */
    NOT_COMPARABLE,
    /** Failed or was incorrect, unlike in the baseline. */
    FAILS,
    /** Is in the baseline, but was not measured. */
    MISSING,
    STILL_FAILS,
    /** Has a time, and had none in the baseline. */
    NEW,
    /** Has a time, but the compared count on neither side. */
    NOT_MEASURED;

    boolean isRegression() {
      return this == SLOWER || this == HIGHER || this == FAILS || this == MISSING;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /**
   * The comparison of one step.
   *
   * @param ratio empty unless both sides have a time, or the compared count
   * @param status the status in the candidate
   * @param unchecked whether the ratio includes a time whose result was not verified
   */
  public record StepComparison(
      String name, Change change, Optional<Ratio> ratio, Status status, boolean unchecked) {}

  public static Comparison of(RunResult baseline, RunResult candidate) {
    return of(baseline, candidate, Tolerance.DEFAULT);
  }

  public static Comparison of(RunResult baseline, RunResult candidate, Tolerance tolerance) {
    return of(StepGroup.of(baseline), StepGroup.of(candidate), tolerance);
  }

  static Comparison of(StepGroup baseline, StepGroup candidate, Tolerance tolerance) {
    List<Difference> differences = findDifferences(baseline, candidate, tolerance);
    return of(baseline.steps(), candidate.steps(), tolerance).withDifferences(differences);
  }

  static Comparison of(List<StepResult> baseline, List<StepResult> candidate, Tolerance tolerance) {
    Map<String, StepResult> baselineSteps = Maps.uniqueIndex(baseline, StepResult::name);
    Map<String, StepResult> candidateSteps = Maps.uniqueIndex(candidate, StepResult::name);
    Set<String> names = Sets.union(baselineSteps.keySet(), candidateSteps.keySet());
    List<StepPair> pairs = StepPair.match(baseline, candidate);
    Map<String, StepComparison> timedSteps = new HashMap<>();
    Optional<StepComparison> overall = Optional.empty();
    int forkCount = 0;
    if (!pairs.isEmpty()) {
      RatioEstimator estimator = RatioEstimator.of(pairs, tolerance.drift());
      for (int i = 0; i < pairs.size(); i++) {
        String name = pairs.get(i).baseline().name();
        TimeRatio ratio = estimator.estimateStep(i, tolerance.alpha());
        timedSteps.put(name, compareTimes(name, ratio, pairs.get(i).isUnchecked(), tolerance));
      }
      String name = formatOverallName(GEOMETRIC_MEAN, pairs.size(), names.size());
      TimeRatio ratio = estimator.estimateGeometricMean(tolerance.alpha());
      boolean unchecked = pairs.stream().anyMatch(StepPair::isUnchecked);
      overall = Optional.of(compareTimes(name, ratio, unchecked, tolerance));
      forkCount = estimator.getRoundCount();
    }

    List<StepComparison> steps = new ArrayList<>();
    for (String name : names) {
      StepResult before = baselineSteps.getOrDefault(name, ABSENT_STEP);
      StepResult after = candidateSteps.getOrDefault(name, ABSENT_STEP);
      StepComparison timed = timedSteps.get(name);
      steps.add(timed == null ? compareStatus(name, before, after) : timed);
    }
    return new Comparison(steps, overall, forkCount, List.of());
  }

  static List<Difference> findDifferences(
      StepGroup baseline, StepGroup candidate, Tolerance tolerance) {
    List<String> allowedNames = tolerance.allowed().stream().map(Condition::toString).toList();
    return baseline.findDifferences(candidate).stream()
        .map(each -> allowedNames.contains(each.name()) ? each.asRequested() : each)
        .toList();
  }

  static String formatOverallName(String aggregate, int comparedCount, int stepCount) {
    return aggregate + (comparedCount < stepCount ? " of " + comparedCount : "");
  }

  /** Withholds each verdict of a significant change that one of {@code found} could explain. */
  Comparison withDifferences(List<Difference> found) {
    Comparison all = new Comparison(steps, overall, forkCount, found);
    return new Comparison(
        steps.stream().map(all::checkComparable).toList(),
        overall.map(all::checkComparable),
        forkCount,
        found);
  }

  private StepComparison checkComparable(StepComparison row) {
    boolean hasWinner =
        EnumSet.of(Change.SLOWER, Change.FASTER, Change.HIGHER, Change.LOWER)
            .contains(row.change());
    return hasWinner && !findConfounders(row).isEmpty()
        ? new StepComparison(
            row.name(), Change.NOT_COMPARABLE, row.ratio(), row.status(), row.unchecked())
        : row;
  }

  /** Returns the unrequested differences that could explain the ratio of a step or of the mean. */
  public List<Difference> findConfounders(StepComparison row) {
    List<String> names =
        overall.filter(row::equals).isEmpty()
            ? List.of(row.name())
            : steps.stream().filter(s -> s.ratio().isPresent()).map(StepComparison::name).toList();
    return differences.stream()
        .filter(each -> row.ratio().filter(r -> each.couldExplain(names, r.value())).isPresent())
        .toList();
  }

  /** Streams the steps and the geometric mean whose verdict is withheld. */
  Stream<StepComparison> streamNotComparable() {
    return Stream.concat(steps.stream(), overall.stream())
        .filter(row -> row.change() == Change.NOT_COMPARABLE);
  }

  /** Returns the ratio of the geometric means, if times are compared. */
  public Optional<TimeRatio> findOverallRatio() {
    return overall
        .flatMap(StepComparison::ratio)
        .filter(TimeRatio.class::isInstance)
        .map(TimeRatio.class::cast);
  }

  boolean hasRegression() {
    return streamChanges().anyMatch(Change::isRegression);
  }

  /** Streams the changes of the steps and of the geometric mean. */
  Stream<Change> streamChanges() {
    return Stream.concat(steps.stream(), overall.stream()).map(StepComparison::change);
  }

  private static StepComparison compareTimes(
      String name, TimeRatio ratio, boolean unchecked, Tolerance tolerance) {
    return new StepComparison(
        name, classify(ratio, tolerance), Optional.of(ratio), Status.OK, unchecked);
  }

  private static Change classify(TimeRatio ratio, Tolerance tolerance) {
    double threshold = 1 + tolerance.threshold();
    double changeMillis = ratio.baselineMillis() * Math.abs(ratio.value() - 1);
    double factor = Math.max(ratio.getValue(), 1 / ratio.getValue());
    if (factor > threshold && changeMillis >= tolerance.floorMillis()) {
      return ratio.low() > 1
          ? Change.SLOWER
          : ratio.high() < 1 ? Change.FASTER : Change.INCONCLUSIVE;
    }
    double drift = ratio.basis() == TimeRatio.Basis.UNPAIRED ? tolerance.drift() : 0;
    boolean withinTolerance =
        ratio.getMaxFactor() <= threshold * (1 + drift)
            || ratio.baselineMillis() * Math.max(ratio.high() - 1, 1 - ratio.low())
                < tolerance.floorMillis();
    return withinTolerance ? Change.SAME : Change.INCONCLUSIVE;
  }

  static StepComparison compareStatus(String name, StepResult baseline, StepResult candidate) {
    Change change = candidate.timing().isPresent() ? Change.NEW : Change.MISSING;
    if (candidate.isFailed()) {
      // A step that failed with an error and now returns an incorrect result is a regression.
      boolean becameWrong =
          candidate.getStatus() == Status.WRONG && baseline.getStatus() != Status.WRONG;
      change = baseline.isFailed() && !becameWrong ? Change.STILL_FAILS : Change.FAILS;
    }
    return new StepComparison(name, change, Optional.empty(), candidate.getStatus(), false);
  }
}
