package dev.lakemark.engine.python;

import static dev.lakemark.spi.Operation.COMPACT;
import static dev.lakemark.spi.Operation.LOAD;
import static dev.lakemark.spi.Operation.MERGE;
import static dev.lakemark.spi.Operation.QUERY;
import static dev.lakemark.spi.Operation.VACUUM;

import dev.lakemark.engine.python.VirtualEnvironments.Requirements;
import dev.lakemark.io.Subprocesses;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.table.ColumnType;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Base class of engines in a Python worker, with an adapter in {@code python/adapters/}. */
public abstract class PythonEngineFactory implements EngineFactory {
  private static final String INTERPRETER_KEY = "python";

  /** Fails on versions older than the one that the worker's source requires. */
  private static final String VERSION_CHECK =
      "import sys; sys.version_info >= (3, 14) or sys.exit('it is Python %d.%d, but 3.14 or later is required.' % sys.version_info[:2])";

  private final String name;
  private final Map<TableFormat, Set<TableFeature>> sourceFeatures;
  private final List<String> adapterKeys;

  /** Creates the factory of an engine that reads no table in place. */
  protected PythonEngineFactory(String name, String... adapterKeys) {
    this(name, Map.of(), adapterKeys);
  }

  /**
   * Creates the factory of an engine that reads users' tables in place.
   *
   * @param sourceFeatures the formats that it reads, each with the features that it implements
   * @param adapterKeys the keys of the engine file whose values are passed to the adapter
   */
  protected PythonEngineFactory(
      String name, Map<TableFormat, Set<TableFeature>> sourceFeatures, String... adapterKeys) {
    this.name = name;
    this.sourceFeatures = sourceFeatures;
    this.adapterKeys = List.of(adapterKeys);
  }

  @Override
  public final String getName() {
    return name;
  }

  /** Returns the name of the adapter's module, and of its file in {@code python/requirements/}. */
  private String getModuleName() {
    return name.replace('-', '_');
  }

  /** Returns the character that delimits an identifier in the engine's SQL. */
  protected String getIdentifierQuote() {
    return "\"";
  }

  /**
   * Returns how many files of the target size one load into {@code handle} may fill. It is 0 if the
   * writer limits the size of its files itself.
   */
  protected int getMaxFilesPerLoad(NamespaceHandle handle) {
    return 0;
  }

  /** Returns the variables that a library reads only at import time, such as its thread count. */
  protected Map<String, String> getEnvironmentVariables(
      EngineConfig config, EngineContext context) {
    return Map.of();
  }

  @Override
  public boolean runsInProcess(EngineConfig config) {
    return false;
  }

  @Override
  public boolean executesOutsideJvm() {
    return true;
  }

  /** Returns the supported operations. By default, delta-rs merges, compacts and vacuums. */
  protected List<Operation> getOperations(TableFormat format) {
    if (format == TableFormat.DELTA) {
      return List.of(QUERY, LOAD, MERGE, COMPACT, VACUUM);
    }
    return format == TableFormat.ICEBERG || format == TableFormat.PARQUET
        ? List.of(QUERY, LOAD)
        : List.of();
  }

  /** Returns why the writer, by default delta-rs, cannot follow the catalog's write settings. */
  protected Optional<String> checkWriteSettings(SupportRequest request) {
    return Optional.of(
            "delta-rs merges only by copy-on-write, but the catalog's write_mode is merge-on-read; use the catalog delta-cow")
        .filter(_ -> request.requiresWriteMode(WriteMode.MERGE_ON_READ));
  }

  /** Returns why the engine cannot authenticate to the catalog. */
  protected Optional<String> checkAuthentication(EngineConfig config, SupportRequest request) {
    return Optional.of("Python engines cannot sign requests to AWS's catalogs")
        .filter(_ -> RestCatalogConfig.AWS_SERVICES.contains(request.catalogService()));
  }

  @Override
  public Optional<String> checkSupport(EngineConfig config, SupportRequest request) {
    return request
        .checkOperation(name, getOperations(request.format()))
        .or(() -> checkAuthentication(config, request))
        .or(() -> checkStorageService(request.storageService()))
        .or(() -> checkDatasetAccess(request))
        .or(() -> checkWriteSettings(request));
  }

  private Optional<String> checkStorageService(String storageService) {
    return Optional.of(name + " is given access only to local disk and S3")
        .filter(_ -> List.of("gcs", "azure").contains(storageService));
  }

  @Override
  public Optional<String> checkSourceSupport(EngineConfig config, SourceTable table) {
    Set<TableFeature> features = sourceFeatures.get(table.getFormat());
    if (features == null) {
      return Optional.of(table.describeUnreadableFormat(name));
    }
    return checkStorageService(table.getStorageService())
        .or(() -> table.checkFeatures(name, features))
        .or(() ->
            findSourceLimit(table.snapshot()).map(limit -> table.describeUnreadable(name, limit)));
  }

  /** Returns what it cannot read of {@code snapshot}, such as "JSON arrays", besides a feature. */
  protected Optional<String> findSourceLimit(TableSnapshot snapshot) {
    return Optional.empty();
  }

  /** By default the engine computes the source rows, and delta-rs does the rest. */
  @Override
  public Optional<String> checkWriteSupport(EngineConfig config, WriteRequest request) {
    List<Operation> operations = getOperations(request.format());
    if (request.format() != TableFormat.DELTA || !operations.contains(MERGE)) {
      boolean appends = request.format() == TableFormat.ICEBERG && operations.contains(LOAD);
      // PyIceberg does not write format version 3.
      return request
          .checkKind(name, appends ? Set.of(WriteRequest.Kind.INSERT) : Set.of())
          .or(() -> request.checkFeatures(name, Set.of(TableFeature.DELETION_VECTORS)));
    }
    return request
        .checkJoins("delta-rs")
        .or(() -> request.checkFeatures("delta-rs", Set.of(TableFeature.TYPE_WIDENING)));
  }

  /** The worker has one S3 configuration, and none of the user's on a simulated store. */
  private Optional<String> checkDatasetAccess(SupportRequest request) {
    return Optional.of(name + " can load a simulated store only from a local --data-dir")
        .filter(_ -> request.isSimulated() && !request.datasetStorageService().equals("local"));
  }

  @Override
  public final List<String> getConfigKeys() {
    return Stream.concat(Stream.of(INTERPRETER_KEY), adapterKeys.stream()).toList();
  }

  @Override
  public boolean canLoadNestedColumn(TableFormat format, ColumnType type) {
    return true;
  }

  @Override
  public String getDefaultCatalog() {
    return "parquet";
  }

  @Override
  public boolean rewritesSql() {
    return true;
  }

  @Override
  public boolean requiresDownloads() {
    return true;
  }

  @Override
  public final List<String> getJvmArguments(EngineConfig config) {
    // This JVM only waits for the worker, so it should use as little CPU and memory as possible.
    return List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms32m");
  }

  @Override
  public String describeTestCoverage() {
    return "the real engine";
  }

  /** Must match the rule in worker.py. */
  @Override
  public boolean isProgram(String text) {
    return text.lines().anyMatch(line -> line.startsWith("def query("));
  }

  @Override
  public final void checkPrerequisites(EngineConfig config, Path workDirectory) {
    String interpreter = findConfiguredInterpreter(config).orElse(null);
    if (interpreter == null) {
      new VirtualEnvironments(workDirectory).checkInstallable(Requirements.load(getModuleName()));
      return;
    }
    try {
      Subprocesses.runCommand(List.of(interpreter, "-c", VERSION_CHECK));
    } catch (LakemarkException e) {
      throw new UsageException(
          "Cannot use the Python interpreter %s, which python: or LAKEMARK_PYTHON sets for %s: %s"
              .formatted(interpreter, config.name(), e.getMessage()),
          e);
    }
  }

  private static Optional<String> findConfiguredInterpreter(EngineConfig config) {
    Optional<String> configured = config.section().findString(INTERPRETER_KEY);
    return configured.or(() -> Optional.ofNullable(System.getenv("LAKEMARK_PYTHON")));
  }

  @Override
  public final Engine createEngine(EngineConfig config, EngineContext context) {
    String interpreter =
        findConfiguredInterpreter(config)
            .orElseGet(() ->
                new VirtualEnvironments(context.workDirectory())
                    .ensureInstalled(Requirements.load(getModuleName()), context.progress()));
    Map<String, String> keys = new HashMap<>();
    adapterKeys.forEach(key -> config.section().findString(key).ifPresent(v -> keys.put(key, v)));
    Map<String, String> variables = getEnvironmentVariables(config, context);
    WorkerProcess worker =
        new WorkerProcess(interpreter, context.spillDirectory(), variables, !isLocal(config));
    Map<String, Object> workerContext = new HashMap<>();
    workerContext.put("threads", context.threadCount());
    workerContext.put("memory_cap", config.memoryCap());
    workerContext.put("spill_dir", context.spillDirectory().toString());
    workerContext.put("settings", config.settings());
    workerContext.put("keys", keys);
    try {
      Map<String, Object> request = Map.of("module", getModuleName(), "context", workerContext);
      return new PythonEngine(
          worker, worker.callWithTimeout("start", request).getAsJsonObject(), this);
    } catch (EngineException e) {
      worker.close();
      throw new EngineException(
          config.name() + " cannot start under " + interpreter + ": " + e.getMessage(), e);
    }
  }
}
