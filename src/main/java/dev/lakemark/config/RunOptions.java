package dev.lakemark.config;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.CostModel;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.suite.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options of one invocation. They are passed to child JVMs in a file, so they hold no secrets.
 *
 * @param timeout the limit for one timed statement
 * @param namespace the exact namespace; overrides the name derived from the catalog's prefix
 * @param updateStreams the number of refresh pairs in a throughput test; by default one per stream
 * @param memoryCap the limit in bytes, 0 for none, or null for each benchmark's default
 * @param cold whether each query starts with a new engine and its files evicted from the page cache
 * @param customSuite the file or name of the suite that the custom benchmark runs
 * @param workloadFile the path of the file with the settings of the write workloads
 * @param referenceEngine the name or path of the engine that computes expected results
 * @param engineFiles the file of each engine that was given as a path, by engine name
 * @param writer the writer of one target's tables; null if that is its engine, as in a plain run
 * @param sourcePins selects the snapshot of each of the suite file's tables, by table name
 * @param engineFallbacks the fallbacks that any target needs; they apply to all targets
 */
public record RunOptions(
    Path workDir,
    Path resultsDir,
    Duration timeout,
    int threads,
    String label,
    @Nullable String namespace,
    boolean keepTables,
    boolean skipDatagen,
    @Nullable Integer updateStreams,
    DataSettings data,
    AnalyzeMode analyze,
    CostModel costModel,
    @Nullable Long memoryCap,
    boolean cold,
    ExtraExecutions extraExecutions,
    @Nullable String customSuite,
    @Nullable String workloadFile,
    String referenceEngine,
    Map<String, String> engineFiles,
    Map<String, String> catalogFiles,
    @Nullable WriterSpec writer,
    Map<String, String> sourcePins,
    List<EngineFallback> engineFallbacks) {
  public static final String DEFAULT_ENGINE = "duckdb";
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);

  /**
   * The unreported executions besides JMH's iterations.
   *
   * @param autoWarmup whether queries warm up until their times stop falling
   * @param profile whether each benchmark ends with an execution under a profiler
   * @param measurePlans whether an interleaved query ends with an execution for its operator times,
   *     since there is no second round whose warm-up would provide them
   */
  public record ExtraExecutions(boolean autoWarmup, boolean profile, boolean measurePlans) {
    public static final ExtraExecutions NONE = new ExtraExecutions(false, false, false);
  }

  /**
   * The source of the rows.
   *
   * @param input the directory or URI of user-supplied data
   * @param synthetic whether generated rows replace a published dataset
   * @param mirror the base URL that replaces the host of a published dataset
   * @param dataDir the directory or URI of the generated dataset; by default in {@code workDir}
   * @param updateDir the directory of user-supplied refresh files; overrides generated ones
   */
  public record DataSettings(
      @Nullable String input,
      boolean synthetic,
      @Nullable String mirror,
      @Nullable String dataDir,
      @Nullable Path updateDir) {
    public static final DataSettings DEFAULT = new DataSettings(null, false, null, null, null);
    private static final String MIRROR_URL_PATTERN =
        "https?://([A-Za-z\\d.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/([\\w./~+=-]|%\\p{XDigit}{2})*+)?";

    public DataSettings {
      if (synthetic && input != null) {
        throw new UsageException("--synthetic and --input are mutually exclusive.");
      }
      if (dataDir != null && input != null) {
        throw new UsageException("--data-dir and --input are mutually exclusive.");
      }
      if (mirror != null && !mirror.matches(MIRROR_URL_PATTERN)) {
        throw new UsageException(
            "--mirror must be a URL such as https://host/path, without credentials or a query string.");
      }
    }
  }

  /** Reads the options from environment variables, for runs that JMH's own main class starts. */
  public static RunOptions fromEnvironment() {
    BenchmarkConfig config = BenchmarkConfig.load();
    DataSettings data =
        new DataSettings(
            System.getenv("LAKEMARK_INPUT"),
            EnvironmentFlags.isEnabled("LAKEMARK_SYNTHETIC"),
            System.getenv("LAKEMARK_MIRROR"),
            System.getenv("LAKEMARK_DATA_DIR"),
            null);
    Path resultsDir = getDefaultResultsDir(config);
    return createDefaults(
        getDefaultWorkDir(), resultsDir, data, config.costModel(), config.referenceEngine());
  }

  public static RunOptions inWorkDir(Path workDir, Path resultsDir) {
    return inWorkDir(workDir, resultsDir, DataSettings.DEFAULT);
  }

  public static RunOptions inWorkDir(Path workDir, Path resultsDir, DataSettings data) {
    return createDefaults(
        workDir, resultsDir, data, CostModel.NONE, BenchmarkConfig.DEFAULT_REFERENCE_ENGINE);
  }

  /** Returns options for generating data and expected results without running a benchmark. */
  public static RunOptions forPreparation(Path workDir, DataSettings data, String referenceEngine) {
    return createDefaults(workDir, workDir, data, CostModel.NONE, referenceEngine);
  }

  private static RunOptions createDefaults(
      Path workDir,
      Path resultsDir,
      DataSettings data,
      CostModel costModel,
      String referenceEngine) {
    return new RunOptions(
        workDir.toAbsolutePath().normalize(),
        resultsDir.toAbsolutePath().normalize(),
        DEFAULT_TIMEOUT,
        Runtime.getRuntime().availableProcessors(),
        "",
        null,
        EnvironmentFlags.isEnabled("LAKEMARK_KEEP_TABLES"),
        false,
        null,
        data,
        AnalyzeMode.NONE,
        costModel,
        null,
        false,
        ExtraExecutions.NONE,
        System.getenv("LAKEMARK_SUITE"),
        System.getenv("LAKEMARK_WORKLOAD"),
        referenceEngine,
        Map.of(),
        Map.of(),
        null,
        Map.of(),
        List.of());
  }

  public RunOptions withEngineFallbacks(List<EngineFallback> fallbacks) {
    return withResolvedValues(writer, sourcePins, referenceEngine, fallbacks);
  }

  public RunOptions withSourceSettings(Map<String, String> pins, String reference) {
    return withResolvedValues(writer, pins, reference, engineFallbacks);
  }

  public RunOptions withWriter(@Nullable WriterSpec newWriter) {
    return withResolvedValues(newWriter, sourcePins, referenceEngine, engineFallbacks);
  }

  private RunOptions withResolvedValues(
      @Nullable WriterSpec newWriter,
      Map<String, String> pins,
      String reference,
      List<EngineFallback> fallbacks) {
    return new RunOptions(
        workDir,
        resultsDir,
        timeout,
        threads,
        label,
        namespace,
        keepTables,
        skipDatagen,
        updateStreams,
        data,
        analyze,
        costModel,
        memoryCap,
        cold,
        extraExecutions,
        customSuite,
        workloadFile,
        reference,
        engineFiles,
        catalogFiles,
        newWriter,
        pins,
        fallbacks.stream().distinct().toList());
  }

  public static Path getDefaultWorkDir() {
    return Path.of(Objects.requireNonNullElse(System.getenv("LAKEMARK_WORK_DIR"), "work"));
  }

  public static Path getDefaultResultsDir(BenchmarkConfig config) {
    String configured = System.getenv("LAKEMARK_RESULTS_DIR");
    return configured == null ? config.resultsDir() : Path.of(configured);
  }

  public boolean hasDefaultReferenceEngine() {
    return referenceEngine.equals(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE);
  }

  public ConfigFile loadEngineFile(String name) {
    return ConfigFile.Kind.ENGINE.load(engineFiles.getOrDefault(name, name));
  }

  /** Returns the invocation's fallback that applies to {@code engineFile}, if any. */
  public Optional<EngineFallback> findEngineFallback(ConfigFile engineFile) {
    return engineFallbacks.stream().filter(fallback -> fallback.appliesTo(engineFile)).findFirst();
  }

  public Optional<ConfigSection> loadWorkload() {
    return Optional.ofNullable(workloadFile).map(file -> ConfigFile.parseFile("workload", file));
  }

  public ConfigFile loadCatalogFile(String name) {
    return ConfigFile.Kind.CATALOG.load(catalogFiles.getOrDefault(name, name));
  }

  /** Returns whether synthetic rows replace the published dataset of {@code suite}. */
  public boolean isSynthetic(Suite suite) {
    return data.synthetic() && suite.getPublishedDataset().isPresent();
  }
}
