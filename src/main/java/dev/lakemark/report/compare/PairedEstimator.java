package dev.lakemark.report.compare;

import com.google.common.math.Quantiles;
import dev.lakemark.report.compare.TimeRatio.Basis;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ChiSquaredDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Estimates ratios from paired rounds. Each round is one observation, since a process has a speed
 * of its own. A few rounds can agree by chance, so each variance has measured lower bounds.
 */
final class PairedEstimator implements RatioEstimator {
  /**
   * The assumed variance of the log ratio between pairs of processes, which one round cannot show.
   * It applies once to all steps in common, and once to each step.
   */
  private static final double ASSUMED_PROCESS_VARIANCE = 0.05 * 0.05;

  /** The assumed variance of one pair's log ratio, if there is no other pair: 10 % per side. */
  private static final double ASSUMED_PAIR_VARIANCE = 2 * 0.1 * 0.1;

  /** The most degrees of freedom that a step gains from the others, whose noise is not the same. */
  private static final int MAX_POOLED_DEGREES_OF_FREEDOM = 8;

  /**
   * {@link StoppingRule} favors a sample variance that is small by chance. Scaling alpha by this
   * factor keeps the nominal coverage in the worst case, in which no lower bound applies.
   */
  private static final double MIN_ALPHA_FACTOR = 0.5;

  /** The factor that suffices if the variance equals its lower bound. Both are from simulations. */
  private static final double MAX_ALPHA_FACTOR = 0.8;

  private static final double OUTLIER_STANDARD_DEVIATIONS = 3;
  private static final int MIN_ROUNDS_FOR_OUTLIERS = 4;

  private final List<StepPair> steps;
  private final int roundCount;

  /** Indexed by step and round. */
  private final double[][] logRatios;

  /** By step, the variance of one round's log ratio that the spread within rounds implies. */
  private final double[] withinVariances;

  /** The variance between rounds of a typical step. */
  private final double pooledVariance;

  /** {@code ratios} is indexed by step and round. */
  PairedEstimator(List<StepPair> steps, List<List<RoundRatio>> ratios) {
    this.steps = steps;
    roundCount = ratios.getFirst().size();
    logRatios = new double[steps.size()][];
    withinVariances = new double[steps.size()];
    for (int step = 0; step < steps.size(); step++) {
      List<RoundRatio> rounds = ratios.get(step);
      logRatios[step] = rounds.stream().mapToDouble(RoundRatio::logRatio).toArray();
      withinVariances[step] =
          roundCount == 1 && rounds.getFirst().isSinglePair()
              ? ASSUMED_PAIR_VARIANCE
              : Quantiles.median().compute(rounds.stream().map(RoundRatio::variance).toList());
    }
    pooledVariance = computePooledVariance(logRatios, withinVariances);
    if (roundCount >= MIN_ROUNDS_FOR_OUTLIERS) {
      Arrays.setAll(
          logRatios,
          step -> clampOutliers(logRatios[step], Math.max(pooledVariance, withinVariances[step])));
    }
  }

  @Override
  public int getRoundCount() {
    return roundCount;
  }

  @Override
  public TimeRatio estimateStep(int stepIndex, double alpha) {
    double variance = Math.max(pooledVariance, withinVariances[stepIndex]);
    double stepAlpha = alpha / steps.size();
    double margin;
    if (roundCount == 1) {
      margin = computeAssumedMargin(variance + ASSUMED_PROCESS_VARIANCE, stepAlpha);
    } else {
      variance = Math.max(variance, StatUtils.variance(logRatios[stepIndex]));
      int pooledDegrees =
          Math.min(MAX_POOLED_DEGREES_OF_FREEDOM, (steps.size() - 1) * (roundCount - 1));
      // The error that all steps of a process share gains no degrees of freedom from pooling.
      margin =
          Math.max(
              RatioEstimator.computeMargin(
                  variance / roundCount, roundCount - 1 + pooledDegrees, stepAlpha),
              computeMeanMargin(alpha));
    }
    return createRatio(List.of(steps.get(stepIndex)), StatUtils.mean(logRatios[stepIndex]), margin);
  }

  @Override
  public TimeRatio estimateGeometricMean(double alpha) {
    return createRatio(steps, StatUtils.mean(computeRoundMeans()), computeMeanMargin(alpha));
  }

  private double computeMeanMargin(double alpha) {
    double withinVariance = StatUtils.mean(withinVariances);
    if (roundCount == 1) {
      return computeAssumedMargin(
          (withinVariance + ASSUMED_PROCESS_VARIANCE) / steps.size(), alpha);
    }
    // The mean varies at least as much as it would if the steps were independent. For a single
    // step, that bound would be the variance itself.
    double stepVariance = steps.size() > 1 ? StatUtils.mean(computeVariances(logRatios)) : 0;
    double minVariance = Math.max(withinVariance, stepVariance) / steps.size();
    double variance = Math.max(minVariance, StatUtils.variance(computeRoundMeans()));
    double boundedFraction = variance > 0 ? minVariance / variance : 0;
    double alphaFactor = MIN_ALPHA_FACTOR + (MAX_ALPHA_FACTOR - MIN_ALPHA_FACTOR) * boundedFraction;
    return RatioEstimator.computeMargin(variance / roundCount, roundCount - 1, alpha * alphaFactor);
  }

  private static double computeAssumedMargin(double stepVariance, double alpha) {
    return RatioEstimator.computeMargin(
        stepVariance + ASSUMED_PROCESS_VARIANCE, MAX_POOLED_DEGREES_OF_FREEDOM, alpha);
  }

  private double[] computeRoundMeans() {
    return IntStream.range(0, roundCount)
        .mapToDouble(round ->
            Arrays.stream(logRatios).mapToDouble(step -> step[round]).average().orElseThrow())
        .toArray();
  }

  private TimeRatio createRatio(List<StepPair> selected, double logRatio, double margin) {
    Basis basis = roundCount == 1 ? Basis.SINGLE_ROUND : Basis.PAIRED_ROUNDS;
    return TimeRatio.of(selected, logRatio, margin, basis);
  }

  /** Uses the median over the steps, which a burst of load during a few of them does not change. */
  private static double computePooledVariance(double[][] logRatios, double[] withinVariances) {
    int degreesOfFreedom = logRatios[0].length - 1;
    if (degreesOfFreedom == 0) {
      return Quantiles.median().compute(withinVariances);
    }
    double[] variances = computeVariances(logRatios);
    // The median of sample variances is below the true variance by this factor.
    double bias =
        new ChiSquaredDistribution(null, degreesOfFreedom).inverseCumulativeProbability(0.5)
            / degreesOfFreedom;
    return Math.min(Quantiles.median().compute(variances) / bias, StatUtils.mean(variances));
  }

  private static double[] computeVariances(double[][] logRatios) {
    return Arrays.stream(logRatios).mapToDouble(StatUtils::variance).toArray();
  }

  /** Winsorizes the rounds of one step, so that a disturbed round has a bounded effect. */
  private static double[] clampOutliers(double[] rounds, double variance) {
    double median = Quantiles.median().compute(rounds);
    double limit = OUTLIER_STANDARD_DEVIATIONS * Math.sqrt(variance);
    return Arrays.stream(rounds)
        .map(value -> Math.clamp(value, median - limit, median + limit))
        .toArray();
  }
}
