package dev.lakemark.report.compare;

/** The ratio of a candidate's value to a baseline's, with its confidence interval. */
public sealed interface Ratio permits TimeRatio, CountRatio {
  double value();

  double low();

  double high();

  /** Returns whether the interval rests on no assumed variance. */
  boolean isMeasured();

  /** Returns a sentence, or an empty string if nothing is assumed. */
  String getAssumption();

  /** Formats the ratio or a bound. */
  String formatFactor(double factor);

  String formatInterval();

  default String formatBasis() {
    return isMeasured() ? "measured" : "assumed";
  }
}
