package dev.lakemark.config;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.CostModel;
import dev.lakemark.spi.config.ResourceLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The contents of benchmark.yml: defaults that command-line options override.
 *
 * @param warmupRuns empty if the count is automatic
 * @param benchmarkRuns likewise
 */
public record BenchmarkConfig(
    ScaleFactor scale,
    Optional<Integer> warmupRuns,
    Optional<Integer> benchmarkRuns,
    Path resultsDir,
    CostModel costModel,
    String referenceEngine) {
  public static final String DEFAULT_REFERENCE_ENGINE = "duckdb";

  private static final String DEFAULT_FILE = "config/benchmark.yml";

  public static BenchmarkConfig load() {
    return of(ConfigSection.parse(DEFAULT_FILE, ResourceLoader.read(DEFAULT_FILE).orElse("")));
  }

  public static BenchmarkConfig load(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new UsageException("The benchmark config file " + file + " does not exist.");
    }
    return of(ConfigSection.parse(file.toString(), ResourceLoader.readFile(file)));
  }

  private static BenchmarkConfig of(ConfigSection section) {
    List<String> knownKeys = new ArrayList<>(CostModel.KEYS);
    knownKeys.addAll(
        List.of("scale_factor", "warmup_runs", "benchmark_runs", "result_dir", "reference_engine"));
    section.rejectUnknownKeys(knownKeys);
    return new BenchmarkConfig(
        parseScaleFactor(section),
        parseCount(section, "warmup_runs", 0),
        parseCount(section, "benchmark_runs", 1),
        Path.of(section.findString("result_dir").orElse("results")),
        CostModel.of(section),
        section.findString("reference_engine").orElse(DEFAULT_REFERENCE_ENGINE));
  }

  private static Optional<Integer> parseCount(ConfigSection section, String key, int minCount) {
    String text = section.findString(key).orElse("auto");
    if (!text.matches("(?i)auto|[\\d.]+")) {
      throw section.createInvalidValueException(key, "auto or an integer >= " + minCount, text);
    }
    return text.equalsIgnoreCase("auto") ? Optional.empty() : section.findInteger(key, minCount);
  }

  private static ScaleFactor parseScaleFactor(ConfigSection section) {
    String text = section.findString("scale_factor").orElse("1");
    try {
      return ScaleFactor.parse(text);
    } catch (UsageException e) {
      throw section.createUsageException(String.valueOf(e.getMessage()));
    }
  }
}
