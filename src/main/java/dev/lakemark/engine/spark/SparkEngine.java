package dev.lakemark.engine.spark;

import static dev.lakemark.engine.spark.dialect.HadoopStorageSettings.HADOOP_PREFIX;

import com.google.common.base.Suppliers;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.engine.CancellationPoller;
import dev.lakemark.engine.spark.cluster.ClusterClassPath;
import dev.lakemark.engine.spark.cluster.ClusterSecurity;
import dev.lakemark.engine.spark.cluster.ClusterSpec;
import dev.lakemark.engine.spark.cluster.ExecutorMonitor;
import dev.lakemark.engine.spark.cluster.SparkTaskRunner;
import dev.lakemark.engine.spark.cluster.StorageAccessChecker;
import dev.lakemark.engine.spark.dialect.HadoopStorageSettings;
import dev.lakemark.engine.spark.dialect.IcebergDialect;
import dev.lakemark.engine.spark.dialect.SparkChecksumDialect;
import dev.lakemark.engine.spark.dialect.SparkDialects;
import dev.lakemark.engine.spark.dialect.SparkSourceView;
import dev.lakemark.engine.spark.dialect.SparkSql;
import dev.lakemark.engine.spark.executor.SketchInitializer;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.ChecksumDialect;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.RemoteTaskRunner;
import dev.lakemark.spi.spark.SparkTableDialect;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RequestCounter;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceConfigurationError;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Spark with its driver in this JVM, in local mode or on a cluster. */
final class SparkEngine implements Engine {
  private static final String S3A_STREAM_TYPE = "fs.s3a.input.stream.type";
  private static final String S3A_STREAMS =
      "org.apache.hadoop.fs.s3a.impl.streams.StreamIntegration";

  private final SparkSession rootSession;
  private final SparkContext sparkContext;
  private final EngineContext context;
  private final Map<String, String> settings;

  private final Map<String, String> sourceSettings = new HashMap<>();
  private final SparkMetricsListener metricsListener;
  private final SparkPlanListener planListener;

  private final Optional<ExecutorMonitor> executorMonitor;
  private final ClusterSecurity security;
  private final Optional<StorageAccessChecker> accessChecker;
  private final boolean usesComet;
  private final Supplier<SparkSession> parserSession;
  private boolean sketchesInitialized;
  private Optional<Location> connectedLocation = Optional.empty();

  private SparkEngine(
      SparkSession rootSession,
      EngineContext context,
      Map<String, String> settings,
      Optional<ExecutorMonitor> executorMonitor,
      ClusterSecurity security) {
    this.rootSession = rootSession;
    this.context = context;
    this.settings = settings;
    this.executorMonitor = executorMonitor;
    this.security = security;
    sparkContext = rootSession.sparkContext();
    Configuration hadoopConf = sparkContext.hadoopConfiguration();
    accessChecker = executorMonitor.map(monitor -> new StorageAccessChecker(monitor, hadoopConf));
    usesComet =
        sparkContext.conf().get("spark.plugins", "").contains("org.apache.spark.CometPlugin");
    metricsListener = new SparkMetricsListener(usesComet);
    sparkContext.addSparkListener(metricsListener);
    planListener = new SparkPlanListener(sparkContext);
    sparkContext.addSparkListener(planListener);
    parserSession = Suppliers.memoize(rootSession::newSession);
  }

  static Engine start(EngineConfig config, EngineContext context) {
    Map<String, String> settings = SparkSettings.of(config, context);
    Optional<ClusterSpec> clusterSpec = ClusterSpec.of(config);
    Map<String, String> effectiveSettings = new HashMap<>(settings);
    // Spark also reads settings from system properties.
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("spark."))
        .forEach(key -> effectiveSettings.putIfAbsent(key, System.getProperty(key)));
    ClusterSecurity security =
        clusterSpec
            .map(spec -> ClusterSecurity.of(spec, effectiveSettings))
            .orElse(new ClusterSecurity(/* plaintext= */ false));
    security.checkSettings(effectiveSettings);
    clusterSpec.ifPresent(ExecutorMonitor::checkMasterReachable);
    Map<String, String> jarSettings =
        clusterSpec.map(spec -> ClusterClassPath.prepareClassPath(spec, context)).orElse(Map.of());
    SparkJvm.setNettyProperties();
    try {
      // Otherwise Spark resolves this machine's host name and addresses.
      Optional.ofNullable(settings.get("spark.driver.host")).ifPresent(Utils::setCustomHostname);
      SparkConf conf = new SparkConf();
      settings.forEach(conf::set);
      jarSettings.forEach(
          (key, jars) -> conf.set(key, conf.contains(key) ? jars + "," + conf.get(key) : jars));
      SparkSession rootSession = SparkSession.builder().config(conf).getOrCreate();
      try {
        SparkContext spark = rootSession.sparkContext();
        security.removeEnvironmentKeys(spark.hadoopConfiguration());
        // This validates the SQL settings.
        rootSession.sessionState();
        Optional<ExecutorMonitor> executorMonitor =
            clusterSpec.map(
                spec -> ExecutorMonitor.waitForExecutors(spec, spark, context.progress()));
        executorMonitor.map(ExecutorMonitor::describeExecutors).ifPresent(settings::putAll);
        return new SparkEngine(rootSession, context, settings, executorMonitor, security);
      } catch (RuntimeException e) {
        rootSession.stop();
        throw e;
      }
    } catch (UsageException e) {
      throw e;
    } catch (Exception | LinkageError | ServiceConfigurationError e) {
      throw config.createUsageException(
          "Spark cannot start: " + SparkErrors.translateException(e).getMessage());
    }
  }

  @Override
  public String quoteIdentifier(String name) {
    return SparkSql.quoteIdentifier(name);
  }

  @Override
  public void checkReadOnly(String sql) {
    SparkSession session = parserSession.get();
    session.conf().set(SparkSettings.SEPARATE_PARSER_CACHES, true);
    // The parser reads its settings from the active session.
    SparkSession.setActiveSession(session);
    try {
      session.sessionState().sqlParser().parsePlan(Sql.wrapInCte(sql));
    } catch (Exception | StackOverflowError e) {
      throw new EngineException.NotAQuery(ErrorMessages.format(SparkErrors.translateException(e)));
    } finally {
      SparkSession.clearActiveSession();
    }
  }

  @Override
  public String getVersion() {
    return rootSession.version();
  }

  @Override
  public Map<String, String> getSettings() {
    Map<String, String> effectiveSettings = new TreeMap<>(settings);
    // Spark also reads settings from system properties.
    for (var setting : new SparkConf().getAll()) {
      effectiveSettings.putIfAbsent(setting._1(), setting._2());
    }
    effectiveSettings.put("spark.driver.memory", (Runtime.getRuntime().maxMemory() >> 20) + "m");
    if (rootSession.conf().get(SparkSettings.EXTENSIONS, "").contains("Iceberg")) {
      effectiveSettings.put("version.iceberg", IcebergBuild.version());
    }
    effectiveSettings.put("version.delta", io.delta.package$.MODULE$.VERSION());
    effectiveSettings.put("version.hadoop", VersionInfo.getVersion());
    effectiveSettings.put(
        "version.parquet", readStaticField("org.apache.parquet.Version", "VERSION_NUMBER"));
    if (usesComet) {
      effectiveSettings.put("version.comet", SparkMetricsListener.getCometVersion());
    }
    // The default differs between Hadoop versions, and affects the times on S3.
    String defaultType =
        readStaticField(S3A_STREAMS, "DEFAULT_STREAM_TYPE").toLowerCase(Locale.ROOT);
    String streamType = sparkContext.hadoopConfiguration().get(S3A_STREAM_TYPE, defaultType);
    effectiveSettings.putIfAbsent(HADOOP_PREFIX + S3A_STREAM_TYPE, streamType);
    return effectiveSettings;
  }

  /** Uses reflection, since the compiler would inline the bundled library's constant. */
  private static String readStaticField(String className, String fieldName) {
    try {
      return String.valueOf(Class.forName(className).getField(fieldName).get(null));
    } catch (ReflectiveOperationException _) {
      return "";
    }
  }

  @Override
  public void configureStorageAccess(Location location) {
    addStorageDriver(location);
    sourceSettings.putAll(HadoopStorageSettings.of(location));
  }

  @Override
  public Optional<ChecksumDialect.NestedSyntax> findNestedSyntax() {
    return Optional.of(SparkChecksumDialect.NESTED_SYNTAX);
  }

  @Override
  public ChecksumDialect getChecksumDialect() {
    return executorMonitor.isEmpty() && SparkJvm.compilesHugeMethods()
        ? new SparkChecksumDialect()
        : ChecksumDialect.STANDARD;
  }

  @Override
  public CatalogConnection connect(NamespaceHandle handle) {
    SparkTableDialect dialect = SparkDialects.createDialect(handle, /* byPath= */ false);
    handle.findLocation().ifPresent(this::addStorageDriver);
    Map<String, String> sessionSettings = new HashMap<>(sourceSettings);
    sessionSettings.putAll(dialect.getSettings());
    if (usesComet && handle instanceof NamespaceHandle.Iceberg) {
      // Comet scans natively only with one of Iceberg's built-in FileIO classes.
      sessionSettings.putIfAbsent(IcebergDialect.FILE_IO_SETTING, ResolvingFileIO.class.getName());
    }
    security.checkNamespace(handle, sessionSettings);
    accessChecker.ifPresent(checker -> checker.checkAccess(handle));
    if (handle instanceof NamespaceHandle.Iceberg && !sketchesInitialized) {
      new SketchInitializer().run();
      executorMonitor.ifPresent(monitor -> monitor.runOnAllExecutors(new SketchInitializer()));
      sketchesInitialized = true;
    }
    connectedLocation = handle.findLocation();
    return new LocalCatalogConnection(
        dialect,
        new LocalTransport(rootSession, sessionSettings, executorMonitor, planListener),
        this::prepareSourceView);
  }

  /** Omits the executors' access check, which would write a file into the table's directory. */
  private void prepareSourceView(SparkSourceView view) {
    security.checkSettings(view.getSettings());
    addStorageDriver(view.table().snapshot().location());
  }

  /**
   * Executors and Comet have their own clients. An Iceberg namespace has no location, and its
   * S3FileIO counts calls to a stream instead of requests.
   */
  @Override
  public Optional<RequestCounter> startRequestCounter() {
    return connectedLocation
        .filter(_ -> executorMonitor.isEmpty() && !usesComet)
        .flatMap(location ->
            S3aRequestCounter.start(location.getAddress(), sparkContext.hadoopConfiguration()));
  }

  @Override
  public void checkStorageAccess(Location location) {
    accessChecker.ifPresent(checker -> {
      security.checkSettings(HadoopStorageSettings.of(location));
      checker.checkAccess(location);
    });
  }

  /** A cancelled job fails at once, but its tasks run until their executors have killed them. */
  @Override
  public boolean confirmCancellation() {
    return CancellationPoller.waitUntilIdle(() ->
        Arrays.stream(sparkContext.statusTracker().getExecutorInfos())
            .allMatch(executor -> executor.numRunningTasks() == 0));
  }

  @Override
  public OptionalInt getCoreCount() {
    return executorMonitor.stream().mapToInt(ExecutorMonitor::getCoreCount).findFirst();
  }

  @Override
  public Optional<RemoteTaskRunner> findTaskRunner() {
    return executorMonitor
        .map(ExecutorMonitor::getTaskRunner)
        .or(() -> Optional.of(new SparkTaskRunner(sparkContext, () -> {})));
  }

  private void addStorageDriver(Location location) {
    if (location.getAzureConfig().isPresent()) {
      AbfsJars.addToSpark(sparkContext, context);
    }
  }

  @Override
  public void close() {
    rootSession.stop();
  }

  @Override
  public Map<String, Long> getMetrics(Instant start, Instant end) {
    try {
      sparkContext.listenerBus().waitUntilEmpty();
      return metricsListener.sumMetrics(start, end);
    } catch (TimeoutException _) {
      return Map.of();
    }
  }
}
