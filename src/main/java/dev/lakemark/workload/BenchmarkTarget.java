package dev.lakemark.workload;

import dev.lakemark.catalog.NamespaceNames;
import dev.lakemark.catalog.source.SourceCatalogFactory;
import dev.lakemark.catalog.state.NamespaceSpec;
import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.config.AnalyzeMode;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.Suites;
import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.io.Json;
import dev.lakemark.result.Run;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.sql.KeyColumns;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.WorkloadSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** An engine, a catalog, a scale factor and maybe a writer: what one child JVM measures. */
public record BenchmarkTarget(
    RunOptions options,
    EngineConfig engine,
    CatalogConfig catalogConfig,
    Catalog catalog,
    ScaleFactor scale,
    Optional<EngineFallback> fallback) {
  /** The value of {@code catalog} that selects the engine's default. */
  public static final String AUTO = "auto";

  private static final String PARQUET_CATALOG = "parquet";

  /** What a benchmark requires of its target. */
  public record Requirements(long memoryCap, boolean readsSourceFiles, boolean isCustom) {
    public static Requirements of(RunOptions options, WorkloadSpec spec) {
      long defaultValue = spec.memoryCap().isEmpty() ? 0 : DataSizes.parse(spec.memoryCap());
      return new Requirements(
          Objects.requireNonNullElse(options.memoryCap(), defaultValue),
          Suites.of(spec, options).readsSourceFiles(),
          spec.suite().equals(WorkloadSpec.CUSTOM));
    }

    /** A writer is not measured, so it has no memory cap. */
    public Requirements forWriter() {
      return new Requirements(0, readsSourceFiles, isCustom);
    }

    private List<SourceTable> listSourceTables(RunOptions options) {
      return isCustom && Suites.getSuite(WorkloadSpec.CUSTOM, options) instanceof CustomSuite suite
          ? suite.sourceTables()
          : List.of();
    }
  }

  /** Resolves a target from the values of JMH's parameters. */
  public static BenchmarkTarget of(
      RunOptions options,
      String engineName,
      String catalogName,
      ScaleFactor scale,
      Requirements requirements) {
    ConfigFile engineFile = options.loadEngineFile(engineName);
    EngineConfig engine = EngineConfig.of(engineFile);
    List<SourceTable> sourceTables = requirements.listSourceTables(options);
    String defaultValue =
        sourceTables.stream().anyMatch(table -> !table.isPlainFiles())
            ? SourceCatalogFactory.NAME
            : requirements.readsSourceFiles() ? PARQUET_CATALOG : engine.getDefaultCatalog();
    String resolved = catalogName.equals(AUTO) ? defaultValue : catalogName;
    boolean inPlace = hasNoCatalogFile(options.catalogFiles().getOrDefault(resolved, resolved));
    if (inPlace && sourceTables.isEmpty()) {
      throw new UsageException(
          "catalog=source queries the tables of a suite file, so it needs --suite FILE.yml.");
    }
    CatalogConfig config =
        inPlace
            ? new SourceCatalogFactory(sourceTables).createConfig()
            : CatalogConfig.of(options.loadCatalogFile(resolved));
    NamespaceNames.normalize(config.getNamespacePrefix());
    Catalog catalog = config.factory().create(config, options.workDir());
    TableFormat format = config.factory().getTableFormat();
    Optional<EngineFallback> fallback =
        options
            .findEngineFallback(engineFile)
            .or(() -> engine.findFallback(inPlace ? sourceTables : List.of()))
            .or(() -> engine.findFallback(format, catalog.getStorageInfo().storageService()))
            .or(() -> engine.findFallback(TableFormat.PARQUET, getDatasetStorageService(options)));
    EngineConfig effective = engine.withFallback(fallback).withMemoryCap(requirements.memoryCap());
    return new BenchmarkTarget(options, effective, config, catalog, scale, fallback);
  }

  /** Whether {@code catalog} is one of the values of that parameter that name no file. */
  public static boolean hasNoCatalogFile(String catalog) {
    return catalog.equalsIgnoreCase(AUTO) || catalog.equalsIgnoreCase(SourceCatalogFactory.NAME);
  }

  public Optional<WriterSpec> findWriter() {
    return Optional.ofNullable(options.writer());
  }

  /** Returns the name of the engine that writes the tables, or {@code generator}. */
  public String getWriterName() {
    return findWriter().map(WriterSpec::name).orElse(engine.name());
  }

  public BenchmarkTarget withWriter(WriterSpec writer) {
    return new BenchmarkTarget(
        options.withWriter(writer), engine, catalogConfig, catalog, scale, fallback);
  }

  /**
   * Returns the target that writes this one's tables. For {@code generator}, its engine starts only
   * if the catalog's metadata is written through one.
   */
  public BenchmarkTarget createWriterTarget() {
    WriterSpec writer = new WriterSpec(getWriterName(), /* readOnly= */ false);
    String engineName = writer.isGenerator() ? RunOptions.DEFAULT_ENGINE : writer.name();
    return of(
        options.withWriter(writer),
        engineName,
        catalogConfig.name(),
        scale,
        new Requirements(0, false, false));
  }

  /** Returns whether this target's JVM never writes to the tables. */
  public boolean isReadOnly() {
    return options.skipDatagen() || findWriter().filter(WriterSpec::readOnly).isPresent();
  }

  /** Returns whether the engine can query the format, but cannot load it with any settings. */
  public boolean needsDefaultWriter(Suite suite) {
    return !usesSourceTables()
        && !readsInPlace(suite)
        && getLoader(suite).isEngine()
        && (!options.skipDatagen() || options.namespace() == null)
        && engine.checkSupport(Operation.LOAD, catalogConfig.factory()).isPresent()
        && checkSupport(Operation.QUERY).isEmpty();
  }

  /** Returns the notice for {@link #needsDefaultWriter}. {@code option} selects another writer. */
  public String describeDefaultWriter(String writer, String option) {
    return "%s cannot load %s tables, so %s writes them; %s chooses another writer."
        .formatted(
            engine.name(),
            catalogConfig.factory().getTableFormat().getDisplayName(),
            writer,
            option);
  }

  public TableLoader getLoader(Suite suite) {
    return TableLoader.of(suite, getWriterName());
  }

  /** Returns whether the catalog is {@code source}. */
  public boolean usesSourceTables() {
    return catalogConfig.factory() instanceof SourceCatalogFactory;
  }

  /** Returns the variant of {@code suite} that a case with {@code jmhParameters} has here. */
  public Suite selectSuite(Suite suite, Map<String, String> jmhParameters) {
    return usesSourceTables() && suite instanceof CustomSuite customSuite
        ? customSuite.asInPlace()
        : Suites.applyParameters(suite, jmhParameters);
  }

  /** Returns the storage service of {@code --data-dir}, which the measured engine reads too. */
  private static String getDatasetStorageService(RunOptions options) {
    String uri = options.data().dataDir();
    return (uri == null ? StorageService.LOCAL : Location.of(uri).getStorageService()).toString();
  }

  /** Returns why {@code operation} cannot run on this target, or empty if it can. */
  public Optional<String> checkSupport(Operation operation) {
    if (catalogConfig.factory() instanceof SourceCatalogFactory(List<SourceTable> tables)) {
      return operation == Operation.QUERY
          ? engine.checkSourceSupport(tables)
          : Optional.of("the tables of the catalog source are read-only");
    }
    return engine.checkSupport(
        operation, catalogConfig, catalog, getDatasetStorageService(options));
  }

  /** Returns why a remote engine cannot access the tables or the dataset, or empty if it can. */
  Optional<String> checkAccess(Suite suite) {
    if (usesSourceTables()) {
      return checkSupport(Operation.QUERY);
    }
    if (catalog.findSimulatedStore().isPresent() && !engine.factory().isLocal(engine)) {
      return Optional.of(
          "a remote engine or a cluster cannot reach the simulated store on this machine");
    }
    if (engine.factory().canReadLocalFiles(engine)) {
      return Optional.empty();
    }
    if (catalog.getStorageInfo().localDirectory().isPresent()) {
      return Optional.of(
          "it cannot reach tables on this machine; name a catalog in an object store");
    }
    if (catalog.isEmbedded()) {
      return Optional.of("it cannot reach the embedded catalog on this machine; name a hosted one");
    }
    if (isReadOnly() || !getLoader(suite).isEngine()) {
      return Optional.empty();
    }
    if (options.data().input() != null) {
      return Optional.of("it cannot reach this machine, where --input is copied to");
    }
    String dataDirectory = options.data().dataDir();
    return dataDirectory != null && dataDirectory.contains("://")
        ? Optional.empty()
        : Optional.of(
            "it cannot reach data on this machine; give --data-dir an object store's address");
  }

  /** Whether the tables are the dataset's own files, so that nothing is loaded. */
  private boolean readsInPlace(Suite suite) {
    return suite.readsSourceFiles()
        && findWriter().map(WriterSpec::isGenerator).orElse(true)
        && catalogConfig.factory().getTableFormat() == TableFormat.PARQUET
        && isInWorkDirectory()
        && catalog.findSimulatedStore().isEmpty()
        && options.namespace() == null;
  }

  /** See {@link Engine#loadComponents}. */
  public void loadComponents(Engine running) {
    if (catalogConfig.factory() instanceof SourceCatalogFactory(List<SourceTable> tables)) {
      tables.stream()
          .filter(table -> !table.isPlainFiles())
          .forEach(table -> running.loadComponents(table.getFormat(), table.getStorageService()));
    } else {
      running.loadComponents(
          catalogConfig.factory().getTableFormat(), catalog.getStorageInfo().storageService());
    }
  }

  /** Returns whether --profile applies. The profiler samples only the JVM that loads it. */
  public boolean isProfiled() {
    return options.extraExecutions().profile() && engine.factory().runsInProcess(engine);
  }

  /** Returns why the catalog's simulated store has died, if it has. */
  public Optional<String> findStoreFailure() {
    return catalog.findSimulatedStore().flatMap(SimulatedStore::findFailure);
  }

  /** Returns whether a simulated store counts the requests, or the engine may count its own. */
  public boolean mayCountRequests() {
    if (catalog.findSimulatedStore().isPresent()) {
      return true;
    }
    String service = catalog.getStorageInfo().storageService();
    return engine.factory().runsInProcess(engine)
        && (service.equals(StorageService.S3.toString())
            || service.equals(StorageService.GCS.toString()));
  }

  /** Returns whether every case runs in a new process. */
  public boolean isolatesCases() {
    return engine.memoryCap() > 0 || options.cold();
  }

  /** Returns the requested mode if the target supports it, else NONE. */
  public AnalyzeMode getAnalyzeMode() {
    return options.analyze() == AnalyzeMode.NONE || checkAnalyzeSupport().isPresent()
        ? AnalyzeMode.NONE
        : options.analyze();
  }

  /** Returns why the writer of the tables cannot collect statistics, or empty if it can. */
  public Optional<String> checkAnalyzeSupport() {
    if (getWriterName().equals(WriterSpec.GENERATOR)) {
      return Optional.of("generator records only the statistics in the files' footers");
    }
    return (getWriterName().equals(engine.name()) ? this : createWriterTarget())
        .checkSupport(Operation.ANALYZE);
  }

  public NamespaceSpec createNamespaceSpec(Suite suite, String dataset, String engineVersion) {
    Predicate<String> isAnalyzed =
        switch (getAnalyzeMode()) {
          case NONE -> _ -> false;
          case FULL -> _ -> true;
          case SELECTIVE ->
              KeyColumns.findCandidates(
                      suite.getReadStatements(scale).stream().map(engine::getQuerySql).toList())
                  ::contains;
        };
    List<TableSchema> tables = new ArrayList<>();
    StringBuilder layouts = new StringBuilder();
    for (TableSchema table : suite.getTables()) {
      List<String> analyzed = table.getColumnNames().stream().filter(isAnalyzed).toList();
      TableLayout layout = catalogConfig.getTableLayout(table).withAnalyzedColumns(analyzed);
      tables.add(table.withLayout(layout));
      if (!layout.equals(TableLayout.DEFAULT)) {
        layouts.append(table.name()).append(Json.toLine(layout));
      }
    }
    String writer =
        !getLoader(suite).isEngine()
            ? WriterSpec.GENERATOR
            : readsInPlace(suite) ? "" : getWriterName();
    String layoutDigest = Fingerprints.of(engineVersion, catalogConfig.getLayoutKey() + layouts);
    boolean kept = options.keepTables() && !isInWorkDirectory();
    return new NamespaceSpec(
        suite, List.copyOf(tables), scale, dataset, writer, layoutDigest, kept);
  }

  /** Returns whether the tables are in the work directory, where they are cached between runs. */
  public boolean isInWorkDirectory() {
    Optional<Path> directory = catalog.getStorageInfo().localDirectory();
    return directory.isPresent() && directory.get().startsWith(options.workDir());
  }

  public TableMode getTableMode(Suite suite) {
    if (usesSourceTables()) {
      return new TableMode.Source();
    }
    if (readsInPlace(suite)) {
      return new TableMode.InPlace();
    }
    String namespace = options.namespace();
    if (namespace == null) {
      String dataset = DatasetSource.of(suite, scale, options).getName();
      namespace =
          NamespaceNames.of(catalogConfig.getNamespacePrefix(), dataset, scale, getWriterName());
    }
    if (isReadOnly() && !options.skipDatagen()) {
      return new TableMode.Copy(namespace);
    }
    return options.skipDatagen()
        ? new TableMode.External(namespace)
        : new TableMode.Managed(namespace, isInWorkDirectory());
  }

  public String getNamespaceName(Suite suite) {
    return getTableMode(suite).namespace();
  }

  public String getFileName() {
    return engine.name() + "-" + formatTables().replace(" written by ", "-by-") + "-sf" + scale;
  }

  /** Returns a name such as {@code iceberg} or {@code iceberg written by spark}. */
  public String formatTables() {
    return catalogConfig.name()
        + Run.formatWriterSuffix(getWriterName().equals(engine.name()) ? "" : getWriterName());
  }

  @Override
  public String toString() {
    return engine.name() + " on " + formatTables() + " at SF " + scale;
  }
}
