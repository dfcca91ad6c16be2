package dev.lakemark.plan;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Suites;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.plan.BenchmarkSelection.Descriptor;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.MachineInfo;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.suite.WorkloadSpec;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.BenchmarkTarget.Requirements;
import dev.lakemark.workload.CaseSpec;
import dev.lakemark.workload.SuiteData;
import dev.lakemark.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** Expands a request into targets and cases, and skips unsupported cases. Has no side effects. */
final class Planner {
  private final RunRequest request;
  private final RunOptions options;
  private final int queryIterationCount;
  private final Set<String> skipNotices = new LinkedHashSet<>();
  private final Table<String, ScaleFactor, SuiteData> dataBySuiteAndScale = HashBasedTable.create();

  /** Benchmarks with equal keys share their targets. */
  record TargetKey(ScaleFactor scale, Requirements requirements) {}

  Planner(RunRequest request) {
    this.request = request;
    options = request.options();
    queryIterationCount = request.config().benchmarkRuns().orElseGet(this::selectIterationCount);
  }

  /**
   * One A B B A sequence per round reaches --precision soonest, unless each round starts with the
   * long warm-up of a JIT-compiled engine.
   */
  private int selectIterationCount() {
    boolean hasShortRounds =
        request.stoppingRule() != null
            && request.engines().stream()
                .map(name -> EngineConfig.of(options.loadEngineFile(name)))
                .allMatch(engine -> engine.factory().executesOutsideJvm());
    return hasShortRounds ? 2 : 3;
  }

  Plan createPlan() {
    var selector = new ScheduleSelector(request, () -> MachineInfo.describe().memoryBytes());
    List<JobGroup> groups = new ArrayList<>();
    groupBenchmarks()
        .forEach((key, benchmarks) -> {
          new WriterPlanner(request, this, key, skipNotices)
              .createJobLists(benchmarks)
              .forEach(jobs -> groups.addAll(selector.createGroups(jobs)));
        });
    validateExplicitLocations();
    return new Plan(request, groups, List.copyOf(skipNotices));
  }

  private Map<TargetKey, List<Descriptor>> groupBenchmarks() {
    // Compared by identity, since hashing an annotation is slow.
    var scales = new IdentityHashMap<WorkloadSpec, List<ScaleFactor>>();
    Map<TargetKey, List<Descriptor>> groups = new LinkedHashMap<>();
    for (Descriptor benchmark : request.benchmarks().entries()) {
      Requirements requirements = Requirements.of(options, benchmark.spec());
      for (ScaleFactor scale : scales.computeIfAbsent(benchmark.spec(), this::resolveScales)) {
        TargetKey key = new TargetKey(scale, requirements);
        groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(benchmark);
      }
    }
    return groups;
  }

  private List<ScaleFactor> resolveScales(WorkloadSpec spec) {
    if (!TableLoader.of(Suites.of(spec, options)).needsDataset()) {
      if (!request.scales().stream().allMatch(ScaleFactor.ONE::equals)) {
        skipNotices.add(
            "Skipping sf for " + spec.suite() + ": fileCount sets the size of its table.");
      }
      return List.of(ScaleFactor.ONE);
    }
    if (!request.scales().isEmpty()) {
      return request.scales();
    }
    ScaleFactor scale =
        spec.scale().isEmpty() ? request.config().scale() : ScaleFactor.parse(spec.scale());
    String input = options.data().input();
    return List.of(
        input == null
            ? scale
            : InputLocation.of(input).resolveScale(Suites.of(spec, options), scale, options));
  }

  /** The catalog {@code auto} may resolve to one that is also named, which then runs only once. */
  List<BenchmarkTarget> createTargets(TargetKey key, List<String> engines, List<String> catalogs) {
    List<BenchmarkTarget> targets = new ArrayList<>();
    for (String engine : engines) {
      Set<String> catalogNames = new HashSet<>();
      for (String catalog : catalogs) {
        var target = BenchmarkTarget.of(options, engine, catalog, key.scale(), key.requirements());
        if (target.isolatesCases() && request.jmh().getForkCount() > 0) {
          throw new UsageException(
              "-f cannot be combined with a memory cap or --cold, which run each benchmark in its own process. Use --repeats instead.");
        }
        if (catalogNames.add(target.catalogConfig().name())) {
          targets.add(target);
        }
      }
    }
    return targets;
  }

  /** {@code isPartial} is whether other jobs of the target's engine run other benchmarks. */
  Optional<Job> createJob(
      BenchmarkTarget target, List<BenchmarkCase> candidates, boolean isPartial) {
    List<BenchmarkCase> cases = new ArrayList<>();
    SetMultimap<String, String> skippedByReason = LinkedHashMultimap.create();
    for (BenchmarkCase benchmarkCase : candidates) {
      benchmarkCase
          .checkSupport()
          .ifPresentOrElse(
              reason ->
                  skippedByReason.put(reason, benchmarkCase.workload().formatKind(benchmarkCase)),
              () -> cases.add(benchmarkCase));
    }
    if (!cases.isEmpty() && target.getAnalyzeMode() != options.analyze()) {
      skippedByReason.put(target.checkAnalyzeSupport().orElseThrow(), "--analyze");
    }
    if (!cases.isEmpty() && options.extraExecutions().profile() && !target.isProfiled()) {
      skippedByReason.put("the engine runs outside the process that is sampled", "--profile");
    }
    addSkipNotices(
        target.engine().name() + " on " + target.catalogConfig().name(),
        skippedByReason,
        isPartial || !cases.isEmpty());
    for (BenchmarkCase benchmarkCase : cases) {
      // Rejects too many rounds, missing refresh files and invalid overrides before any work.
      benchmarkCase.getRefreshSequence().getFingerprint(benchmarkCase.getRefreshCount());
      benchmarkCase.listSql();
    }
    // Within a suite, ascending round counts apply each maintenance round only once.
    List<SuiteData> suites = cases.stream().map(BenchmarkCase::suiteData).distinct().toList();
    cases.sort(
        Comparator.<BenchmarkCase>comparingInt(each -> suites.indexOf(each.suiteData()))
            .thenComparingInt(each -> each.workload().getUntimedRoundCount(each)));
    return cases.isEmpty() ? Optional.empty() : Optional.of(new Job(target, cases));
  }

  void addSkipNotices(
      String subject, SetMultimap<String, String> kindsByReason, boolean namesKinds) {
    for (String reason : kindsByReason.keySet()) {
      String kinds = namesKinds ? String.join(", ", kindsByReason.get(reason)) + " for " : "";
      skipNotices.add("Skipping " + kinds + subject + ": " + reason + ".");
    }
  }

  List<BenchmarkCase> createCases(BenchmarkTarget target, List<Descriptor> benchmarks) {
    return benchmarks.stream()
        .flatMap(benchmark -> createCases(target, benchmark).stream())
        .toList();
  }

  private List<BenchmarkCase> createCases(BenchmarkTarget target, Descriptor benchmark) {
    WorkloadSpec spec = benchmark.spec();
    Suite suite = Suites.of(spec, options);
    boolean usesConfig = BenchmarkCase.usesConfiguredCounts(spec);
    int defaultWarmupCount =
        usesConfig ? request.config().warmupRuns().orElse(1) : benchmark.warmupCount();
    int defaultIterationCount = usesConfig ? queryIterationCount : benchmark.iterationCount();
    CommandLineOptions jmh = request.jmh().options();
    // Under --cold, a warm-up would be the cold execution.
    int warmupCount = jmh.getWarmupIterations().orElse(options.cold() ? 0 : defaultWarmupCount);
    int iterationCount = jmh.getMeasurementIterations().orElse(defaultIterationCount);
    List<BenchmarkCase> cases = new ArrayList<>();
    for (Map<String, String> values : expandParameters(benchmark, suite, target.scale())) {
      Map<String, String> parameters = new TreeMap<>(values);
      parameters.put(CaseSpec.ENGINE, target.engine().name());
      parameters.put(CaseSpec.CATALOG, target.catalogConfig().name());
      parameters.put(CaseSpec.SCALE, target.scale().toString());
      target.findWriter().ifPresent(writer -> parameters.put(CaseSpec.WRITER, writer.name()));
      var caseSpec =
          new CaseSpec(benchmark.name().fullName(), parameters, warmupCount, iterationCount);
      SuiteData data = getSuiteData(target.selectSuite(suite, parameters), target.scale());
      cases.add(BenchmarkCase.resolve(caseSpec, target, data));
    }
    return cases;
  }

  private SuiteData getSuiteData(Suite suite, ScaleFactor scale) {
    return dataBySuiteAndScale
        .row(Suites.getKey(suite))
        .computeIfAbsent(scale, _ -> SuiteData.forPlanning(suite, scale, options));
  }

  /** Returns the values of the parameters other than the target's, as one map for each case. */
  private List<Map<String, String>> expandParameters(
      Descriptor benchmark, Suite suite, ScaleFactor scale) {
    if (benchmark.parameters().containsKey(BenchmarkCase.QUERY)) {
      return selectStatementNames(benchmark, suite, scale).stream()
          .map(name -> Map.of(BenchmarkCase.QUERY, name))
          .toList();
    }
    List<String> defaults = benchmark.parameters().get(BenchmarkCase.DM_ROUNDS);
    if (defaults == null) {
      return expandWorkloadParameters(benchmark);
    }
    List<?> counts = request.roundCounts().isEmpty() ? defaults : request.roundCounts();
    return counts.stream().map(count -> Map.of(BenchmarkCase.DM_ROUNDS, count.toString())).toList();
  }

  /** A value of {@code query} may name a statement of any selected benchmark. */
  private List<String> selectStatementNames(Descriptor benchmark, Suite suite, ScaleFactor scale) {
    List<String> knownNames =
        request.benchmarks().filterCustom().entries().stream()
            .flatMap(each -> listStatementNames(each, suite, scale).stream())
            .toList();
    if (knownNames.isEmpty()) {
      throw new UsageException(
          "%s has no statement to run: the suite %s has no %s."
              .formatted(
                  benchmark.name().getShortName(),
                  suite.getTitle(),
                  Workload.create(benchmark.spec()).getStatementsKey()));
    }
    List<String> names = listStatementNames(benchmark, suite, scale);
    return request.jmh().parameters().getOrDefault(BenchmarkCase.QUERY, names).stream()
        .map(name -> KnownNames.resolveName("query", name, knownNames))
        .filter(names::contains)
        .distinct()
        .toList();
  }

  private static List<String> listStatementNames(
      Descriptor benchmark, Suite suite, ScaleFactor scale) {
    Workload workload = Workload.create(benchmark.spec());
    return workload.listSelectableStatements(suite, scale).stream().map(Query::name).toList();
  }

  /** Returns every combination. Values come from -p, else the workload file, else the default. */
  private List<Map<String, String>> expandWorkloadParameters(Descriptor benchmark) {
    List<List<Map.Entry<String, String>>> axes = new ArrayList<>();
    for (WorkloadParameter parameter : WorkloadParameter.select(benchmark.parameters().keySet())) {
      String name = parameter.getJmhName();
      List<Integer> values = options.loadWorkload().map(parameter::findValues).orElse(List.of());
      if (values.isEmpty() || request.jmh().parameters().containsKey(name)) {
        List<String> defaults = benchmark.parameters().getOrDefault(name, List.of());
        values =
            request.jmh().parameters().getOrDefault(name, defaults).stream()
                .map(parameter::parse)
                .toList();
      }
      axes.add(
          values.stream()
              .distinct()
              .map(value -> Map.entry(name, WorkloadParameter.format(value)))
              .toList());
    }
    return Lists.cartesianProduct(axes).stream()
        .<Map<String, String>>map(ImmutableMap::copyOf)
        .toList();
  }

  private void validateExplicitLocations() {
    long suiteCount =
        dataBySuiteAndScale.values().stream()
            .map(SuiteData::getSuite)
            .filter(suite -> suite.getSourceTables().isEmpty())
            .map(Suites::getKey)
            .distinct()
            .count();
    if (suiteCount <= 1 && request.scales().size() <= 1) {
      return;
    }
    boolean isFileCountSweep =
        dataBySuiteAndScale.values().stream()
            .allMatch(data -> !TableLoader.of(data.getSuite()).needsDataset());
    if (isFileCountSweep) {
      if (options.namespace() != null && dataBySuiteAndScale.size() > 1) {
        throw new UsageException(
            "--namespace holds the table of one fileCount. Choose one, or set a prefix with the catalog's namespace key.");
      }
      return;
    }
    if (options.namespace() != null) {
      throw new UsageException(
          "--namespace holds one suite at one scale. Choose one with --suite and --sf, or set a"
              + " prefix with the catalog's namespace key.");
    }
    if (options.data().dataDir() != null) {
      throw new UsageException(
          "--data-dir holds one suite at one scale. Choose one with --suite and --sf.");
    }
  }
}
