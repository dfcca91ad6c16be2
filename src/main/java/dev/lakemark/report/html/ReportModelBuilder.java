package dev.lakemark.report.html;

import static dev.lakemark.result.RunResult.groupBy;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.nullsLast;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.lakemark.report.ClickBenchScore;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.Palette;
import dev.lakemark.report.RunSeries;
import dev.lakemark.report.SimulationNotice;
import dev.lakemark.report.Trend;
import dev.lakemark.report.WriterMatrix;
import dev.lakemark.report.cdc.IngestSummary;
import dev.lakemark.report.history.SeriesHistory;
import dev.lakemark.report.history.TimeChange;
import dev.lakemark.result.DerivedMetric;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.Status;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.result.store.RunRecord;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Selects the runs that the report shows, and builds its model in one pass over time.csv. */
final class ReportModelBuilder {
  private static final int MAX_GROUPS = 60;
  private static final int MAX_ENTRIES_PER_GROUP = 12;
  private static final int MAX_MATRIX_CELLS = 100;
  private static final int MAX_HISTORY_LENGTH = 50;
  private static final int MAX_EXECUTIONS_WITH_METRICS = 100;

  private record StepKey(String runId, String step, int roundCount, Optional<String> test) {
    static StepKey of(Execution e) {
      return new StepKey(e.run().id(), e.step(), e.getRoundCount(), e.metrics().find(Metric.TEST));
    }
  }

  private final List<RunRecord> records;

  /** The series of each comparison group. Both levels are ordered by shown run, latest first. */
  private final List<List<RunSeries>> groups;

  private final Map<String, List<Execution>> executionsByRunId;
  private final Palette palette;
  private final StepModelMapper stepMapper;
  private final BaselineMapper baselineMapper;
  private final StoreModelMapper storeMapper;

  private ReportModelBuilder(ResultStore store, Path reportFile, List<RunRecord> records) {
    this.records = records;
    palette = new Palette(Lists.transform(records, RunRecord::run));
    stepMapper = new StepModelMapper(store, reportFile);
    baselineMapper = new BaselineMapper(stepMapper);
    storeMapper = new StoreModelMapper(store);
    Map<String, RunSeries> seriesByShownId = new HashMap<>();
    Set<String> expiredIds = new HashSet<>(Lists.transform(records, record -> record.run().id()));
    Function<RunRecord, ComparisonGroup.Key> getKey =
        record -> ComparisonGroup.Key.of(record.run());
    for (List<RunRecord> comparable : groupBy(records, getKey).values()) {
      for (RunSeries series : RunSeries.group(comparable, RunColumn.STORAGE_SERVICE)) {
        RunSeries history = series.limitToLatest(MAX_HISTORY_LENGTH);
        seriesByShownId.put(history.getLatestFullRun().run().id(), history);
        history.runs().forEach(record -> expiredIds.remove(record.run().id()));
      }
    }
    List<RunSeries> latestFirst =
        records.stream()
            .sorted(RunSeries.BY_START_TIME)
            .map(record -> seriesByShownId.get(record.run().id()))
            .filter(Objects::nonNull)
            .toList()
            .reversed();
    groups =
        List.copyOf(
            groupBy(latestFirst, series -> getKey.apply(series.getLatestFullRun())).values());
    Multiset<StepKey> counts = HashMultiset.create();
    Predicate<Execution> needsAllMetrics =
        e ->
            seriesByShownId.containsKey(e.run().id())
                && counts.add(StepKey.of(e), 1) < MAX_EXECUTIONS_WITH_METRICS;
    executionsByRunId =
        store.loadExecutions(run -> !expiredIds.contains(run.id()), needsAllMetrics);
  }

  static ReportModel build(ResultStore store, Path reportFile) {
    Map<String, RunRecord> recordsById = new LinkedHashMap<>();
    store.loadRuns().forEach(record -> recordsById.putIfAbsent(record.run().id(), record));
    ReportModelBuilder builder =
        new ReportModelBuilder(store, reportFile, List.copyOf(recordsById.values()));
    builder.executionsByRunId.forEach((id, executions) -> {
      Execution first = executions.getFirst();
      recordsById.putIfAbsent(
          id, RunRecord.ofUnlistedRun(first.run(), first.findStart().orElse(null)));
    });
    // Runs that logs.csv lacks change the selection, and so need a second pass.
    return recordsById.size() == builder.records.size()
        ? builder.buildModel()
        : new ReportModelBuilder(store, reportFile, List.copyOf(recordsById.values())).buildModel();
  }

  private ReportModel buildModel() {
    List<RunResult> loads =
        groups.stream()
            .flatMap(List::stream)
            .map(RunSeries::getLatestFullRun)
            .filter(record -> record.run().benchmark().equals("load"))
            .map(this::getResult)
            .toList();
    List<ReportModel.Group> shown =
        groups.stream().limit(MAX_GROUPS).map(series -> buildGroup(series, loads)).toList();
    return new ReportModel(
        Instant.now(),
        records.size(),
        groups.size() - shown.size(),
        shown,
        stepMapper.sql.toList(),
        stepMapper.plans.toList(),
        baselineMapper.explanations.toList(),
        storeMapper.timelineMapper.labels.toList());
  }

  private ReportModel.Group buildGroup(List<RunSeries> allSeries, List<RunResult> loads) {
    Stream<RunRecord> shown =
        allSeries.stream().limit(MAX_ENTRIES_PER_GROUP).map(RunSeries::getLatestFullRun);
    ComparisonGroup group =
        new ComparisonGroup(shown.map(this::getResult).toList())
            .withSettings(run -> stepMapper.loadInvocation(run).environment());
    List<Run> runs = Lists.transform(group.runs(), RunResult::run);
    List<Integer> colors = palette.assignColors(runs);
    Ranking ranking = Ranking.of(group);
    List<ReportModel.Entry> entries = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      RunSeries series = allSeries.get(i);
      RunRecord record = series.getLatestFullRun();
      RunResult result = group.runs().get(i);
      Run run = result.run();
      EnvironmentRecord environment = stepMapper.loadInvocation(run).environment();
      entries.add(
          new ReportModel.Entry(
              DisplayFormat.formatUniqueName(run, runs),
              "#" + HexFormat.of().toHexDigits(colors.get(i), 6),
              run,
              record.start(),
              ranking.ranks().get(run.id()),
              // Other tools log a score even if a result was wrong.
              result.getStatus() == Status.OK ? record.getScores() : Map.of(),
              ClickBenchScore.of(result, group, loads.stream()).orElse(null),
              describeFindings(result),
              stepMapper.toModels(result),
              buildHistory(series, ranking),
              series.getSkippedRuns().size(),
              environment.machine().orElse(null),
              environment.findSettings(run).orElse(null)));
    }
    Instant latestStart = entries.getFirst().start();
    entries.sort(
        comparing(ReportModel.Entry::rank, nullsLast(comparingDouble(ReportModel.Rank::ms))));
    Run first = group.getFirstRun();
    Optional<IngestSummary> ingest = IngestSummary.of(group);
    return new ReportModel.Group(
        createGroupId(first),
        group.getTitle(),
        first.benchmark(),
        first.instanceType(),
        group.getNotice(),
        SimulationNotice.describe(group.runs()).orElse(null),
        storeMapper.toModel(group).orElse(null),
        ingest.map(IngestModelMapper::toModel).orElse(null),
        buildWriterMatrix(allSeries).orElse(null),
        latestStart,
        List.copyOf(ranking.commonSteps().names()),
        allSeries.size() - entries.size(),
        ingest.isPresent() ? List.of() : baselineMapper.toModels(group.runs().reversed()),
        entries);
  }

  /** The matrix is compact, so it includes the series for which the page has no entry. */
  private Optional<WriterMatrix> buildWriterMatrix(List<RunSeries> allSeries) {
    Stream<RunRecord> records =
        allSeries.stream().limit(MAX_MATRIX_CELLS).map(RunSeries::getLatestFullRun);
    return WriterMatrix.of(new ComparisonGroup(records.map(this::getResult).toList()));
  }

  private RunResult getResult(RunRecord record) {
    return RunResult.ofSeparateTests(
        record.run(), executionsByRunId.getOrDefault(record.run().id(), List.of()));
  }

  private List<ReportModel.HistoryPoint> buildHistory(RunSeries series, Ranking ranking) {
    SeriesHistory history = SeriesHistory.of(series.runs(), this::getResult);
    return series.runs().reversed().stream()
        .map(record -> toHistoryPoint(record, ranking, history))
        .toList();
  }

  private ReportModel.HistoryPoint toHistoryPoint(
      RunRecord record, Ranking ranking, SeriesHistory history) {
    RunResult result = getResult(record);
    Optional<RunResult> common = ranking.commonSteps().selectFrom(result);
    Optional<Double> mean = common.map(run -> run.findGeometricMean().orElseThrow());
    return new ReportModel.HistoryPoint(
        record.run().id(),
        record.start(),
        record.run().label(),
        SimulationNotice.findProfile(result).orElse(null),
        mean.map(StepModelMapper::roundMillis).orElse(null),
        common.filter(run -> run.steps().stream().allMatch(StepResult::isCorrect)).isPresent(),
        result.findStepNames(StepResult::isFailed).size(),
        history.findChangesAt(record).stream().map(TimeChange::describe).toList());
  }

  private static String createGroupId(Run run) {
    String key =
        String.join("\n", run.suite(), run.benchmark(), run.scale().toString(), run.instanceType());
    String prefix = run.suite() + "-" + run.benchmark() + "-sf" + run.scale();
    return prefix.replaceAll("[^\\w.-]", "_") + "-" + Integer.toHexString(key.hashCode());
  }

  /** Omits the scores, which have their own section. */
  private static List<String> describeFindings(RunResult result) {
    Stream<String> metrics =
        DerivedMetric.computeAll(result).stream()
            .filter(m -> Collections.disjoint(m.columnValues().keySet(), RunRecord.SCORE_COLUMNS))
            .map(DerivedMetric::description);
    return Stream.concat(metrics, Trend.describeAll(result.steps()).stream()).toList();
  }
}
