package dev.lakemark.spi.storage;

import static dev.lakemark.spi.storage.LatencyDistribution.formatNumber;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.DataSizes;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses one {@code simulated_store} section, and describes how it differs from its profile. */
final class SimulatedStoreConfigParser {
  private static final List<String> KEYS =
      List.of("latency", "bandwidth", "catalog_latency", "seed", "faults", "prices");
  private static final List<String> LATENCY_KEYS =
      List.of("profile", "get", "head", "put", "list", "delete");
  private static final Pattern BANDWIDTH = Pattern.compile("(.*B)/s");
  private static final Pattern RATE = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,9})?) ?(%?)");
  private static final long MIN_BYTES_PER_SECOND = 100_000;

  private final ConfigSection section;
  private final StoreProfile profile;
  private final List<String> descriptions = new ArrayList<>();

  SimulatedStoreConfigParser(ConfigSection section) {
    section.rejectUnknownKeys(KEYS);
    this.section = section;
    Optional<String> name =
        section.hasSection("latency")
            ? section.getSection("latency").findChoice("profile", StoreProfile.NAMES)
            : section.findChoice("latency", StoreProfile.NAMES);
    profile = name.map(StoreProfile::getByName).orElse(StoreProfile.S3_STANDARD);
  }

  SimulatedStoreConfig parse() {
    descriptions.add(profile.name());
    Map<StoreRequest.Type, LatencyDistribution> latencies = parseLatencies();
    long bytesPerSecond = parseBandwidth();
    Duration catalogLatency = parseCatalogLatency();
    ConfigSection faults = section.getSection("faults");
    faults.rejectUnknownKeys(List.of("slow_down", "internal_error"));
    BigDecimal slowDownRate = parseRate(faults, "slow_down");
    BigDecimal internalErrorRate = parseRate(faults, "internal_error");
    BigDecimal faultRate = slowDownRate.add(internalErrorRate);
    if (faultRate.compareTo(BigDecimal.ONE) > 0) {
      throw faults.createUsageException(
          "slow_down + internal_error must be <= 100%, but is " + formatPercent(faultRate));
    }
    Optional<Integer> seed = section.findInteger("seed", 0);
    seed.ifPresent(value -> descriptions.add("seed " + value));
    StorePrices prices = parsePrices();
    return new SimulatedStoreConfig(
        String.join("; ", descriptions),
        latencies,
        bytesPerSecond,
        catalogLatency,
        seed.orElse(null),
        slowDownRate.doubleValue(),
        internalErrorRate.doubleValue(),
        prices);
  }

  private Map<StoreRequest.Type, LatencyDistribution> parseLatencies() {
    Map<StoreRequest.Type, LatencyDistribution> latencies = new EnumMap<>(profile.latencies());
    if (section.hasSection("latency")) {
      ConfigSection overrides = section.getSection("latency");
      overrides.rejectUnknownKeys(LATENCY_KEYS);
      latencies.replaceAll((type, profileLatency) -> {
        String key = type.name().toLowerCase(Locale.ROOT);
        Optional<LatencyDistribution> latency = LatencyDistribution.parse(overrides, key);
        latency.ifPresent(value -> descriptions.add(key + " " + value.describe()));
        return latency.orElse(profileLatency);
      });
    }
    return Map.copyOf(latencies);
  }

  private long parseBandwidth() {
    Optional<String> text = section.findString("bandwidth");
    long bytesPerSecond = text.map(this::parseBytesPerSecond).orElse(profile.bytesPerSecond());
    if (bytesPerSecond != profile.bytesPerSecond()) {
      descriptions.add("bandwidth " + text.orElseThrow());
    }
    return bytesPerSecond;
  }

  private long parseBytesPerSecond(String text) {
    if (text.equalsIgnoreCase("unlimited")) {
      return 0;
    }
    // A lowercase b could mean bits, so the pattern requires B.
    Matcher matcher = BANDWIDTH.matcher(text);
    try {
      long bytesPerSecond = matcher.matches() ? DataSizes.parse(matcher.group(1)) : 0;
      if (bytesPerSecond >= MIN_BYTES_PER_SECOND) {
        return bytesPerSecond;
      }
    } catch (UsageException _) {
      // The message below names the key.
    }
    throw section.createInvalidValueException(
        "bandwidth", "unlimited or a rate of at least 100KB/s, such as 50MiB/s", text);
  }

  private Duration parseCatalogLatency() {
    double millis =
        LatencyDistribution.findMillis(section, "catalog_latency").orElse(profile.catalogMillis());
    if (millis != profile.catalogMillis()) {
      descriptions.add("catalog_latency " + formatNumber(millis) + "ms");
    }
    return LatencyDistribution.toDuration(millis);
  }

  private BigDecimal parseRate(ConfigSection faults, String key) {
    String text = faults.findString(key).orElse("0");
    Matcher matcher = RATE.matcher(text);
    if (matcher.matches()) {
      BigDecimal rate =
          new BigDecimal(matcher.group(1)).movePointLeft(matcher.group(2).isEmpty() ? 0 : 2);
      if (rate.compareTo(BigDecimal.ONE) <= 0) {
        if (rate.signum() > 0) {
          descriptions.add(key + " " + formatPercent(rate));
        }
        return rate;
      }
    }
    throw faults.createInvalidValueException(key, "a rate from 0 to 1, such as 0.02 or 2%", text);
  }

  private StorePrices parsePrices() {
    ConfigSection overrides = section.getSection("prices");
    StorePrices prices = profile.prices().withOverrides(overrides);
    if (!prices.equals(profile.prices())) {
      descriptions.add(
          overrides.getKeys().stream()
              .flatMap(key -> overrides.findString(key).map(price -> key + "=" + price).stream())
              .collect(joining(" ", "prices ", "")));
    }
    return prices;
  }

  private static String formatPercent(BigDecimal rate) {
    return rate.movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }
}
