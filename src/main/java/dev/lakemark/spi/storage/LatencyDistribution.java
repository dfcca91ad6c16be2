package dev.lakemark.spi.storage;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.ConfigSection;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.math3.special.Erf;

/**
 * A distribution of delays, given by some of its quantiles. It is log-normal between two adjacent
 * quantiles, and the outermost segments extend to the tails. A single quantile is a constant.
 *
 * @param quantiles in ascending order; positive if there are several
 */
public record LatencyDistribution(List<Quantile> quantiles) {
  static final LatencyDistribution ZERO = of(50, 0);

  /** The probability of each tail that is cut off. It makes percentiles 0 and 100 finite. */
  private static final double TAIL_PROBABILITY = 1e-4;

  private static final double MAX_MILLIS = 60_000;
  private static final Pattern DELAY = Pattern.compile("0|(\\d{1,9}(?:\\.\\d{1,6})?) ?(ms|s)");
  private static final Pattern PERCENTILE = Pattern.compile("p(100|\\d{1,2}(\\.\\d)?)");
  private static final Map<String, String> ALIASES =
      Map.of("min", "p0", "median", "p50", "max", "p100");

  public record Quantile(double percentile, double millis) {}

  /** Takes pairs of a percentile and its delay in milliseconds. */
  static LatencyDistribution of(double... pairs) {
    List<Quantile> quantiles = new ArrayList<>();
    for (int i = 0; i < pairs.length; i += 2) {
      quantiles.add(new Quantile(pairs[i], pairs[i + 1]));
    }
    return new LatencyDistribution(List.copyOf(quantiles));
  }

  /** Parses the value of {@code key}: a constant delay, or a mapping of percentiles to delays. */
  static Optional<LatencyDistribution> parse(ConfigSection parent, String key) {
    if (!parent.hasSection(key)) {
      return findMillis(parent, key).map(millis -> of(50, millis));
    }
    ConfigSection section = parent.getSection(key);
    List<Quantile> quantiles = new ArrayList<>();
    for (String name : section.getKeys()) {
      double percentile = parsePercentile(section, name);
      double millis = findMillis(section, name).orElse(0.0);
      if (millis == 0) {
        throw section.createInvalidValueException(
            name, "a delay above 0", section.findString(name).orElse(""));
      }
      quantiles.add(new Quantile(percentile, millis));
    }
    if (quantiles.size() < 2) {
      throw parent.createUsageException(
          key + " must be a delay such as 20ms, or at least two quantiles such as median and p95");
    }
    quantiles.sort(Comparator.comparingDouble(Quantile::percentile));
    for (int i = 1; i < quantiles.size(); i++) {
      Quantile lower = quantiles.get(i - 1);
      Quantile upper = quantiles.get(i);
      if (lower.percentile == upper.percentile) {
        throw section.createUsageException(
            "p" + formatNumber(lower.percentile) + " is given twice");
      }
      if (lower.millis > upper.millis) {
        throw section.createUsageException(
            formatQuantile(lower) + " must be <= " + formatQuantile(upper));
      }
    }
    return Optional.of(new LatencyDistribution(List.copyOf(quantiles)));
  }

  /** Parses the value of {@code key} as a delay, and returns it in milliseconds. */
  static Optional<Double> findMillis(ConfigSection section, String key) {
    return section
        .findString(key)
        .map(text -> {
          Matcher matcher = DELAY.matcher(text.toLowerCase(Locale.ROOT));
          if (matcher.matches()) {
            double number = matcher.group(1) == null ? 0 : Double.parseDouble(matcher.group(1));
            double millis = "s".equals(matcher.group(2)) ? number * 1000 : number;
            if (millis <= MAX_MILLIS) {
              return millis;
            }
          }
          throw section.createInvalidValueException(
              key, "a delay of up to 60s with its unit, such as 6.5ms", text);
        });
  }

  /** Returns the delay that the fraction {@code probability} of all delays does not exceed. */
  public Duration getQuantile(double probability) {
    if (quantiles.size() == 1) {
      return toDuration(quantiles.getFirst().millis);
    }
    int index = 1;
    while (index < quantiles.size() - 1 && quantiles.get(index).percentile < probability * 100) {
      index++;
    }
    Quantile lower = quantiles.get(index - 1);
    Quantile upper = quantiles.get(index);
    double lowerScore = toNormalScore(lower.percentile / 100);
    double weight =
        (toNormalScore(probability) - lowerScore)
            / (toNormalScore(upper.percentile / 100) - lowerScore);
    double millis = lower.millis * Math.pow(upper.millis / lower.millis, weight);
    return toDuration(Math.min(millis, MAX_MILLIS));
  }

  public Duration drawDelay(RandomGenerator random) {
    return getQuantile(random.nextDouble());
  }

  /** Returns text such as {@code 20ms} or {@code p50=20ms p95=80ms}. */
  String describe() {
    return quantiles.size() == 1
        ? formatNumber(quantiles.getFirst().millis) + "ms"
        : quantiles.stream().map(LatencyDistribution::formatQuantile).collect(joining(" "));
  }

  static Duration toDuration(double millis) {
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  static String formatNumber(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  private static String formatQuantile(Quantile quantile) {
    return "p" + formatNumber(quantile.percentile) + "=" + formatNumber(quantile.millis) + "ms";
  }

  private static double parsePercentile(ConfigSection section, String key) {
    String name = key.toLowerCase(Locale.ROOT);
    Matcher matcher = PERCENTILE.matcher(ALIASES.getOrDefault(name, name));
    if (!matcher.matches()) {
      throw section.createUsageException(
          "unknown key \"%s\". Use min, median, max, or a percentile such as p95 or p99.9"
              .formatted(key));
    }
    return Double.parseDouble(matcher.group(1));
  }

  /** Returns the standard normal quantile, up to a constant factor. */
  private static double toNormalScore(double probability) {
    return Erf.erfInv(2 * Math.clamp(probability, TAIL_PROBABILITY, 1 - TAIL_PROBABILITY) - 1);
  }
}
