package dev.lakemark.report;

import java.util.List;
import java.util.Locale;

/** The unit of a numeric column of time.csv, which its name implies. */
public enum MetricUnit {
  MILLISECONDS,
  BYTES,
  MEBIBYTES,
  DOLLARS,
  FACTOR,
  COUNT;

  private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  public static MetricUnit of(String column) {
    return switch (column) {
      case String _ when column.contains("bytes") -> BYTES;
      case String _ when column.endsWith("_ms") -> MILLISECONDS;
      case String _ when column.endsWith("_mb") -> MEBIBYTES;
      case String _ when column.endsWith("_usd") -> DOLLARS;
      case String _ when column.endsWith("_amplification") -> FACTOR;
      default -> COUNT;
    };
  }

  /** A count has a decimal only if it is a small mean that is not an integer. */
  public String format(double value) {
    return switch (this) {
      case MILLISECONDS -> value == 0 ? "0 ms" : DisplayFormat.formatMillis(value);
      case BYTES -> formatSize(value);
      case MEBIBYTES -> formatSize(value * (1 << 20));
      case DOLLARS -> formatDollars(value);
      case FACTOR -> (value == 0 ? "0" : DisplayFormat.formatThreeDigits(value)) + "x";
      case COUNT ->
          String.format(
              Locale.ROOT,
              value >= 100 || Math.abs(value - Math.rint(value)) < 1e-6 ? "%,.0f" : "%.1f",
              value);
    };
  }

  private static String formatDollars(double value) {
    if (value == 0) {
      return "$0";
    }
    return value >= 1
        ? String.format(Locale.ROOT, "$%,.2f", value)
        : "$" + DisplayFormat.formatThreeDigits(value);
  }

  private static String formatSize(double bytes) {
    double value = bytes;
    int unitIndex = 0;
    for (; value >= 1024 && unitIndex < SIZE_UNITS.size() - 1; unitIndex++) {
      value /= 1024;
    }
    String number =
        unitIndex == 0 ? Long.toString(Math.round(value)) : DisplayFormat.formatThreeDigits(value);
    return number + " " + SIZE_UNITS.get(unitIndex);
  }
}
