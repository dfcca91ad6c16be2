package dev.lakemark.spi.storage;

import java.util.List;
import java.util.Map;

/** A built-in set of defaults. docs/simulated-store.md gives the source of each figure. */
record StoreProfile(
    String name,
    Map<StoreRequest.Type, LatencyDistribution> latencies,
    long bytesPerSecond,
    double catalogMillis,
    StorePrices prices) {
  static final StoreProfile S3_STANDARD =
      new StoreProfile(
          "s3-standard",
          createLatencies(
              LatencyDistribution.of(
                  0, 25, 50, 32, 55, 35, 56, 70, 80, 110, 90, 150, 95, 180, 100, 200),
              LatencyDistribution.of(
                  0, 40, 50, 65, 55, 70, 56, 120, 80, 180, 90, 250, 95, 300, 100, 400),
              LatencyDistribution.of(50, 60, 95, 120)),
          50L << 20,
          5,
          StorePrices.S3_STANDARD);

  static final StoreProfile S3_EXPRESS =
      new StoreProfile(
          "s3-express",
          createLatencies(
              LatencyDistribution.of(50, 4, 95, 8),
              LatencyDistribution.of(50, 8, 95, 16),
              LatencyDistribution.of(50, 6.5, 95, 13)),
          100L << 20,
          5,
          StorePrices.S3_EXPRESS);

  static final StoreProfile NONE =
      new StoreProfile(
          "none",
          createLatencies(
              LatencyDistribution.ZERO, LatencyDistribution.ZERO, LatencyDistribution.ZERO),
          0,
          0,
          StorePrices.S3_STANDARD);

  private static final List<StoreProfile> ALL = List.of(S3_STANDARD, S3_EXPRESS, NONE);
  static final List<String> NAMES = ALL.stream().map(StoreProfile::name).toList();

  static StoreProfile getByName(String name) {
    return ALL.get(NAMES.indexOf(name));
  }

  private static Map<StoreRequest.Type, LatencyDistribution> createLatencies(
      LatencyDistribution get, LatencyDistribution list, LatencyDistribution put) {
    return Map.of(
        StoreRequest.Type.GET,
        get,
        StoreRequest.Type.HEAD,
        get,
        StoreRequest.Type.DELETE,
        get,
        StoreRequest.Type.LIST,
        list,
        StoreRequest.Type.PUT,
        put);
  }
}
