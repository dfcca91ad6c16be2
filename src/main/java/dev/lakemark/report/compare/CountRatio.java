package dev.lakemark.report.compare;

import java.util.Locale;

/**
 * The ratio of a candidate's count to a baseline's. It is 1 if both are zero, and infinite if only
 * the baseline is.
 *
 * @param baseline like {@code candidate}, the mean over the measured executions
 * @param low with {@code high}, Welch's interval of the difference, relative to {@code baseline}
 * @param isMeasured false if a side has only one execution of a step
 */
public record CountRatio(
    double baseline, double candidate, double low, double high, boolean isMeasured)
    implements Ratio {

  static CountRatio of(CountEstimate baseline, CountEstimate candidate, double alpha) {
    double margin = baseline.computeMargin(candidate, alpha);
    return new CountRatio(
        baseline.mean(),
        candidate.mean(),
        divide(candidate.mean() - margin, baseline.mean()),
        divide(candidate.mean() + margin, baseline.mean()),
        baseline.isRepeated() && candidate.isRepeated());
  }

  @Override
  public double value() {
    return divide(candidate, baseline);
  }

  @Override
  public String getAssumption() {
    return isMeasured
        ? ""
        : "A side ran a step only once, so its count is assumed to vary like the other side's, if at all.";
  }

  @Override
  public String formatFactor(double factor) {
    return Double.isInfinite(factor) ? "infinity" : String.format(Locale.ROOT, "%.3f", factor);
  }

  @Override
  public String formatInterval() {
    return low == high ? "exact" : formatFactor(low) + " to " + formatFactor(high);
  }

  private static double divide(double count, double baseline) {
    if (baseline > 0) {
      return Math.max(0, count) / baseline;
    }
    return count > 0 ? Double.POSITIVE_INFINITY : 1;
  }
}
