package dev.lakemark.workload;

import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.result.MachineInfo;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.suite.WorkloadSpec;
import dev.lakemark.verify.VerificationQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One benchmark with one value for each parameter, resolved to its workload, target and data. Each
 * JVM resolves a case once: the parent when it plans, and a child from the {@link CaseSpec}.
 *
 * @param roundCount the value of {@code dmRounds}; 0 if the benchmark has no such parameter
 */
public record BenchmarkCase(
    CaseSpec spec,
    WorkloadSpec workloadSpec,
    Workload workload,
    BenchmarkTarget target,
    SuiteData suiteData,
    int roundCount) {
  public static final String DM_ROUNDS = "dmRounds";
  public static final String QUERY = "query";
  public static final int MAX_AUTO_WARMUP_COUNT = 10;

  public static final String SKIP_DATAGEN_REASON =
      "it writes, and --skip-datagen uses the tables as they are";
  private static final Set<Operation> WRITES =
      Set.of(
          Operation.LOAD, Operation.MERGE, Operation.CHANGE, Operation.COMPACT, Operation.VACUUM);

  public static int parseRoundCount(String text) {
    if (!text.matches("\\d{1,6}")) {
      throw new UsageException("dmRounds must be an integer, 0 or more, but is \"" + text + "\".");
    }
    return Integer.parseInt(text);
  }

  /** Resolves a case. Starts no engine and creates no data. */
  public static BenchmarkCase resolve(CaseSpec spec, BenchmarkTarget target, SuiteData suiteData) {
    WorkloadSpec workloadSpec = spec.getBenchmarkName().getWorkloadSpec();
    int roundCount = parseRoundCount(spec.parameters().getOrDefault(DM_ROUNDS, "0"));
    Workload workload = Workload.create(workloadSpec);
    return new BenchmarkCase(spec, workloadSpec, workload, target, suiteData, roundCount);
  }

  /** Returns this case on {@code other}, whose engine and catalog then replace the parameters. */
  public BenchmarkCase withTarget(BenchmarkTarget other) {
    Map<String, String> parameters = new TreeMap<>(spec.parameters());
    parameters.put(CaseSpec.ENGINE, other.engine().name());
    parameters.put(CaseSpec.CATALOG, other.catalogConfig().name());
    var otherSpec =
        new CaseSpec(spec.benchmark(), parameters, spec.warmupCount(), spec.iterationCount());
    return new BenchmarkCase(otherSpec, workloadSpec, workload, other, suiteData, roundCount);
  }

  /** Returns the reason why this case cannot run on its target, or empty if it can. */
  public Optional<String> checkSupport() {
    EngineConfig engine = target.engine();
    TableMode mode = target.getTableMode(getSuite());
    List<Operation> operations = new ArrayList<>(List.of(workloadSpec.needs()));
    if (target.options().skipDatagen() && !Collections.disjoint(WRITES, operations)) {
      return Optional.of(SKIP_DATAGEN_REASON);
    }
    if (!engine.factory().supportsSql() && !(mode instanceof TableMode.InPlace)) {
      return Optional.of(
          engine.name() + " takes no SQL, so it runs only the taxi benchmarks, on local Parquet");
    }
    if (engine.memoryCap() > 0 && !engine.factory().isLocal(engine)) {
      return Optional.of(
          "a memory cap cannot be enforced on a remote engine (--memory-cap none removes the cap)");
    }
    if (target.options().cold() && !engine.factory().isLocal(engine)) {
      return Optional.of("--cold cannot clear the caches of a remote engine");
    }
    if (hasRoundParameter() && roundCount == 0 && workloadSpec.needsRounds()) {
      return Optional.of("with dmRounds=0 there is no round to time");
    }
    if (mode instanceof TableMode.Managed && target.getLoader(getSuite()).isEngine()) {
      operations.add(Operation.LOAD);
    }
    if (!target.isReadOnly() && roundCount > 0) {
      operations.add(Operation.CHANGE);
    }
    var reasons = operations.stream().flatMap(each -> target.checkSupport(each).stream());
    return WriterSupport.checkGenerator(this)
        .or(() -> target.checkAccess(getSuite()))
        .or(() -> CopySupport.checkCopy(target, getSuite()))
        .or(reasons::findFirst)
        .or(() ->
            operations.contains(Operation.LOAD)
                ? WriterSupport.checkNestedColumns(this)
                : Optional.empty())
        .or(() -> WriterSupport.checkReader(this))
        .or(() -> workload.checkSupport(this));
  }

  /** Creates the run, whose id is the same in every JVM. {@code marker} is that of its tables. */
  public Run createRun(String invocation, String engineVersion, Optional<OwnershipMarker> marker) {
    Suite suite = getSuite();
    CatalogConfig catalog = target.catalogConfig();
    StorageInfo storage = target.catalog().getStorageInfo();
    return new Run(
        Run.computeId(invocation, suite.getName(), workloadSpec.kind(), target.toString()),
        invocation,
        suite.getName() + (target.options().isSynthetic(suite) ? Suite.SYNTHETIC_SUFFIX : ""),
        workloadSpec.kind(),
        target.scale(),
        target.getNamespaceName(suite),
        MachineInfo.getInstanceType(),
        target.options().label(),
        target.engine().name(),
        engineVersion,
        catalog.factory().getTableFormat().toString(),
        catalog.factory().getServiceName(),
        catalog.getLabel(),
        storage.catalogRegion(),
        storage.storageService(),
        storage.storageRegion(),
        marker.map(OwnershipMarker::datasetFingerprint).orElse(""),
        marker
            .map(OwnershipMarker::writer)
            .or(() -> target.findWriter().map(WriterSpec::name))
            .orElse(""));
  }

  public String getMethodName() {
    return spec.getMethodName();
  }

  public int getParameter(WorkloadParameter parameter) {
    return parameter.getValue(spec.parameters());
  }

  public String getStepName() {
    return workload.getStepName(this);
  }

  /** Returns the distinct queries whose expected results {@code cases} need. */
  public static List<VerificationQuery> listVerificationQueries(List<BenchmarkCase> cases) {
    return cases.stream().flatMap(each -> each.listExpectedQueries().stream()).distinct().toList();
  }

  /** Computes the expected results that the parent has not, in one pass over the refreshes. */
  public void computeExpectedResults() {
    suiteData.getExpectedResults().computeMissing(listExpectedQueries());
  }

  private List<VerificationQuery> listExpectedQueries() {
    List<VerificationQuery> queries = new ArrayList<>(workload.listVerificationQueries(this));
    queries.addAll(new ChangedBytes(this).listRefreshQueries(queries));
    var store = suiteData.getExpectedResults().getStore();
    return queries.stream().map(store::minimizeRefreshCount).toList();
  }

  /** Returns the SQL that the time depends on, with the engine's overrides. */
  public List<String> listSql() {
    return workload.listStatements(this).stream().map(target.engine()::getQuerySql).toList();
  }

  /** Returns whether benchmark.yml sets the benchmark's warm-up and iteration counts. */
  public static boolean usesConfiguredCounts(WorkloadSpec spec) {
    return WriterSupport.isQueryOnly(spec) && !spec.ownRepetitions();
  }

  /** Native code is not compiled while it runs, so one warm-up fills its caches. */
  public boolean hasAutoWarmup() {
    return target.options().extraExecutions().autoWarmup()
        && usesConfiguredCounts(workloadSpec)
        && !target.engine().factory().executesOutsideJvm();
  }

  public int getMaxWarmupCount() {
    return hasAutoWarmup() ? MAX_AUTO_WARMUP_COUNT : spec.warmupCount();
  }

  public boolean hasRoundParameter() {
    return spec.parameters().containsKey(DM_ROUNDS);
  }

  /** Returns the default metrics of its rows in time.csv. */
  public Metrics getMetrics() {
    Metrics metrics = new Metrics(WorkloadParameter.toColumns(spec.parameters()));
    if (hasRoundParameter()) {
      metrics = metrics.with(Metric.DM_ROUNDS, (long) roundCount);
    }
    Optional<SimulatedStore> store = target.catalog().findSimulatedStore();
    return store.isPresent()
        ? metrics.with(Metric.STORE_PROFILE, store.get().getConfig().describe())
        : metrics;
  }

  /** Returns the number of refresh functions in {@code roundCount} rounds. */
  public int getRefreshCount() {
    return getRefreshSequence().getRefreshCount(roundCount);
  }

  public Suite getSuite() {
    return suiteData.getSuite();
  }

  public ScaleFactor getScale() {
    return suiteData.getScale();
  }

  public RefreshSequence getRefreshSequence() {
    return suiteData.getRefreshSequence();
  }

  public List<VerificationQuery> listQueriesAt(int refreshCount) {
    return suiteData.getQueries().stream()
        .map(query -> VerificationQuery.of(query).withRefreshCount(refreshCount))
        .toList();
  }

  public VerificationQuery getChecksumQuery(TableSchema table, int refreshCount) {
    return VerificationQuery.forChecksum(table)
        .withRefreshCount(getRefreshSequence().findLastModification(table.name(), refreshCount));
  }

  public List<VerificationQuery> listChecksumQueriesAt(int refreshCount) {
    return getRefreshSequence().getModifiedTables().stream()
        .map(table -> getChecksumQuery(table, refreshCount))
        .toList();
  }
}
