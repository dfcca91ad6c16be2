package dev.lakemark.spi.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LatencyDistributionTest {
  @Property(seed = "19", tries = 30)
  void drawsHaveTheConfiguredQuantiles(
      @ForAll @IntRange(min = 1, max = 500) int median,
      @ForAll @IntRange(min = 1, max = 500) int tailWidth,
      @ForAll long seed) {
    LatencyDistribution distribution = LatencyDistribution.of(50, median, 95, median + tailWidth);
    SplittableRandom random = new SplittableRandom(seed);

    List<Duration> delays =
        Stream.generate(() -> distribution.drawDelay(random)).limit(10_000).toList();

    // The tolerances are four standard errors.
    assertThat(computeFractionUpTo(delays, median)).isCloseTo(0.5, within(0.02));
    assertThat(computeFractionUpTo(delays, median + tailWidth)).isCloseTo(0.95, within(0.009));
  }

  @Property(seed = "19", tries = 100)
  void quantilesAscendFromMinToMax(
      @ForAll @IntRange(min = 1, max = 100) int min,
      @ForAll @IntRange(min = 1, max = 99) int percentile,
      @ForAll @IntRange(max = 100) int lowerWidth,
      @ForAll @IntRange(max = 100) int upperWidth) {
    int max = min + lowerWidth + upperWidth;
    LatencyDistribution distribution =
        LatencyDistribution.of(0, min, percentile, min + lowerWidth, 100, max);

    assertThat(IntStream.rangeClosed(0, 200).mapToObj(i -> distribution.getQuantile(i / 200.0)))
        .isSorted()
        .startsWith(Duration.ofMillis(min))
        .contains(Duration.ofMillis(min + lowerWidth))
        .endsWith(Duration.ofMillis(max));
  }

  @Test
  void twoQuantilesGiveALogNormalDistribution() {
    assertThat(LatencyDistribution.of(50, 20, 95, 80).getQuantile(0.05))
        .isEqualTo(Duration.ofMillis(5));
  }

  @Test
  void standardGetHasFewDelaysBetweenItsTwoModes() {
    LatencyDistribution distribution =
        StoreProfile.S3_STANDARD.latencies().get(StoreRequest.Type.GET);

    assertThat(distribution.getQuantile(0.55)).isEqualTo(Duration.ofMillis(35));
    assertThat(distribution.getQuantile(0.56)).isEqualTo(Duration.ofMillis(70));
  }

  private static double computeFractionUpTo(List<Duration> delays, int millis) {
    return delays.stream().filter(delay -> delay.toNanos() <= millis * 1e6).count()
        / (double) delays.size();
  }
}
