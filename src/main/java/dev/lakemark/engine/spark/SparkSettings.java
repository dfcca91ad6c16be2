package dev.lakemark.engine.spark;

import dev.lakemark.engine.spark.cluster.ClusterSecurity;
import dev.lakemark.engine.spark.cluster.ClusterSpec;
import dev.lakemark.engine.spark.executor.NoChecksumLocalFileSystem;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The settings that Spark starts with. Tuning belongs in the engine file, which overrides them. */
public final class SparkSettings {
  static final String PARTITIONS_PER_THREAD = "partitions_per_thread";

  static final String EXTENSIONS = "spark.sql.extensions";
  private static final String DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension";
  private static final Map<String, String> LOOPBACK_SETTINGS =
      Map.of("spark.driver.host", "127.0.0.1", "spark.driver.bindAddress", "127.0.0.1");

  /**
   * Gives a session of Spark 4.1 or later other ANTLR caches than the default ones, so that its
   * parsing does not speed up the first timed execution.
   */
  public static final String SEPARATE_PARSER_CACHES = "spark.sql.parser.manageParserCaches";

  private SparkSettings() {}

  public static Map<String, String> of(EngineConfig config, EngineContext context) {
    Map<String, String> settings = getSqlSettings();
    if (!config.allowsFormat(TableFormat.ICEBERG)) {
      // Iceberg's extension loads only in the Spark version that it was built for.
      settings.put(EXTENSIONS, DELTA_EXTENSION);
    }
    SparkJvm.getOffHeapSize(config).ifPresent(size -> settings.put(SparkJvm.OFF_HEAP_SIZE, size));
    putDriverSettings(settings, context);
    Optional<ClusterSpec> cluster = ClusterSpec.of(config);
    if (cluster.isPresent()) {
      putClusterSettings(settings, cluster.get());
    } else {
      settings.putAll(LOOPBACK_SETTINGS);
      settings.put("spark.master", "local[" + context.threadCount() + "]");
      settings.put(
          "spark.hadoop.hadoop.tmp.dir", context.spillDirectory().toAbsolutePath() + "/hadoop");
    }
    int cores = cluster.map(ClusterSpec::getCoreCount).orElse(context.threadCount());
    Optional<Integer> partitionsPerCore = config.section().findInteger(PARTITIONS_PER_THREAD, 1);
    if (partitionsPerCore.isPresent()) {
      String partitions = Integer.toString(partitionsPerCore.get() * cores);
      settings.put("spark.sql.shuffle.partitions", partitions);
      settings.put("spark.databricks.delta.snapshotPartitions", partitions);
      // Delta's VACUUM lists files in this many tasks, by default 10,000.
      settings.put("spark.sql.sources.parallelPartitionDiscovery.parallelism", partitions);
    }
    settings.putAll(config.settings());
    return settings;
  }

  /** Returns the settings that Lakemark's SQL relies on, in every deployment. */
  public static Map<String, String> getSqlSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(
        EXTENSIONS,
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions," + DELTA_EXTENSION);
    settings.put(
        "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
    settings.put("spark.sql.session.timeZone", "UTC");
    // Pinned, since its default differs between Spark 3 and 4.
    settings.put("spark.sql.ansi.enabled", "false");
    // Otherwise ${...} in a path or a string would be substituted.
    settings.put("spark.sql.variable.substitute", "false");
    // With java.time values, Delta fails to take the minimum of a date from its statistics.
    settings.put("spark.sql.datetime.java8API.enabled", "false");
    // Otherwise repeated queries would read delete files from a cache.
    settings.put("spark.sql.iceberg.executor-cache.enabled", "false");
    settings.put("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", "false");
    return settings;
  }

  private static void putClusterSettings(Map<String, String> settings, ClusterSpec cluster) {
    settings.putAll(cluster.getSizeSettings());
    settings.put("spark.executor.defaultJavaOptions", SparkJvm.getNettyOptions());
    if (cluster.isOnLoopback()) {
      settings.putAll(LOOPBACK_SETTINGS);
    }
    if (cluster.manager() != ClusterSpec.Manager.STANDALONE) {
      // On YARN and Kubernetes, Spark generates and distributes the shared secret.
      settings.put(ClusterSecurity.AUTHENTICATE, "true");
      settings.put(ClusterSecurity.ENCRYPT, "true");
    }
    if (cluster.manager() == ClusterSpec.Manager.YARN) {
      // Otherwise an unreachable resource manager is retried for 15 min, 10 connections at a time.
      String resourceManager = "spark.hadoop.yarn.resourcemanager.connect.";
      settings.put(
          resourceManager + "max-wait.ms", Long.toString(cluster.startupTimeout().toMillis()));
      settings.put(resourceManager + "retry-interval.ms", "1000");
      settings.put("spark.hadoop.ipc.client.connect.max.retries", "0");
    }
  }

  private static void putDriverSettings(Map<String, String> settings, EngineContext context) {
    String spillDirectory = context.spillDirectory().toAbsolutePath().toString();
    settings.put("spark.app.name", "lakemark");
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.ui.showConsoleProgress", "false");
    settings.put("spark.local.dir", spillDirectory);
    settings.put("spark.sql.warehouse.dir", spillDirectory + "/warehouse");
    // With isolation, each session creates a directory, and tasks fetch classes from the driver.
    settings.put("spark.sql.artifact.isolation.enabled", "false");
    // A task that runs out of memory must fail its statement, not end the JVM.
    settings.put("spark.executor.killOnFatalError.depth", "0");
    settings.put("spark.hadoop.fs.file.impl", NoChecksumLocalFileSystem.class.getName());
    // The cache may contain the default file system, from another user of Hadoop in this JVM.
    settings.put("spark.hadoop.fs.file.impl.disable.cache", "true");
    settings.put(
        "spark.hadoop.fs.AbstractFileSystem.file.impl", "org.apache.hadoop.fs.local.RawLocalFs");
  }
}
