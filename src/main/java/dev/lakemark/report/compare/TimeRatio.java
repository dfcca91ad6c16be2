package dev.lakemark.report.compare;

import java.util.List;
import java.util.Locale;

/**
 * The ratio of a candidate's time to a baseline's, so above 1 is slower.
 *
 * @param baselineMillis like {@code candidateMillis}, the geometric mean of the steps' medians
 * @param value estimated from pairs if there are any, and then not exactly the ratio of those times
 * @param low with {@code high}, the bounds of the confidence interval
 */
public record TimeRatio(
    double baselineMillis,
    double candidateMillis,
    double value,
    double low,
    double high,
    Basis basis)
    implements Ratio {
  private static final double MAX_DISPLAYED_MARGIN = 1e4;

  /** The source of the variance behind an interval. */
  public enum Basis {
    PAIRED_ROUNDS(""),
    SINGLE_ROUND("With one round, the variance between processes is assumed."),
    UNPAIRED("The sides are not paired, so drift and the variance between processes are assumed.");

    private final String assumption;

    Basis(String assumption) {
      this.assumption = assumption;
    }

    /** Returns a sentence, or an empty string if nothing is assumed. */
    public String getAssumption() {
      return assumption;
    }
  }

  /** {@code logMargin} is the half-width of the interval around {@code logRatio}. */
  static TimeRatio of(List<StepPair> steps, double logRatio, double logMargin, Basis basis) {
    double logBaseline = 0;
    double logCandidate = 0;
    for (StepPair step : steps) {
      logBaseline += step.getBaselineTiming().getLogMedian();
      logCandidate += step.getCandidateTiming().getLogMedian();
    }
    return new TimeRatio(
        Math.exp(logBaseline / steps.size()),
        Math.exp(logCandidate / steps.size()),
        Math.exp(logRatio),
        Math.exp(logRatio - logMargin),
        Math.exp(logRatio + logMargin),
        basis);
  }

  public double getValue() {
    return value;
  }

  @Override
  public String getAssumption() {
    return basis.getAssumption();
  }

  @Override
  public boolean isMeasured() {
    return basis == Basis.PAIRED_ROUNDS;
  }

  /** Returns the upper half of the interval, which is the wider one, as a fraction of the ratio. */
  double getRelativeHalfWidth() {
    return high / value - 1;
  }

  /** Returns the largest factor, in either direction, that the interval includes. */
  public double getMaxFactor() {
    return Math.max(high, 1 / low);
  }

  /** Formats the ratio or a bound, with a third decimal only if the interval is measured. */
  @Override
  public String formatFactor(double factor) {
    return String.format(Locale.ROOT, isMeasured() ? "%.3f" : "%.2f", factor);
  }

  @Override
  public String formatInterval() {
    // Two rounds that disagree give an upper bound of a dozen digits.
    return high > MAX_DISPLAYED_MARGIN * value
        ? "0 to infinity"
        : formatFactor(low) + " to " + formatFactor(high);
  }
}
