package dev.lakemark.plan;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.Suites;
import dev.lakemark.plan.BenchmarkSelection.Descriptor;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.RunResult;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.suite.WorkloadSpec;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.WriterSupport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Pairs the engines of one {@link Planner.TargetKey} with the writers of their tables.
 *
 * @param notices receives the lines that explain a choice of writer
 */
record WriterPlanner(
    RunRequest request, Planner planner, Planner.TargetKey key, Set<String> notices) {
  /** The writers for an engine that cannot load, the fastest first. */
  private static final List<String> DEFAULT_WRITERS =
      List.of(WriterSpec.GENERATOR, RunOptions.DEFAULT_ENGINE);

  /** Returns the lists of jobs that can be compared, in execution order. */
  List<List<Job>> createJobLists(List<Descriptor> benchmarks) {
    if (request.writers().isEmpty()) {
      return splitByRoundCount(createJobs(benchmarks));
    }
    List<Descriptor> registered =
        filter(benchmarks, each -> !TableLoader.of(getSuite(each)).isEngine());
    List<Descriptor> others = filter(benchmarks, each -> TableLoader.of(getSuite(each)).isEngine());
    List<Descriptor> queries = filter(others, each -> WriterSupport.isQueryOnly(each.spec()));
    List<Descriptor> writes = filter(others, each -> !WriterSupport.isQueryOnly(each.spec()));
    registered.forEach(each ->
        notices.add(
            "Skipping --writer for "
                + each.spec().suite()
                + ": generator always writes its table."));
    List<String> catalogs = resolveCatalogs();
    List<List<Job>> lists = new ArrayList<>();
    lists.add(createWriteJobs(writes, catalogs));
    lists.addAll(splitByRoundCount(createReadJobs(queries, catalogs)));
    lists.add(createJobs(registered));
    lists.removeIf(List::isEmpty);
    return lists;
  }

  /** Without --writer, an engine writes its own tables if it can. */
  private List<Job> createJobs(List<Descriptor> benchmarks) {
    List<Job> jobs = new ArrayList<>();
    for (BenchmarkTarget target :
        planner.createTargets(key, request.engines(), request.catalogs())) {
      // Compared by identity, since hashing an annotation is slow.
      var needsWriter = new IdentityHashMap<WorkloadSpec, Boolean>();
      benchmarks.forEach(each ->
          needsWriter.computeIfAbsent(
              each.spec(),
              spec ->
                  WriterSupport.isQueryOnly(spec) && target.needsDefaultWriter(getSuite(each))));
      List<Descriptor> queries =
          filter(benchmarks, each -> needsWriter.getOrDefault(each.spec(), false));
      List<Descriptor> others =
          filter(benchmarks, each -> !needsWriter.getOrDefault(each.spec(), false));
      planner
          .createJob(target, planner.createCases(target, others), !queries.isEmpty())
          .ifPresent(jobs::add);
      if (!queries.isEmpty()) {
        String writer = selectDefaultWriter(target, queries);
        Optional<Job> job = createReadJob(target, writer, queries);
        job.ifPresent(jobs::add);
        job.ifPresent(_ -> notices.add(target.describeDefaultWriter(writer, "--writer")));
      }
    }
    return jobs;
  }

  /** One writer serves all cases, so that a sweep of dmRounds stays one series. */
  private String selectDefaultWriter(BenchmarkTarget target, List<Descriptor> queries) {
    String selected = DEFAULT_WRITERS.getFirst();
    int maxCaseCount = 0;
    for (String writer : DEFAULT_WRITERS) {
      BenchmarkTarget reader = target.withWriter(new WriterSpec(writer, /* readOnly= */ true));
      int caseCount = selectWritableCases(reader, queries, LinkedHashMultimap.create()).size();
      if (caseCount > maxCaseCount) {
        maxCaseCount = caseCount;
        selected = writer;
      }
    }
    return selected;
  }

  /** A benchmark that writes measures each writer on its own tables, as a plain run does. */
  private List<Job> createWriteJobs(List<Descriptor> writes, List<String> catalogs) {
    if (writes.isEmpty()) {
      return List.of();
    }
    List<String> engines = listWriterEngines();
    if (engines.size() < request.writers().size()) {
      notices.add(
          "Skipping the benchmarks that write for generator: it only registers files, untimed.");
    }
    if (!engines.isEmpty()) {
      notices.add(
          "With --writer, the benchmarks that write measure " + String.join(", ", engines) + ".");
    }
    return planner.createTargets(key, engines, catalogs).stream()
        .flatMap(target ->
            planner
                .createJob(target, planner.createCases(target, writes), /* isPartial= */ true)
                .stream())
        .toList();
  }

  /** Returns one job per writer, engine and catalog. */
  private List<Job> createReadJobs(List<Descriptor> queries, List<String> catalogs) {
    List<BenchmarkTarget> targets = planner.createTargets(key, request.engines(), catalogs);
    List<Job> jobs = new ArrayList<>();
    for (BenchmarkTarget target : targets) {
      if (target.usesSourceTables()) {
        notices.add("Skipping --writer for the catalog source: its tables are read in place.");
        planner
            .createJob(target, planner.createCases(target, queries), /* isPartial= */ false)
            .ifPresent(jobs::add);
      }
    }
    for (String writer : request.writers()) {
      targets.stream()
          .filter(target -> !target.usesSourceTables())
          .forEach(target -> createReadJob(target, writer, queries).ifPresent(jobs::add));
    }
    return jobs;
  }

  private Optional<Job> createReadJob(
      BenchmarkTarget target, String writer, List<Descriptor> queries) {
    BenchmarkTarget reader = target.withWriter(new WriterSpec(writer, /* readOnly= */ true));
    SetMultimap<String, String> kindsByReason = LinkedHashMultimap.create();
    List<BenchmarkCase> cases = selectWritableCases(reader, queries, kindsByReason);
    planner.addSkipNotices(
        "the writer " + writer + " on " + target.catalogConfig().name(),
        kindsByReason,
        !cases.isEmpty());
    return planner.createJob(reader, cases, /* isPartial= */ false);
  }

  /** Returns the cases whose tables the writer can write, and adds the others to the multimap. */
  private List<BenchmarkCase> selectWritableCases(
      BenchmarkTarget reader, List<Descriptor> queries, SetMultimap<String, String> kindsByReason) {
    Function<BenchmarkCase, Optional<String>> check = WriterSupport::checkGenerator;
    if (!reader.getWriterName().equals(WriterSpec.GENERATOR) && !request.options().skipDatagen()) {
      BenchmarkTarget writer = reader.createWriterTarget();
      check = each -> each.withTarget(writer).checkSupport();
    }
    List<BenchmarkCase> cases = new ArrayList<>();
    for (BenchmarkCase benchmarkCase : planner.createCases(reader, queries)) {
      String rounds =
          benchmarkCase.roundCount() > 0 ? " at dmRounds=" + benchmarkCase.roundCount() : "";
      check
          .apply(benchmarkCase)
          .ifPresentOrElse(
              reason ->
                  kindsByReason.put(
                      reason, benchmarkCase.workload().formatKind(benchmarkCase) + rounds),
              () -> cases.add(benchmarkCase));
    }
    return cases;
  }

  /** A matrix needs one catalog, so {@code auto} is the default that the most pairs support. */
  private List<String> resolveCatalogs() {
    if (key.requirements().readsSourceFiles()
        || !request.catalogs().contains(BenchmarkTarget.AUTO)) {
      return request.catalogs();
    }
    Comparator<String> byPairCount =
        Comparator.comparingLong(catalog -> {
          long generatorCount = request.writers().size() - (long) listWriterEngines().size();
          return countSupporting(request.engines(), catalog, Operation.QUERY)
              * (generatorCount + countSupporting(listWriterEngines(), catalog, Operation.LOAD));
        });
    String selected =
        Stream.concat(request.engines().stream(), listWriterEngines().stream())
            .map(engine ->
                EngineConfig.of(request.options().loadEngineFile(engine)).getDefaultCatalog())
            .distinct()
            .reduce(BinaryOperator.maxBy(byPairCount))
            .orElseThrow();
    return request.catalogs().stream()
        .map(catalog -> catalog.equals(BenchmarkTarget.AUTO) ? selected : catalog)
        .toList();
  }

  private long countSupporting(List<String> engines, String catalog, Operation operation) {
    return planner.createTargets(key, engines, List.of(catalog)).stream()
        .filter(target -> target.checkSupport(operation).isEmpty())
        .count();
  }

  /** A reader cannot refresh its tables, so the writer runs again between two round counts. */
  private static List<List<Job>> splitByRoundCount(List<Job> jobs) {
    if (jobs.stream().allMatch(job -> job.target().findWriter().isEmpty())) {
      return List.of(List.copyOf(jobs));
    }
    Map<Integer, List<Job>> jobsByRoundCount = new TreeMap<>();
    for (Job job : jobs) {
      RunResult.groupBy(job.cases(), each -> each.workload().getUntimedRoundCount(each))
          .forEach((roundCount, cases) ->
              jobsByRoundCount
                  .computeIfAbsent(roundCount, _ -> new ArrayList<>())
                  .add(new Job(job.target(), cases)));
    }
    return jobsByRoundCount.values().stream().map(WriterPlanner::mergeSoleReader).toList();
  }

  /** A sole reader registers the generator's files itself, which saves the start of a JVM. */
  private static List<Job> mergeSoleReader(List<Job> jobs) {
    Job job = jobs.getFirst();
    if (jobs.size() > 1 || !job.target().getWriterName().equals(WriterSpec.GENERATOR)) {
      return List.copyOf(jobs);
    }
    BenchmarkTarget target =
        job.target().withWriter(new WriterSpec(WriterSpec.GENERATOR, /* readOnly= */ false));
    return List.of(
        new Job(target, job.cases().stream().map(each -> each.withTarget(target)).toList()));
  }

  private List<String> listWriterEngines() {
    return request.writers().stream().filter(name -> !name.equals(WriterSpec.GENERATOR)).toList();
  }

  private Suite getSuite(Descriptor benchmark) {
    return Suites.of(benchmark.spec(), request.options());
  }

  private static List<Descriptor> filter(
      List<Descriptor> benchmarks, Predicate<Descriptor> condition) {
    return benchmarks.stream().filter(condition).toList();
  }
}
