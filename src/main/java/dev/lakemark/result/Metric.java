package dev.lakemark.result;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The typed key of a value in {@link Metrics}. Its name is a column of time.csv. */
public final class Metric<T> {
  private static final Map<String, Metric<?>> BY_NAME = new HashMap<>();

  public static final Metric<Long> CPU_MS = defineLong("cpu_ms");
  public static final Metric<Long> PEAK_RSS_MB = defineLong("peak_rss_mb");
  public static final Metric<Long> READ_BYTES = defineLong("read_bytes");
  public static final Metric<Long> WRITTEN_BYTES = defineLong("written_bytes");
  public static final Metric<BigDecimal> COST = defineDecimal("cost");
  public static final Metric<Long> MEMORY_CAP_MB = defineLong("memory_cap_mb");

  /** The resident memory before the first execution. Recorded only under a memory cap. */
  public static final Metric<Long> IDLE_RSS_MB = defineLong("idle_rss_mb");

  /** The time of a remote engine's requests and polling, which the duration excludes. */
  public static final Metric<Long> TRANSIT_US = defineLong("transit_us");

  public static final Metric<Long> TELEMETRY_US = defineLong("telemetry_us");
  public static final Metric<Long> RESET_MS = defineLong("reset_ms");
  public static final Metric<Long> THREADS = defineLong("threads");
  public static final Metric<Long> NATIVE_OPERATORS = defineLong("native_operators");
  public static final Metric<Long> JVM_OPERATORS = defineLong("jvm_operators");

  /** The counters of engines that execute queries in stages. */
  public static final List<Metric<Long>> STAGE_METRICS =
      Stream.of("tasks", "shuffle_read_bytes", "shuffle_written_bytes", "spilled_bytes", "gc_ms")
          .map(Metric::defineLong)
          .toList();

  /** The 0-based index of the JVM among those that repeated the step. */
  public static final Metric<Long> FORK = defineLong("fork");

  /** How the targets of the round executed: {@code interleaved} or {@code sequential}. */
  public static final Metric<String> SCHEDULE = define(ofString("schedule"));

  /**
   * The 0-based index of an interleaved, measured execution within its step and {@link #FORK}.
   * Executions of one invocation with equal step, fork and pair ran in consecutive turns.
   */
  public static final Metric<Long> PAIR = defineLong("pair");

  /** The CPU time that an interleaved target used while it waited for this execution's turn. */
  public static final Metric<Long> IDLE_CPU_MS = defineLong("idle_cpu_ms");

  /** How long the target's background threads kept running before this iteration. */
  public static final Metric<Long> SETTLE_MS = defineLong("settle_ms");

  /** The number of data maintenance rounds that had been applied to the tables. */
  public static final Metric<Long> DM_ROUNDS = defineLong("dm_rounds");

  /** The TPC-H test that the execution belongs to: power or throughput. */
  public static final Metric<String> TEST = define(ofString("test"));

  /** The JMH iteration, where the {@code run} column holds a stream number. */
  public static final Metric<Long> ITERATION = defineLong("iteration");

  public static final Metric<Long> FILES_BEFORE = defineLong("files_before");
  public static final Metric<Long> FILES_AFTER = defineLong("files_after");
  public static final Metric<Long> DELETE_FILES_BEFORE = defineLong("delete_files_before");
  public static final Metric<Long> DELETE_FILES_AFTER = defineLong("delete_files_after");
  public static final Metric<Long> BYTES_BEFORE = defineLong("bytes_before");
  public static final Metric<Long> BYTES_AFTER = defineLong("bytes_after");
  public static final Metric<Long> MAX_FILE_BYTES = defineLong("max_file_bytes");
  public static final Metric<Boolean> CHANGED_NOTHING = defineBoolean("changed_nothing");
  public static final Metric<Boolean> FILES_CHANGED = defineBoolean("files_changed");
  public static final Metric<Boolean> COLD = defineBoolean("cold");

  /**
   * The file name of the flame graph of an execution under --profile, which counts as a warm-up.
   */
  public static final Metric<String> PROFILE = define(ofString("flame_graph"));

  /** Whether the expected result is the single row of NULLs of an aggregation over no rows. */
  public static final Metric<Boolean> ONLY_NULLS = defineBoolean("only_nulls");

  /** The codecs in the footers of the data files that a step wrote or read. */
  public static final Metric<String> COMPRESSION = define(ofString("compression"));

  /** How a step's changes were stored, according to its data and delete files. */
  public static final Metric<String> WRITE_MODE = define(ofString("write_mode"));

  /** Identifies the SQL of a step, before any rewrite for the engine's dialect. */
  public static final Metric<String> SQL_DIGEST = define(ofString("sql_digest"));

  /** Whether that SQL is the engine's own text instead of the common one. */
  public static final Metric<Boolean> SQL_OVERRIDE = defineBoolean("sql_override");

  /** The number of data files of the tables that a query names. */
  public static final Metric<Long> TABLE_FILES = defineLong("table_files");

  public static final Metric<Long> TABLE_DELETE_FILES = defineLong("table_delete_files");
  public static final Metric<Long> TABLE_BYTES = defineLong("table_bytes");

  /** Like {@link #TABLE_FILES}, for all tables of the suite. */
  public static final Metric<Long> SUITE_FILES = defineLong("suite_files");

  public static final Metric<Long> SUITE_DELETE_FILES = defineLong("suite_delete_files");
  public static final Metric<Long> SUITE_BYTES = defineLong("suite_bytes");

  /** Whether the files that a pipeline step starts from are those of a compacted table. */
  public static final Metric<Boolean> COMPACTED = defineBoolean("compacted");

  /** The JMH profilers and JVM agents that were active, or {@code none}. */
  public static final Metric<String> PROFILER = define(ofString("profiler"));

  /** The CPU time that the machine had during an iteration, whether busy or idle. */
  public static final Metric<Long> MACHINE_CPU_MS = defineLong("machine_cpu_ms");

  /** The part of {@link #MACHINE_CPU_MS} that processes other than the engine's used. */
  public static final Metric<Long> OTHER_CPU_MS = defineLong("other_cpu_ms");

  /** The part of {@link #MACHINE_CPU_MS} that the hypervisor gave to other virtual machines. */
  public static final Metric<Long> STEAL_MS = defineLong("steal_ms");

  public static final Metric<Long> GET_REQUESTS = defineLong("get_requests");
  public static final Metric<Long> HEAD_REQUESTS = defineLong("head_requests");
  public static final Metric<Long> PUT_REQUESTS = defineLong("put_requests");
  public static final Metric<Long> LIST_REQUESTS = defineLong("list_requests");
  public static final Metric<Long> DELETE_REQUESTS = defineLong("delete_requests");

  /** The sum of the five request types. */
  public static final Metric<Long> STORE_REQUESTS = defineLong("store_requests");

  public static final Metric<Long> STORE_READ_BYTES = defineLong("store_read_bytes");
  public static final Metric<Long> STORE_WRITTEN_BYTES = defineLong("store_written_bytes");

  /** The part of {@link #STORE_REQUESTS} that was not for data or delete files. */
  public static final Metric<Long> METADATA_REQUESTS = defineLong("metadata_requests");

  public static final Metric<Long> METADATA_READ_BYTES = defineLong("metadata_read_bytes");
  public static final Metric<Long> METADATA_WRITTEN_BYTES = defineLong("metadata_written_bytes");
  public static final Metric<Long> CATALOG_REQUESTS = defineLong("catalog_requests");

  /** The requests that the store throttled or failed, each of which the client had to retry. */
  public static final Metric<Long> RETRY_COUNT = defineLong("retry_count");

  /** The number of distinct data and delete files that a step read from. */
  public static final Metric<Long> FILES_READ = defineLong("files_read");

  /** The stored size of the rows that a step inserted, updated or deleted. */
  public static final Metric<Long> CHANGED_BYTES = defineLong("changed_bytes");

  /** {@link Metrics#findWrittenBytes} divided by {@link #CHANGED_BYTES}. */
  public static final Metric<BigDecimal> WRITE_AMPLIFICATION = defineDecimal("write_amplification");

  public static final Metric<BigDecimal> REQUEST_COST_USD = defineDecimal("request_cost_usd");

  /** The CPU time of the simulated store's process, which {@link #CPU_MS} excludes. */
  public static final Metric<Long> STORE_CPU_MS = defineLong("store_cpu_ms");

  /** The simulated store's latency profile and faults, as in {@code s3-standard}. */
  public static final Metric<String> STORE_PROFILE = define(ofString("store_profile"));

  /** The parameters of the write and metadata workloads. */
  public static final Metric<Long> COMMIT_COUNT = defineLong("commit_count");

  public static final Metric<Long> BATCH_ROWS = defineLong("batch_rows");
  public static final Metric<Long> WRITER_COUNT = defineLong("writer_count");
  public static final Metric<Long> FILE_COUNT = defineLong("file_count");

  /** A number of commits, 0 for never, or {@code auto}. */
  public static final Metric<String> COMPACT_EVERY = define(ofString("compact_every"));

  /** The mix, skew, partitioning and seed of a write workload. */
  public static final Metric<String> WORKLOAD = define(ofString("workload"));

  /** How often the user runs each read per commit. Reads are sampled, and weighted by it. */
  public static final Metric<BigDecimal> READS_PER_COMMIT = defineDecimal("reads_per_commit");

  /** The 1-based index of a commit. A read or compaction has that of the commit before it. */
  public static final Metric<Long> COMMIT_INDEX = defineLong("commit_index");

  /** The commits since the load or the last compaction, when a step starts. */
  public static final Metric<Long> UNCOMPACTED_COMMITS = defineLong("uncompacted_commits");

  /** The size of the data and delete files that a step added to its table. */
  public static final Metric<Long> DATA_WRITTEN_BYTES = defineLong("data_written_bytes");

  /** The size of the table metadata that a step wrote. */
  public static final Metric<Long> METADATA_BYTES = defineLong("metadata_bytes");

  /** How a step's deletes were stored, as observed. */
  public static final Metric<String> DELETE_FORMAT = define(ofString("delete_format"));

  /** The attempts of a commit that failed because of another writer's commit. */
  public static final Metric<Long> CONFLICT_COUNT = defineLong("conflict_count");

  /** Whether a commit was given up after its last retry. */
  public static final Metric<Boolean> ABANDONED = defineBoolean("abandoned");

  /** Whether a step's inserts added no data file, because the catalog stored their rows. */
  public static final Metric<Boolean> INLINED = defineBoolean("inlined");

  /** The later steps of a benchmark that its target cannot run, each with the reason. */
  public static final Metric<String> SKIPPED_STEPS = define(ofString("skipped_steps"));

  private final String name;
  private final Class<T> type;
  private final Function<String, T> parser;

  private Metric(String name, Class<T> type, Function<String, T> parser) {
    this.name = name;
    this.type = type;
    this.parser = parser;
  }

  /** Returns a key for a metric that only its workload knows, and that no report reads. */
  public static Metric<Long> ofLong(String name) {
    // A spreadsheet user may have entered a fraction.
    return new Metric<>(name, Long.class, text -> new BigDecimal(text).longValue());
  }

  /** Like {@link #ofLong}, for text. */
  public static Metric<String> ofString(String name) {
    return new Metric<>(name, String.class, text -> text);
  }

  /** Returns the type of the metric called {@code name}, or String for any other column. */
  public static Class<?> getType(String name) {
    Metric<?> metric = BY_NAME.get(name);
    return metric == null ? String.class : metric.type;
  }

  /** Joins the distinct observed values of a text metric, as in {@code snappy+zstd}. */
  public static String joinValues(Collection<String> values) {
    return values.stream()
        .flatMap(Splitter.on('+').omitEmptyStrings()::splitToStream)
        .distinct()
        .sorted()
        .collect(joining("+"));
  }

  public String getName() {
    return name;
  }

  /** Throws a {@code NumberFormatException} if {@code text} is invalid for a numeric metric. */
  static void checkValue(String name, String text) {
    Metric<?> metric = BY_NAME.get(name);
    if (metric != null && !text.isEmpty()) {
      metric.parse(text);
    }
  }

  T parse(String text) {
    return parser.apply(text);
  }

  private static Metric<Long> defineLong(String name) {
    return define(ofLong(name));
  }

  private static Metric<BigDecimal> defineDecimal(String name) {
    return define(new Metric<>(name, BigDecimal.class, BigDecimal::new));
  }

  private static Metric<Boolean> defineBoolean(String name) {
    return define(new Metric<>(name, Boolean.class, Boolean::valueOf));
  }

  private static <T> Metric<T> define(Metric<T> metric) {
    BY_NAME.put(metric.name, metric);
    return metric;
  }
}
