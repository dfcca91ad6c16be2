package dev.lakemark.cli.option;

import dev.lakemark.catalog.NamespaceNames;
import dev.lakemark.config.AnalyzeMode;
import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.Durations;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.Schedule;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.plan.BenchmarkSelection;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.plan.RunRequest;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ConfigFile.Kind;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make up a run request. */
public final class RunCommandOptions {
  private static final int MAX_REPEAT_COUNT = 1000;
  private static final long MIN_MEMORY_CAP_BYTES = 64 << 20;

  @Mixin public BenchmarkOptions benchmarkOptions;

  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "NAME",
      description = "The same as -p engine=.")
  List<String> engineNames = new ArrayList<>();

  @Option(
      names = "--writer",
      split = ",",
      paramLabel = "NAME",
      description = "The engines, or generator, that write the tables that every engine reads.")
  List<String> writerNames = new ArrayList<>();

  @Option(names = "--catalog-config", paramLabel = "FILE", description = "The same as -p catalog=.")
  List<String> catalogNames = new ArrayList<>();

  @Option(names = "--sf", split = ",", paramLabel = "N", description = "The same as -p sf=.")
  List<String> scaleFactors = new ArrayList<>();

  @Option(
      names = "--benchmark-config",
      paramLabel = "FILE",
      description = "Use this file instead of config/benchmark.yml.")
  @Nullable Path benchmarkConfig;

  @Mixin WorkDirectoryOption workDirectoryOption;
  @Mixin ResultsDirectoryOption resultsDirectoryOption;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "The timeout of one timed statement (30m).")
  @Nullable String timeout;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The cores that an engine may use (all).")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(names = "--label", paramLabel = "TEXT", description = "Stored in logs.csv with the run.")
  String label = "";

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The exact namespace, for one suite and scale.")
  @Nullable String namespace;

  @Option(
      names = "--keep-tables",
      description = "Keep tables outside the work directory after the run.")
  boolean keepTables;

  @Option(
      names = "--skip-datagen",
      description = "Query the namespace's tables as they are; never write or drop them.")
  boolean skipDatagen;

  @Mixin MaintenanceRoundOptions roundOptions;
  @Mixin WorkloadOption workloadOption;

  @Option(
      names = "--update-dir",
      paramLabel = "DIR",
      description = "dsdgen's update files, instead of generated refresh sets.")
  @Nullable Path updateDirectory;

  @Option(
      names = "--update-streams",
      paramLabel = "N",
      description = "Refresh pairs in the throughput test (one for each stream).")
  @Nullable Integer updateStreams;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Use or generate the dataset in this directory or object store.")
  @Nullable String dataDirectory;

  @Mixin ReferenceEngineOption referenceEngineOption;

  @Mixin DataSourceOptions sourceOptions;

  @Option(
      names = "--analyze",
      paramLabel = "WHAT",
      description = "Statistics as part of a load: none (default), full or selective.")
  AnalyzeMode analyze = AnalyzeMode.NONE;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Run everything N times, each time in new JVMs.")
  int repeats = 1;

  @Mixin PrecisionOptions precisionOptions;

  @Option(
      names = "--schedule",
      paramLabel = "ORDER",
      description =
          "How several targets run: interleaved (default, if they fit in memory) or sequential.")
  @Nullable Schedule schedule;

  @Option(
      names = "--skip-unchanged",
      description = "Skip benchmarks that an earlier run passed under the same conditions.")
  boolean skipUnchanged;

  @Option(
      names = "--memory-cap",
      paramLabel = "SIZE",
      description =
          "Kill a benchmark whose processes exceed this resident memory, such as 1GiB; or none.")
  @Nullable String memoryCap;

  @Option(
      names = "--cold",
      description = "Start each query with a new engine and its files evicted from the page cache.")
  boolean cold;

  @Option(
      names = "--profile",
      description = "Run each step once more, unreported, and save its flame graph.")
  boolean profile;

  /** Validates these options and JMH's. */
  public RunRequest toRequest(JmhArguments jmh) {
    BenchmarkSelection benchmarks = benchmarkOptions.selectForRun(jmh);
    BenchmarkConfig config =
        benchmarkConfig == null ? BenchmarkConfig.load() : BenchmarkConfig.load(benchmarkConfig);
    Map<String, String> engines =
        indexByName(
            Kind.ENGINE, mergeValues(jmh, "engine", engineNames), RunOptions.DEFAULT_ENGINE);
    Map<String, String> catalogs =
        indexByName(Kind.CATALOG, mergeValues(jmh, "catalog", catalogNames), BenchmarkTarget.AUTO);
    WriterOption writers = WriterOption.resolve(writerNames, engines, namespace);
    requireAtLeast("--update-streams", Objects.requireNonNullElse(updateStreams, 0), 0);
    boolean hasCustom = !benchmarks.filterCustom().entries().isEmpty();
    if (jmh.parameters().containsKey(BenchmarkCase.QUERY) && !hasCustom) {
      throw new UsageException(
          "Only CustomAnalytical and CustomWrite have the parameter query. Choose other queries by pattern.");
    }
    if (repeats < 1 || repeats > MAX_REPEAT_COUNT) {
      throw new UsageException(
          "--repeats must be between 1 and %s, but is %s.".formatted(MAX_REPEAT_COUNT, repeats));
    }
    requireAtLeast("--threads", threads, 1);
    RunOptions.DataSettings data =
        sourceOptions.toSettings(
            benchmarkOptions.findInput().map(InputLocation::toString).orElse(null),
            dataDirectory == null ? null : Location.of(dataDirectory).getAddress(),
            updateDirectory == null ? null : toAbsolutePath(updateDirectory));
    RunOptions options =
        new RunOptions(
            workDirectoryOption.getDirectory(),
            toAbsolutePath(resultsDirectoryOption.getDirectory(config)),
            parseTimeout(jmh),
            threads,
            label,
            namespace == null ? null : NamespaceNames.normalize(namespace),
            keepTables,
            skipDatagen,
            updateStreams,
            data,
            analyze,
            config.costModel(),
            parseMemoryCap(),
            cold,
            resolveExtraExecutions(jmh, config),
            hasCustom ? benchmarkOptions.findCustomSuite(benchmarks) : null,
            workloadOption.resolveFile(jmh, benchmarks),
            referenceEngineOption.resolveEngine(config),
            writers.engineFiles(),
            catalogs,
            null,
            Map.of(),
            List.of());
    return new RunRequest(
        benchmarks,
        List.copyOf(engines.keySet()),
        writers.names(),
        List.copyOf(catalogs.keySet()),
        resolveScaleFactors(jmh, benchmarks, options),
        roundOptions.getRoundCounts(jmh, benchmarks),
        repeats,
        precisionOptions.toStoppingRule(
            engines.size() * catalogs.size() * Math.max(1, writers.names().size()),
            jmh.options().getForkCount().orElse(0),
            skipUnchanged),
        schedule,
        skipUnchanged,
        config,
        options,
        jmh);
  }

  /** Returns the explicit scale factors, else that of --input, else an empty list. */
  private List<ScaleFactor> resolveScaleFactors(
      JmhArguments jmh, BenchmarkSelection benchmarks, RunOptions options) {
    Optional<InputLocation> input = benchmarkOptions.findInput();
    List<ScaleFactor> scales =
        mergeValues(jmh, "sf", scaleFactors).stream().map(ScaleFactor::parse).distinct().toList();
    boolean allHaveDefaultScale =
        scales.isEmpty()
            && benchmarks.entries().stream().noneMatch(entry -> entry.spec().scale().isEmpty());
    if (input.isPresent() && !allHaveDefaultScale) {
      for (Suite suite : benchmarks.getSuites()) {
        ScaleFactor inputScale = input.get().detectScale(suite, scales, options);
        scales = scales.isEmpty() ? List.of(inputScale) : scales;
      }
    }
    return scales;
  }

  private RunOptions.ExtraExecutions resolveExtraExecutions(
      JmhArguments jmh, BenchmarkConfig config) {
    if (profile && !jmh.options().getProfilers().isEmpty()) {
      throw new UsageException(
          "--profile cannot be combined with -prof, whose results would include the extra execution.");
    }
    boolean hasWarmupCount =
        jmh.options().getWarmupIterations().hasValue() || config.warmupRuns().isPresent();
    return new RunOptions.ExtraExecutions(
        !hasWarmupCount && !cold, profile, repeats == 1 && !precisionOptions.isGiven());
  }

  private static void requireAtLeast(String option, int value, int minimum) {
    if (value < minimum) {
      throw new UsageException(option + " must be " + minimum + " or more, but is " + value + ".");
    }
  }

  private static List<String> mergeValues(
      JmhArguments jmh, String parameter, List<String> optionValues) {
    List<String> values = new ArrayList<>(jmh.parameters().getOrDefault(parameter, List.of()));
    values.addAll(optionValues);
    return values;
  }

  /** Parameter values become series names, so a path is replaced by its file name. */
  static Map<String, String> indexByName(Kind kind, List<String> values, String defaultValue) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (String value : values.isEmpty() ? List.of(defaultValue) : values) {
      String name =
          kind == Kind.CATALOG && BenchmarkTarget.hasNoCatalogFile(value)
              ? value.toLowerCase(Locale.ROOT)
              : kind.load(value).name();
      String previous = sources.putIfAbsent(name, value);
      if (previous != null && !previous.equalsIgnoreCase(value)) {
        throw new UsageException(
            "%s and %s would both be called %s in the results. Rename one."
                .formatted(previous, value, name));
      }
    }
    return sources;
  }

  private @Nullable Long parseMemoryCap() {
    if (memoryCap == null) {
      return null;
    }
    if (memoryCap.equalsIgnoreCase("none")) {
      return 0L;
    }
    long bytes = DataSizes.parse(memoryCap);
    if (bytes < MIN_MEMORY_CAP_BYTES) {
      throw new UsageException(
          "--memory-cap must be at least 64MiB, or none, but is %s. Is the unit missing?"
              .formatted(memoryCap));
    }
    return bytes;
  }

  private Duration parseTimeout(JmhArguments jmh) {
    if (timeout != null) {
      return Durations.parse(timeout);
    }
    return jmh.options().getTimeout().hasValue()
        ? Duration.ofMillis(
            Math.max(1, jmh.options().getTimeout().get().convertTo(TimeUnit.MILLISECONDS)))
        : RunOptions.DEFAULT_TIMEOUT;
  }

  private static Path toAbsolutePath(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
