package dev.lakemark.report;

import dev.lakemark.result.Run;
import dev.lakemark.spi.config.DataSizes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Formats user-supplied text, runs and numbers for display. */
public final class DisplayFormat {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}]+");
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final int MAX_NAME_LENGTH = 70;

  private DisplayFormat() {}

  /** Returns {@code text} on one line, without control characters. */
  public static String sanitize(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ").strip();
  }

  public static String sanitize(String text, int maxLength) {
    return StringUtils.abbreviate(sanitize(text), maxLength);
  }

  /** Returns a name such as {@code duckdb 1.5.5 on ducklake}, without the unknown parts. */
  public static String formatRun(Run run) {
    String catalog = run.catalogName().isEmpty() ? "" : " on " + run.catalogName();
    return sanitize(
        run.engine()
            + " "
            + run.engineVersion()
            + catalog
            + Run.formatWriterSuffix(run.getSeparateWriter()));
  }

  /**
   * Appends the first attribute that distinguishes {@code run} from others with the same name, and
   * marks a simulated store unless all {@code runs} have one.
   */
  public static String formatUniqueName(Run run, List<Run> runs) {
    boolean isMarked = run.hasSimulatedStore() && !runs.stream().allMatch(Run::hasSimulatedStore);
    String name = formatRun(run);
    List<Run> sameName =
        runs.stream()
            .filter(other -> formatRun(other).equals(name))
            .filter(other -> other.hasSimulatedStore() == run.hasSimulatedStore())
            .toList();
    List<Function<Run, String>> attributes =
        List.of(
            Run::tableFormat, Run::storageService, Run::instanceType, Run::label, Run::getShortId);
    String shortName = sanitize(name, MAX_NAME_LENGTH) + (isMarked ? " (simulated store)" : "");
    for (Function<Run, String> attribute : attributes) {
      long valueCount = sameName.stream().map(attribute).distinct().count();
      if (valueCount > 1 && valueCount == sameName.size() && !attribute.apply(run).isEmpty()) {
        return shortName + " (" + sanitize(attribute.apply(run), MAX_NAME_LENGTH / 2) + ")";
      }
    }
    return shortName;
  }

  /** Returns three significant digits and a unit, in at most seven characters. */
  public static String formatMillis(double millis) {
    if (millis < 0.995) {
      return BigDecimal.valueOf(Math.round(millis * 100), 2) + " ms";
    }
    return millis < 999.5
        ? formatThreeDigits(millis) + " ms"
        : formatThreeDigits(millis / 1000) + " s";
  }

  public static String formatPercent(double fraction) {
    return Math.round(fraction * 100) + "%";
  }

  public static String formatFiles(long dataFileCount, long deleteFileCount, long byteCount) {
    return "%s data + %s delete files (%s)"
        .formatted(dataFileCount, deleteFileCount, DataSizes.format(byteCount));
  }

  /** Returns up to three significant digits, such as {@code 2%} or {@code 1.54%}. */
  public static String formatPrecisePercent(double fraction) {
    BigDecimal percent = BigDecimal.valueOf(fraction * 100).round(THREE_DIGITS);
    return percent.stripTrailingZeros().toPlainString() + "%";
  }

  public static String formatThreeDigits(double value) {
    if (value >= 1000) {
      return Long.toString(Math.round(value));
    }
    BigDecimal rounded = BigDecimal.valueOf(value).round(THREE_DIGITS);
    return rounded.setScale(rounded.scale() + 3 - rounded.precision()).toPlainString();
  }

  /** Returns text such as {@code 1 run} or {@code 2 runs}. */
  public static String formatCount(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
