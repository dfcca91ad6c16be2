package dev.lakemark.runtime;

import com.google.common.base.Suppliers;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.state.NamespacePool;
import dev.lakemark.catalog.state.NamespaceSpec;
import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.Suites;
import dev.lakemark.engine.EngineClassPath;
import dev.lakemark.engine.Engines;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.io.Subprocesses;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.MachineInfo;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import dev.lakemark.workload.SuiteData;
import dev.lakemark.workload.WriteVerifier;
import dev.lakemark.workload.standard.LoadWorkload;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the running engine and the open namespaces of one target. */
public final class TargetRuntime {
  private final BenchmarkTarget target;
  private final RunOptions options;
  private final Invocation invocation;
  private final Path tempDirectory;
  private final Consumer<UntimedTimeout> timeoutListener;
  private final NamespacePool namespaces;
  private final Map<String, TableStateManager> tablesBySuite = new HashMap<>();
  private final Map<String, SuiteData> suiteDataBySuite = new HashMap<>();
  private final Map<CaseSpec, BenchmarkCase> cases = new HashMap<>();
  private final Supplier<Map<String, String>> jarDigests;
  private final CancellationTracker cancellations;
  private @Nullable Engine engine;

  TargetRuntime(
      BenchmarkTarget target,
      Invocation invocation,
      Path tempDirectory,
      Consumer<UntimedTimeout> timeoutListener) {
    this.timeoutListener = timeoutListener;
    this.target = target;
    options = target.options();
    this.invocation = invocation;
    this.tempDirectory = tempDirectory;
    cancellations = new CancellationTracker(invocation.runDirectory(), target.engine().name());
    boolean readOnly = target.isReadOnly();
    namespaces =
        new NamespacePool(target.catalog(), this::getOrStartEngine, readOnly, tempDirectory);
    jarDigests =
        Suppliers.memoize(new EngineClassPath(target.engine(), options.workDir())::computeDigests);
  }

  public BenchmarkTarget getTarget() {
    return target;
  }

  /** Starts the engine if it is not running. */
  public Engine getOrStartEngine() {
    if (engine == null) {
      target.catalog().findSimulatedStore().ifPresent(this::startStore);
      Path spillDirectory = Directories.create(tempDirectory.resolve("spill"));
      var context =
          new EngineContext(options.workDir(), spillDirectory, options.threads(), invocation);
      engine = checkStorageAccess(Engines.startEngine(target.engine(), context));
    }
    return engine;
  }

  /** The server starts while the engine does. If it dies, no statement waits for its retries. */
  private void startStore(SimulatedStore store) {
    store.start();
    Runnable cancelIfFailed = () -> store.findFailure().ifPresent(_ -> cancelStatements());
    var _ = store.findProcess().map(server -> server.onExit().thenRun(cancelIfFailed));
  }

  /** Connects read-only to the catalog and its storage, so that invalid settings fail early. */
  public void checkCatalogAccess(Suite suite) {
    ManagedNamespace namespace = namespaces.open(target.getNamespaceName(suite));
    namespace.listTables();
    namespace.checkAccess();
  }

  /** Checks access to the dataset and local tables. Remote tables are checked on connection. */
  private Engine checkStorageAccess(Engine startedEngine) {
    try {
      Optional<Location> dataLocation =
          Optional.ofNullable(options.data().dataDir()).map(Location::of);
      dataLocation.ifPresent(startedEngine::configureStorageAccess);
      if (!target.isReadOnly() && !target.getWriterName().equals(WriterSpec.GENERATOR)) {
        startedEngine.checkStorageAccess(
            dataLocation.orElseGet(() -> new LocalLocation(options.workDir())));
      }
      var tableDirectory = target.catalog().getStorageInfo().localDirectory();
      tableDirectory.map(LocalLocation::new).ifPresent(startedEngine::checkStorageAccess);
      return startedEngine;
    } catch (RuntimeException e) {
      startedEngine.close();
      throw e;
    }
  }

  void renewCredentials() {
    if (engine != null) {
      engine.renewCredentials();
    }
  }

  /** Returns the processes other than this JVM that work for the engine, including its store. */
  List<ProcessHandle> listWorkerProcesses() {
    List<ProcessHandle> processes = new ArrayList<>();
    if (engine != null) {
      engine
          .getWorkerProcesses()
          .forEach(worker -> processes.addAll(Subprocesses.listProcesses(worker)));
    }
    target
        .catalog()
        .findSimulatedStore()
        .flatMap(SimulatedStore::findProcess)
        .ifPresent(processes::add);
    return processes;
  }

  String getEngineVersion() {
    return engine == null ? "" : engine.getVersion();
  }

  public BenchmarkCase resolveCase(CaseSpec spec) {
    return cases.computeIfAbsent(
        spec,
        _ -> {
          Suite suite = Suites.of(spec.getBenchmarkName().getWorkloadSpec(), options);
          return BenchmarkCase.resolve(
              spec, target, getSuiteData(target.selectSuite(suite, spec.parameters())));
        });
  }

  private SuiteData getSuiteData(Suite suite) {
    SuiteData data = suiteDataBySuite.get(Suites.getKey(suite));
    if (data == null) {
      data = SuiteData.forBenchmarkJvm(suite, target.scale(), options, tempDirectory, invocation);
      data.shareFailures(invocation.getDirectory().getReferenceFailuresFile());
      if (target.engine().memoryCap() > 0 && !invocation.isStockJmh()) {
        data.delegateAnswers(queries -> invocation.requestAnswers(queries, tempDirectory));
      }
      suiteDataBySuite.put(Suites.getKey(suite), data);
    }
    return data;
  }

  TableStateManager getTables(Suite suite) {
    return tablesBySuite.computeIfAbsent(Suites.getKey(suite), _ -> createTableStateManager(suite));
  }

  private TableStateManager createTableStateManager(Suite suite) {
    SuiteData data = getSuiteData(suite);
    String fingerprint = data.getFingerprint();
    // All engines share the files that generator registers.
    String version =
        target.getWriterName().equals(WriterSpec.GENERATOR) ? "" : identifyEngineBuild();
    NamespaceSpec spec = target.createNamespaceSpec(suite, fingerprint, version);
    if (!options.skipDatagen()) {
      data.getDatasetSource()
          .findDataset()
          .map(dataset -> new UntimedTimeout(options.timeout(), dataset.getTotalBytes()))
          .ifPresent(timeoutListener);
    }
    return new TableStateManager(
        spec, target.getTableMode(suite), namespaces, data, new EngineWriter(suite), invocation);
  }

  /** A different jar may write different files, so it invalidates the loaded tables. */
  private String identifyEngineBuild() {
    return getOrStartEngine().getVersion() + String.join("", jarDigests.get().values());
  }

  /** Loads and refreshes the tables that other JVMs then read for {@code benchmarkCase}. */
  public void provisionCopy(BenchmarkCase benchmarkCase) {
    getTables(benchmarkCase.getSuite()).provisionCopy(benchmarkCase.getRefreshCount());
  }

  /**
   * Loads and refreshes the benchmark's initial tables. Returns true if that did any work, which
   * would affect memory use and caches of a benchmark in this JVM.
   */
  public boolean provisionTables(BenchmarkCase benchmarkCase) {
    Suite suite = benchmarkCase.getSuite();
    if (benchmarkCase.workload() instanceof LoadWorkload || target.isReadOnly()) {
      return false;
    }
    boolean hasUntimedRounds = benchmarkCase.workload().getUntimedRoundCount(benchmarkCase) > 0;
    getTables(suite).ensureLoaded();
    if (hasUntimedRounds) {
      getTables(suite).prepareTables(benchmarkCase.getRefreshCount());
    }
    return hasUntimedRounds || getTables(suite).wasLoadedInThisJvm();
  }

  void handOver() {
    tablesBySuite.values().forEach(TableStateManager::handOver);
  }

  private void recordSettings() {
    Engine running = getOrStartEngine();
    var settings =
        new EnvironmentRecord.TargetSettings(
            running.getVersion(),
            target.fallback().orElse(null),
            running.getSettings(),
            jarDigests.get().isEmpty() ? null : jarDigests.get(),
            target.catalogConfig().factory().getName(),
            target.catalogConfig().getTableProperties(),
            target.engine().memoryCap(),
            target.getAnalyzeMode().toString(),
            ManagementFactory.getRuntimeMXBean().getInputArguments());
    EnvironmentFile.putEntry(invocation.getDirectory(), target.toString(), settings);
  }

  /**
   * Returns a digest of everything that affects the benchmark's time, for --skip-unchanged. Starts
   * the engine to get its version.
   */
  public String computeFingerprint(BenchmarkCase benchmarkCase) {
    TableStateManager manager = getTables(benchmarkCase.getSuite());
    NamespaceSpec tables = manager.getNamespaceSpec();
    Optional<String> writerDigest =
        target.getTableMode(tables.suite()) instanceof TableMode.Copy
            ? manager.getNamespace().findMarker().map(OwnershipMarker::layoutDigest)
            : Optional.empty();

    return Fingerprints.of(
        benchmarkCase.spec().benchmark(),
        benchmarkCase.getStepName(),
        benchmarkCase.listSql(),
        benchmarkCase.getRefreshSequence().getFingerprint(benchmarkCase.getRefreshCount()),
        tables.dataset(),
        tables.layoutDigest(),
        writerDigest,
        identifyEngineBuild(),
        target.engine().section().toRedactedString(),
        target.catalogConfig().keys().toRedactedString(),
        options.threads(),
        options.cold(),
        options.extraExecutions(),
        target.engine().memoryCap(),
        options.updateStreams(),
        options.loadWorkload().map(ConfigSection::toRedactedString),
        options.namespace(),
        EnvironmentFile.getBuildId(),
        jarDigests.get(),
        MachineInfo.describe());
  }

  Optional<CatalogConnection> findConnection() {
    return namespaces.findConnection();
  }

  /** A local engine's statement ends with its process, but a remote one can outlive the client. */
  void recordTimeout() {
    if (!target.engine().factory().isLocal(target.engine())) {
      cancellations.recordTimeout();
    }
  }

  /** Returns why the engine cannot be timed, if a statement that timed out may still be running. */
  Optional<String> confirmCancellation() {
    return cancellations.confirmCancellation(() -> engine != null && engine.confirmCancellation());
  }

  void cancelStatements() {
    namespaces.cancelStatements();
  }

  /** After a failure, discards the engine unless it still responds. It restarts on next use. */
  void recoverEngine() {
    var _ = confirmCancellation();
    ManagedNamespace namespace = namespaces.findCurrent().orElse(null);
    Engine runningEngine = engine;
    if (namespace == null || runningEngine == null) {
      return;
    }
    try {
      namespaces.deleteClone();
      namespace.getConnection().getSession().execute("select 1");
    } catch (RuntimeException _) {
      engine = null;
      try (runningEngine) {
        namespace.disconnect();
      } catch (RuntimeException _) {
        // The engine is discarded because it is broken.
      }
    }
  }

  void close() {
    var _ = confirmCancellation();
    Engine runningEngine = engine;
    Catalog catalog = target.catalog();
    try (catalog;
        runningEngine;
        namespaces) {
      tablesBySuite.values().forEach(TableStateManager::release);
    }
  }

  private final class EngineWriter implements TableStateManager.TableWriter {
    private final Suite suite;

    EngineWriter(Suite suite) {
      this.suite = suite;
    }

    @Override
    public boolean supportsSql() {
      return target.engine().factory().supportsSql();
    }

    @Override
    public WriteSettings getWriteSettings() {
      return target.catalogConfig().getWriteSettings();
    }

    @Override
    public String getSql(Query refreshFunction) {
      return getOrStartEngine()
          .rewriteSql(target.engine().getQuerySql(refreshFunction), suite.getAllTables());
    }

    @Override
    public Optional<String> checkFiles(ManagedNamespace namespace, List<TableSchema> tables) {
      WriteVerifier verifier = new WriteVerifier(namespace, target);
      return verifier
          .checkCodecs(namespace.sampleCodecs(tables.stream().map(TableSchema::name).toList()))
          // The sizes of registered files are known in advance, and each may cost a request.
          .or(() ->
              target.getLoader(suite).isEngine()
                  ? verifier.checkFileSizes(tables)
                  : Optional.empty());
    }

    @Override
    public void runVerified(ManagedNamespace namespace, List<String> tables, Runnable change) {
      new WriteVerifier(namespace, target).runVerified(Operation.CHANGE, tables, change);
    }

    @Override
    public void onTablesReused(String namespace) {
      invocation.send(new ChildEvent.TablesReused(namespace));
    }

    @Override
    public void onTablesPrepared() {
      recordSettings();
    }
  }
}
