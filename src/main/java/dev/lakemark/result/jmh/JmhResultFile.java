package dev.lakemark.result.jmh;

import static dev.lakemark.result.RunResult.groupBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import dev.lakemark.io.Json;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.Status;
import dev.lakemark.result.StepResult;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.suite.BenchmarkName;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.suite.WorkloadSpec;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** A result file in JMH's JSON format. It has times, but no timestamps, checks or failures. */
public final class JmhResultFile {
  /** The secondary result that marks times on synthetic data. */
  public static final String SYNTHETIC = "synthetic";

  /** The secondary result that marks times on a simulated object store. Its unit is the profile. */
  public static final String SIMULATED_STORE = "simulated_store";

  /**
   * The parameter that Lakemark adds for the writer of the tables. Stock JMH cannot add one, so it
   * is also the secondary result whose unit is the writer.
   */
  public static final String WRITER = "writer";

  private static final long MAX_FILE_SIZE = 256L << 20;
  private static final int MAX_ITERATIONS = 1_000_000;

  private record Entry(
      @Nullable String benchmark,
      @Nullable String mode,
      int threads,
      @SerializedName("jdkVersion") @Nullable String jdkVersion,
      @Nullable Map<String, String> params,
      @SerializedName("primaryMetric") @Nullable JmhMetric metric,
      @SerializedName("secondaryMetrics") @Nullable Map<String, SecondaryMetric> secondary) {}

  private record SecondaryMetric(@SerializedName("scoreUnit") @Nullable String unit) {}

  /** A validated entry. {@code mode} includes the thread count if it is above 1. */
  private record Result(
      BenchmarkName name,
      Map<String, String> params,
      String mode,
      JmhMetric metric,
      Map<String, SecondaryMetric> secondary) {
    /** Returns no samples if JMH recorded no time per iteration. */
    List<Long> getSampleNanos() {
      return metric.hasTimePerExecution()
          ? metric.getNanosByFork().stream().flatMap(List::stream).map(Math::round).toList()
          : List.of();
    }

    String getRedactedName() {
      Map<String, String> redacted = new TreeMap<>(params);
      redacted.replaceAll((key, value) -> Secrets.redact(key, String.valueOf(value)));
      return name.fullName()
          + (params.isEmpty() ? "" : " " + redacted)
          + (mode.isEmpty() ? "" : " (" + mode + ")");
    }

    String getParameter(String key) {
      return Objects.toString(params.get(key), "");
    }

    Optional<String> findSkipReason() {
      if (name.findWorkloadSpec().isEmpty() || getParameter("sf").isEmpty()) {
        return Optional.of("not one of Lakemark's benchmarks");
      }
      return getSampleNanos().isEmpty() ? Optional.of("no time per execution") : Optional.empty();
    }
  }

  private final List<Result> results = new ArrayList<>();
  private final String jdkVersion;
  private final String digest;

  private JmhResultFile(Path path, Entry[] entries) {
    long iterationCount = 0;
    for (Entry entry : entries) {
      if (entry == null || entry.benchmark() == null || entry.metric() == null) {
        throw createUsageException(path, "an entry lacks \"benchmark\" or \"primaryMetric\"");
      }
      iterationCount += entry.metric().countIterations();
      if (iterationCount > MAX_ITERATIONS) {
        throw createUsageException(path, "it has more than 1,000,000 iterations");
      }
      Optional<String> problem = entry.metric().findProblem();
      if (problem.isPresent()) {
        throw createUsageException(path, entry.benchmark() + " " + problem.get());
      }
      String threads = entry.threads() > 1 ? ", " + entry.threads() + " threads" : "";
      BenchmarkName name = new BenchmarkName(entry.benchmark());
      Map<String, String> params = new TreeMap<>(requireNonNullElse(entry.params(), Map.of()));
      String mode = Objects.toString(entry.mode(), "") + threads;
      Map<String, SecondaryMetric> secondary = requireNonNullElse(entry.secondary(), Map.of());
      results.add(new Result(name, params, mode, entry.metric(), secondary));
    }
    jdkVersion = entries.length == 0 ? "" : Objects.toString(entries[0].jdkVersion(), "");
    Stream<String> contents =
        results.stream().map(r -> r.name().fullName() + r.params() + r.getSampleNanos());
    digest = hash(contents.sorted().toList());
  }

  public static JmhResultFile read(Path file) {
    return new JmhResultFile(file, readEntries(file, Entry[].class));
  }

  /** Parses the top-level array within the size limit. Its elements may be null. */
  public static <T> T[] readEntries(Path file, Class<T[]> type) {
    if (file.toFile().length() > MAX_FILE_SIZE) {
      throw createUsageException(file, "it is larger than 256 MiB");
    }
    try {
      T[] entries = Json.read(file, type);
      if (entries == null) {
        throw createUsageException(file, "it is empty, as JMH leaves it when a run ends early");
      }
      return entries;
    } catch (JsonParseException e) {
      String detail = Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
      String problem =
          detail.contains("Nesting limit")
              ? "it nests more than 255 levels deep"
              : "it is not a complete JSON array of results";
      throw createUsageException(
          file, problem + detail.replaceAll("^.*?( at line \\d+|$).*", "$1"));
    } catch (NumberFormatException _) {
      throw createUsageException(file, "it has text in place of a number");
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw createUsageException(file, "it is not UTF-8 text");
      }
      throw e;
    }
  }

  public static UsageException createUsageException(Path file, String reason) {
    return new UsageException("Cannot read " + file + " as JMH JSON: " + reason + ".");
  }

  /** Returns a hash of the benchmarks, parameters and times, independent of the formatting. */
  public String getDigest() {
    return digest;
  }

  public String getJdkVersion() {
    return jdkVersion;
  }

  /** Returns the benchmarks that yield no executions, each with the reason. */
  public List<String> getSkippedBenchmarks() {
    Set<String> skipped = new LinkedHashSet<>();
    for (Result result : results) {
      String name = result.name().getShortName();
      result.findSkipReason().ifPresent(reason -> skipped.add(name + ": " + reason));
    }
    return List.copyOf(skipped);
  }

  public List<Execution> toExecutions() {
    List<Execution> executions = new ArrayList<>();
    for (Result result : results) {
      if (result.findSkipReason().isEmpty()) {
        addExecutions(result, executions);
      }
    }
    return executions;
  }

  /** Returns the benchmarks that yield no executions. Duplicate entries count as further forks. */
  public List<StepResult> getExternalBenchmarks() {
    record Key(BenchmarkName name, Map<String, String> params, String mode) {}
    List<Result> external = results.stream().filter(r -> r.findSkipReason().isPresent()).toList();
    List<StepResult> steps = new ArrayList<>();
    Multiset<String> names = HashMultiset.create();
    for (List<Result> entries :
        groupBy(external, r -> new Key(r.name(), r.params(), r.mode())).values()) {
      // Benchmarks that differ only in a secret are numbered, not merged.
      String name = entries.getFirst().getRedactedName();
      int index = names.add(name, 1);
      List<List<Double>> millisByFork =
          entries.stream()
              .flatMap(entry -> entry.metric().getNanosByFork().stream())
              .map(fork -> fork.stream().map(nanos -> nanos / 1e6).toList())
              .toList();
      steps.add(StepResult.ofSamples(index == 0 ? name : name + " #" + (index + 1), millisByFork));
    }
    return steps;
  }

  private void addExecutions(Result result, List<Execution> executions) {
    Run run = createRun(result);
    String step =
        WorkloadParameter.formatStepName(
            StringUtils.defaultIfEmpty(result.getParameter("query"), result.name().getMethodName()),
            result.params());
    String roundCount = result.getParameter("dmRounds");
    Metrics metrics =
        roundCount.isEmpty()
            ? Metrics.EMPTY
            : Metrics.of(Metric.DM_ROUNDS, NumberUtils.toLong(roundCount));
    metrics = metrics.withAll(new Metrics(WorkloadParameter.toColumns(result.params())));
    SecondaryMetric store = result.secondary().get(SIMULATED_STORE);
    if (store != null && store.unit() != null) {
      metrics = metrics.with(Metric.STORE_PROFILE, store.unit());
    }
    List<List<Double>> forks = result.metric().getNanosByFork();
    int repetition = 0;
    for (int fork = 0; fork < forks.size(); fork++) {
      for (double nanos : forks.get(fork)) {
        executions.add(
            new Execution(
                run,
                step,
                "",
                repetition++,
                false,
                Execution.UNKNOWN_START,
                Math.round(nanos),
                Status.OK,
                null,
                "JMH JSON does not say what was checked",
                "",
                null,
                metrics.with(Metric.FORK, (long) fork)));
      }
    }
  }

  private Run createRun(Result result) {
    WorkloadSpec workload = result.name().findWorkloadSpec().orElseThrow();
    ScaleFactor scale = ScaleFactor.parse(result.getParameter("sf"));
    String engine = result.getParameter("engine");
    String catalog =
        result.getParameter("catalog").equals("auto") ? "" : result.getParameter("catalog");
    boolean synthetic = result.secondary().containsKey(SYNTHETIC);
    boolean simulated = result.secondary().containsKey(SIMULATED_STORE);
    String suite = workload.suite() + (synthetic ? Suite.SYNTHETIC_SUFFIX : "");
    String writer =
        Optional.ofNullable(result.secondary().get(WRITER))
            .map(SecondaryMetric::unit)
            .orElse(result.getParameter(WRITER));
    String id =
        hash(
            List.of(
                digest,
                suite,
                workload.kind(),
                engine,
                catalog + Run.formatWriterSuffix(writer),
                scale));
    return Run.fromColumns(scale, _ -> "")
        .with(RunColumn.RUN_ID, id)
        .with(RunColumn.SUITE, suite)
        .with(RunColumn.BENCHMARK, workload.kind())
        .with(RunColumn.ENGINE, engine)
        .with(RunColumn.WRITER, writer)
        .with(RunColumn.STORAGE_SERVICE, simulated ? StorageService.S3_SIMULATED.toString() : "")
        .with(RunColumn.CATALOG_NAME, catalog);
  }

  private static String hash(List<?> values) {
    return UUID.nameUUIDFromBytes(values.toString().getBytes(UTF_8)).toString().replace("-", "");
  }
}
