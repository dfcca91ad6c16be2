package dev.lakemark.report.compare;

import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The mean of a count on one side of a comparison.
 *
 * @param variance the variance of {@code mean}; zero if the count did not vary
 * @param isRepeated whether each step has several executions, so that a variance could show
 */
record CountEstimate(double mean, double variance, double degreesOfFreedom, boolean isRepeated) {

  /** Returns empty if {@code step} has no time, or no execution with {@code metric}. */
  static Optional<CountEstimate> find(StepResult step, Metric<? extends Number> metric) {
    List<Execution> executions =
        step.streamMeasured().filter(e -> e.metrics().find(metric).isPresent()).toList();
    if (!step.hasTime() || executions.isEmpty()) {
      return Optional.empty();
    }
    CountEstimate pooled = ofSamples(getValues(executions, metric));
    // Executions in one JVM are correlated, so the JVMs may differ by more than they imply.
    CountEstimate byFork =
        ofSamples(
            RunResult.groupBy(executions, e -> e.metrics().find(Metric.FORK)).values().stream()
                .mapToDouble(fork -> ofSamples(getValues(fork, metric)).mean())
                .toArray());
    return Optional.of(byFork.variance > pooled.variance ? byFork : pooled);
  }

  static CountEstimate ofSamples(double... values) {
    // Rounding would give a constant decimal value a variance.
    boolean isConstant = StatUtils.min(values) == StatUtils.max(values);
    return new CountEstimate(
        isConstant ? values[0] : StatUtils.mean(values),
        isConstant ? 0 : StatUtils.variance(values) / values.length,
        Math.max(1, values.length - 1),
        values.length > 1);
  }

  /** Combines the degrees of freedom of independent {@code terms} by Welch and Satterthwaite. */
  static CountEstimate computeSum(List<CountEstimate> terms) {
    double variance = terms.stream().mapToDouble(CountEstimate::variance).sum();
    double divisor =
        terms.stream().mapToDouble(t -> t.variance * t.variance / t.degreesOfFreedom).sum();
    return new CountEstimate(
        terms.stream().mapToDouble(CountEstimate::mean).sum(),
        variance,
        variance > 0 ? variance * variance / divisor : 1,
        terms.stream().allMatch(CountEstimate::isRepeated));
  }

  /** Propagates the variances to first order. All {@code factors} must be positive. */
  static CountEstimate computeGeometricMean(List<CountEstimate> factors) {
    double mean = StatUtils.geometricMean(factors.stream().mapToDouble(f -> f.mean).toArray());
    CountEstimate linearized =
        computeSum(factors.stream().map(f -> f.multiply(mean / f.mean / factors.size())).toList());
    return new CountEstimate(
        mean, linearized.variance, linearized.degreesOfFreedom, linearized.isRepeated);
  }

  /** Returns the half-width of Welch's interval for the difference of the two means. */
  double computeMargin(CountEstimate other, double alpha) {
    CountEstimate sum = computeSum(List.of(this, other));
    // A side that ran once is assumed to vary like one execution of the other.
    double variance =
        isRepeated == other.isRepeated ? sum.variance : sum.variance * (sum.degreesOfFreedom + 2);
    return variance == 0 ? 0 : RatioEstimator.computeMargin(variance, sum.degreesOfFreedom, alpha);
  }

  private CountEstimate multiply(double factor) {
    return new CountEstimate(
        mean * factor, variance * factor * factor, degreesOfFreedom, isRepeated);
  }

  private static double[] getValues(List<Execution> executions, Metric<? extends Number> metric) {
    return executions.stream()
        .mapToDouble(execution -> execution.metrics().find(metric).orElseThrow().doubleValue())
        .toArray();
  }
}
