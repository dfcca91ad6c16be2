package dev.lakemark.workload;

import com.google.common.base.Suppliers;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.engine.Engines;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.verify.ExpectedResultProvider;
import dev.lakemark.verify.ExpectedResultStore;
import dev.lakemark.verify.ReferenceEngine;
import dev.lakemark.verify.ReferenceEngineSupplier;
import dev.lakemark.verify.VerificationQuery;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A suite's dataset at one scale factor and its expected results, each created on first use. */
public final class SuiteData implements TableStateManager.SourceData {
  private final Supplier<Dataset> dataset;
  private final Suite suite;
  private final ScaleFactor scale;
  private final DatasetSource datasetSource;
  private final RefreshSequence refreshSequence;
  private final ExpectedResultProvider expectedResults;
  private final ExpectedResultProvider defaultEngineResults;
  private final RunOptions options;
  private final Path tempDirectory;
  private final ProgressListener progress;

  /** Only the default reference engine may start if {@code inBenchmarkJvm} is true. */
  public SuiteData(
      Suite suite,
      ScaleFactor scale,
      RunOptions options,
      Path tempDirectory,
      ProgressListener progress,
      Function<DatasetSource, Dataset> datasetProvider,
      boolean inBenchmarkJvm) {
    this.scale = scale;
    refreshSequence = new RefreshSequence(suite, scale, options, progress);
    this.options = options;
    this.tempDirectory = tempDirectory;
    this.progress = progress;
    datasetSource = DatasetSource.of(suite, scale, options);
    this.suite = datasetSource.getSuite();
    dataset = Suppliers.memoize(() -> datasetProvider.apply(datasetSource));
    var defaultSupplier = createReferenceSupplier(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE, true);
    defaultEngineResults = createProvider(_ -> defaultSupplier);
    if (options.hasDefaultReferenceEngine()) {
      expectedResults = defaultEngineResults;
    } else {
      var supplier = createReferenceSupplier(options.referenceEngine(), !inBenchmarkJvm);
      EngineConfig config = loadEngineConfig(options.referenceEngine());
      expectedResults =
          createProvider(query ->
              query.write() != null || hasBundledOverride(config, query)
                  ? defaultSupplier
                  : supplier);
    }
  }

  private ExpectedResultProvider createProvider(
      Function<VerificationQuery, ReferenceEngineSupplier> suppliers) {
    var store =
        new ExpectedResultStore(
            datasetSource, scale, refreshSequence, options.workDir(), suppliers);
    String task = "Computing " + suite.getTitle() + " SF " + scale + " answers";
    return new ExpectedResultProvider(store, dataset, task, progress);
  }

  private EngineConfig loadEngineConfig(String engine) {
    return EngineConfig.of(options.loadEngineFile(engine));
  }

  private ReferenceEngineSupplier createReferenceSupplier(String engine, boolean mayStart) {
    boolean isDefault = engine.equals(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE);
    return new ReferenceEngineSupplier(
        isDefault ? engine : options.loadEngineFile(engine).name(),
        Suppliers.memoize(() -> {
          EngineConfig config = loadEngineConfig(engine);
          return config.factory().getBundledVersion() + config.section().toRedactedString();
        }),
        isDefault || mayStart ? Optional.of(() -> startReferenceEngine(engine)) : Optional.empty());
  }

  /**
   * A bundled override means that the engine rejects or misinterprets the common SQL. An override
   * is under test, so it must not produce the expected result either.
   */
  private boolean hasBundledOverride(EngineConfig config, VerificationQuery query) {
    return config.factory().getDialectNames().stream()
        .map(dialect -> "queries/%s/%s/%s.sql".formatted(suite.getName(), dialect, query.name()))
        .anyMatch(path -> ResourceLoader.readBundled(path).isPresent());
  }

  /**
   * For the JVM of a measured engine. Only the default reference engine may start there: Spark
   * would share the measured engine's session, or wait for its executors.
   */
  public static SuiteData forBenchmarkJvm(
      Suite suite, ScaleFactor scale, RunOptions options, Path tempDir, ProgressListener progress) {
    Function<DatasetSource, Dataset> provider = source -> source.ensureDataset(tempDir, progress);
    return new SuiteData(suite, scale, options, tempDir, progress, provider, true);
  }

  /** For preparing data before a run. Only this instance may start a large download. */
  public static SuiteData forPreparation(
      Suite suite, ScaleFactor scale, RunOptions options, Path tempDir, ProgressListener progress) {
    Function<DatasetSource, Dataset> provider = source -> source.prepareDataset(tempDir, progress);
    return new SuiteData(suite, scale, options, tempDir, progress, provider, false);
  }

  /** For planning, which only lists requirements and creates nothing. */
  public static SuiteData forPlanning(Suite suite, ScaleFactor scale, RunOptions options) {
    return forBenchmarkJvm(suite, scale, options, options.workDir(), ProgressListener.SILENT);
  }

  /** Starts a reference engine on the dataset's Parquet files, or on the tables in place. */
  public ReferenceEngine startReferenceEngine(String engine) {
    if (!suite.getSourceTables().isEmpty()) {
      return startOnSourceTables(loadEngineConfig(engine), suite.getSourceTables());
    }
    Dataset data = getOrCreateDataset();
    EngineConfig config = loadEngineConfig(engine).resolveForFiles(data.getLocation());
    if (!config.factory().isLocal(config) && data.getLocation().getLocalPath().isPresent()) {
      throw new UsageException(
          "The reference engine %s is remote, and cannot read %s. Name an object store with --data-dir."
              .formatted(config.name(), data.getLocation().getAddress()));
    }
    return new ReferenceEngine(startEngine(config), data, refreshSequence, options.timeout());
  }

  private ReferenceEngine startOnSourceTables(EngineConfig file, List<SourceTable> tables) {
    EngineConfig config = file.resolveForTables(tables);
    Optional<String> reason = config.checkSourceSupport(tables);
    if (reason.isPresent()) {
      throw new UsageException(
          "No answers can be computed: %s. Name another --reference-engine."
              .formatted(reason.get()));
    }
    var directory = new LocalLocation(Directories.create(tempDirectory.resolve("no-tables")));
    return ReferenceEngine.createForSourceTables(
        startEngine(config), tables, directory, refreshSequence, options.timeout());
  }

  /** Starts an engine that is not measured. The caller closes it. */
  public Engine startEngine(EngineConfig config) {
    Path spillDirectory = Directories.create(tempDirectory.resolve("reference-" + config.name()));
    int threadCount = Runtime.getRuntime().availableProcessors();
    var context = new EngineContext(options.workDir(), spillDirectory, threadCount, progress);
    return Engines.startEngine(config, context);
  }

  @Override
  public Dataset getOrCreateDataset() {
    return dataset.get();
  }

  /** Identifies the rows. Creates the dataset only if the fingerprint depends on its contents. */
  public String getFingerprint() {
    return datasetSource.isFingerprintKnownInAdvance()
            || options.skipDatagen()
            || datasetSource.findDataset().isPresent()
        ? datasetSource.getFingerprint()
        : getOrCreateDataset().getFingerprint();
  }

  @Override
  public DatasetSource getDatasetSource() {
    return datasetSource;
  }

  /** Returns the row counts that externally loaded tables must have. */
  @Override
  public Map<String, Long> getKnownRowCounts() {
    return datasetSource.isUserProvided()
        ? suite.getTables().stream()
            .map(TableSchema::name)
            .collect(Collectors.toMap(table -> table, getOrCreateDataset()::getRowCount))
        : suite.getExactRowCounts(scale);
  }

  public ExpectedResultProvider getExpectedResults() {
    return expectedResults;
  }

  /** Returns the expected results that can also be computed in the JVM of a measured engine. */
  public ExpectedResultProvider getDefaultEngineResults() {
    return defaultEngineResults;
  }

  /** See {@link ExpectedResultStore#shareFailures}. */
  public void shareFailures(Path file) {
    expectedResults.getStore().shareFailures(file);
    defaultEngineResults.getStore().shareFailures(file);
  }

  /** See {@link ExpectedResultProvider#delegateTo}. */
  public void delegateAnswers(Consumer<List<VerificationQuery>> otherProcess) {
    expectedResults.delegateTo(otherProcess);
    defaultEngineResults.delegateTo(otherProcess);
  }

  @Override
  public RefreshSequence getRefreshSequence() {
    return refreshSequence;
  }

  public Suite getSuite() {
    return suite;
  }

  public List<Query> getQueries() {
    return suite.getQueries(scale);
  }

  public ScaleFactor getScale() {
    return scale;
  }
}
