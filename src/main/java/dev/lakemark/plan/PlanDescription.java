package dev.lakemark.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.engine.EngineClassPath;
import dev.lakemark.io.ArtifactCache;
import dev.lakemark.io.Directories;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.runtime.profile.AsyncProfiler;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.SuiteData;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Describes what a plan would do, from local files only. Starts no engine and writes nothing. */
public record PlanDescription(
    List<DatasetDescription> datasets, List<JobDescription> jobs, List<String> skipped) {

  /** A suite's dataset at one scale factor, and its expected results. */
  public record DatasetDescription(String title, List<String> actions) {}

  /** One suite on one target. It refers to its dataset by title. */
  public record JobDescription(String title, String datasetTitle, List<String> actions) {}

  public static PlanDescription of(Plan plan) {
    Map<SuiteData, List<BenchmarkCase>> casesByDataset = new LinkedHashMap<>();
    List<JobDescription> jobs = new ArrayList<>();
    for (JobGroup group : plan.groups()) {
      for (Job job : group.jobs()) {
        job.groupBySuite()
            .forEach((data, cases) -> {
              casesByDataset.computeIfAbsent(data, _ -> new ArrayList<>()).addAll(cases);
              jobs.add(describeJob(job.target(), data, cases, group));
            });
      }
    }
    List<DatasetDescription> datasets = new ArrayList<>();
    casesByDataset.forEach((data, cases) -> datasets.add(describeDataset(data, cases)));
    return new PlanDescription(datasets, jobs, plan.skipped());
  }

  private static String formatTitle(SuiteData data) {
    return data.getSuite().getTitle()
        + data.getSuite()
            .getRegisteredTable()
            .map(table -> ", " + table.unitCount() + " files")
            .orElse(
                data.getSuite().getSourceTables().isEmpty()
                    ? " SF " + data.getScale()
                    : " in place");
  }

  private static DatasetDescription describeDataset(
      SuiteData suiteData, List<BenchmarkCase> cases) {
    if (!TableLoader.of(suiteData.getSuite()).needsDataset()) {
      String action = suiteData.getDatasetSource().describePreparation();
      return new DatasetDescription(
          formatTitle(suiteData), List.of("data: " + action + " that is loaded"));
    }
    List<VerificationQuery> queries = BenchmarkCase.listVerificationQueries(cases);
    int missingCount = suiteData.getExpectedResults().findMissing(queries).size();
    String answers =
        "answers: %s shipped or cached, %s to compute"
            .formatted(queries.size() - missingCount, missingCount);
    List<SourceTable> sourceTables = suiteData.getSuite().getSourceTables();
    if (!sourceTables.isEmpty()) {
      String tables = sourceTables.stream().map(SourceTable::describe).collect(joining(", "));
      return new DatasetDescription(formatTitle(suiteData), List.of("data: " + tables, answers));
    }
    if (cases.getFirst().target().options().skipDatagen() && missingCount == 0) {
      return new DatasetDescription(formatTitle(suiteData), List.of("data: not needed", answers));
    }
    DatasetSource datasetSource = suiteData.getDatasetSource();
    var size = datasetSource.findDataset().map(found -> DataSizes.format(found.getTotalBytes()));
    String action = size.isPresent() ? "reuse " + size.get() : datasetSource.describePreparation();
    return new DatasetDescription(
        formatTitle(suiteData),
        List.of("data: " + action + " in " + datasetSource.getLocation().getAddress(), answers));
  }

  private static JobDescription describeJob(
      BenchmarkTarget target, SuiteData suiteData, List<BenchmarkCase> cases, JobGroup group) {
    List<String> actions = new ArrayList<>();
    Stream.concat(
            target.engine().factory().getDriverJars(target.engine()).stream(),
            new EngineClassPath(target.engine(), target.options().workDir()).getSources().stream())
        .filter(new ArtifactCache(target.options().workDir())::needsDownload)
        .forEach(driver -> actions.add("driver: fetch " + driver));
    if (target.isProfiled()
        && new ArtifactCache(target.options().workDir()).needsDownload(AsyncProfiler.COORDINATES)) {
      actions.add("profiler: fetch " + AsyncProfiler.COORDINATES);
    }
    actions.add("tables: " + describeTables(target, target.getTableMode(suiteData.getSuite())));
    groupCases(
            cases,
            each ->
                each.workloadSpec().kind()
                    + (each.hasRoundParameter() ? ", dmRounds=" + each.roundCount() : ""))
        .forEach((kind, kindCases) -> actions.add(kind + ": " + describeIterations(kindCases)));
    if (group.jobs().size() > 1) {
      String reason = group.fallbackReason().map(text -> ", because " + text).orElse("");
      actions.add("schedule: " + group.schedule() + reason);
    }
    return new JobDescription(
        suiteData.getSuite().getTitle() + ", " + target, formatTitle(suiteData), actions);
  }

  /** Checks only for files, since reading the ownership marker may need an engine and a lock. */
  private static String describeTables(BenchmarkTarget target, TableMode mode) {
    String namespace = mode.namespace();
    if (!(mode instanceof TableMode.Managed || mode instanceof TableMode.Copy)) {
      return mode instanceof TableMode.InPlace || mode instanceof TableMode.Source
          ? "none, the data is read in place"
          : "use " + namespace + " as it is";
    }
    var warehouse = target.catalog().getStorageInfo().localDirectory();
    String action = "load %s unless it exists (the catalog was not contacted)";
    if (warehouse.isPresent()) {
      boolean isEmpty =
          Directories.listFilesRecursively(warehouse.get().resolve(namespace)).isEmpty();
      action =
          isEmpty ? "load %s" : "reuse %s, if it is intact and was written with these settings";
    }
    String writer =
        mode instanceof TableMode.Copy
            ? ", with " + target.getWriterName() + " in a JVM of its own"
            : "";
    return action.formatted(namespace)
        + writer
        + (target.isInWorkDirectory() || target.options().keepTables()
            ? ""
            : "; drop it afterwards");
  }

  private static String describeIterations(List<BenchmarkCase> cases) {
    List<String> parts = new ArrayList<>();
    for (var group : groupCases(cases, PlanDescription::formatCounts).entrySet()) {
      List<String> names =
          group.getValue().stream()
              .map(each ->
                  WorkloadParameter.formatStepName(each.getMethodName(), each.spec().parameters()))
              .toList();
      String subject = names.size() > 5 ? names.size() + " benchmarks" : String.join(", ", names);
      parts.add(subject + " x " + group.getKey());
    }
    return String.join("; ", parts);
  }

  private static String formatCounts(BenchmarkCase benchmarkCase) {
    var spec = benchmarkCase.spec();
    String maxCount =
        benchmarkCase.hasAutoWarmup() ? " to " + benchmarkCase.getMaxWarmupCount() : "";
    String profiled = benchmarkCase.target().isProfiled() ? " + 1 profiled" : "";
    return "(%s%s warm-up + %s measured%s)"
        .formatted(spec.warmupCount(), maxCount, spec.iterationCount(), profiled);
  }

  private static Map<String, List<BenchmarkCase>> groupCases(
      List<BenchmarkCase> cases, Function<BenchmarkCase, String> key) {
    return cases.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }
}
