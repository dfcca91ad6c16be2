package dev.lakemark.report.html;

import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.ComparisonGroup.StepPath;
import dev.lakemark.report.StoreUsage;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StatementRecord.Scope;
import dev.lakemark.result.StoreRequestLog;
import dev.lakemark.result.store.ResultStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Maps a group's object store counts and request logs to the report model. */
final class StoreModelMapper {
  private static final int MAX_BARS_PER_TIMELINE = 200;
  private static final int MIN_BARS_PER_TIMELINE = 10;
  private static final int MAX_BARS_PER_GROUP = 12_000;

  /** Once the report has this many bars or steps, further groups get only their totals. */
  private static final int MAX_BAR_COUNT = 20_000;

  private static final int MAX_STEP_COUNT = 1000;

  final TimelineMapper timelineMapper = new TimelineMapper();
  private final ResultStore store;
  private int barCount;
  private int stepCount;

  private record LogKey(String runId, String step, Scope scope) {
    static LogKey of(Execution execution) {
      return new LogKey(
          execution.run().id(),
          execution.step().replace(RunResult.THROUGHPUT_SUFFIX, ""),
          Scope.of(execution.partOf(), execution.metrics()));
    }
  }

  StoreModelMapper(ResultStore store) {
    this.store = store;
  }

  /** Returns empty if no run of {@code group} has counts. */
  Optional<ReportModel.Store> toModel(ComparisonGroup group) {
    List<RunResult> runs = StoreUsage.findCountedRuns(group.runs());
    if (runs.isEmpty()) {
      return Optional.empty();
    }
    Optional<StoreUsage> total = StoreUsage.ofCommonSteps(runs);
    boolean isFull = barCount >= MAX_BAR_COUNT || stepCount >= MAX_STEP_COUNT;
    return Optional.of(
        new ReportModel.Store(
            runs.stream().map(run -> run.run().id()).toList(),
            total.map(usage -> usage.describeSteps(group.getStepNames().size())).orElse(""),
            total.map(StoreUsage::formatRows).orElse(List.of()),
            isFull ? List.of() : mapSteps(runs)));
  }

  private List<ReportModel.StoreStep> mapSteps(List<RunResult> runs) {
    Map<LogKey, StoreRequestLog> logs = readLogs(runs);
    List<StepPath> paths = new ComparisonGroup(runs).getStepPaths();
    int maxBarCount =
        Math.clamp(
            MAX_BARS_PER_GROUP / (paths.size() * runs.size()),
            MIN_BARS_PER_TIMELINE,
            MAX_BARS_PER_TIMELINE);
    List<ReportModel.StoreStep> steps = new ArrayList<>();
    for (StepPath path : paths.subList(0, Math.min(paths.size(), MAX_STEP_COUNT))) {
      List<StoreUsage.Row> rows = new StoreUsage(runs, List.of(path)).formatRows();
      List<ReportModel.Timeline> timelines =
          runs.stream()
              .flatMap(run -> findLog(logs, path, run).stream())
              .map(log -> timelineMapper.toModel(log, maxBarCount))
              .toList();
      if (!rows.isEmpty()) {
        String name = path.isSubStep() ? path.step() + " / " + path.subStep() : path.step();
        steps.add(new ReportModel.StoreStep(name, rows, timelines));
        barCount += timelines.stream().mapToInt(timeline -> timeline.bars().size()).sum();
      }
    }
    stepCount += steps.size();
    return steps;
  }

  private static Optional<StoreRequestLog> findLog(
      Map<LogKey, StoreRequestLog> logs, StepPath path, RunResult run) {
    return path.findTiming(run)
        .flatMap(_ -> path.findStep(run))
        .flatMap(step -> step.streamMeasured().findFirst())
        .map(execution -> logs.get(LogKey.of(execution)));
  }

  private Map<LogKey, StoreRequestLog> readLogs(List<RunResult> runs) {
    Map<LogKey, StoreRequestLog> logs = new HashMap<>();
    runs.stream()
        .map(RunResult::run)
        .filter(Run::hasSimulatedStore)
        .flatMap(run -> store.findInvocationDirectory(run).stream())
        .distinct()
        .flatMap(directory ->
            InvocationData.readOrElse(
                () -> StoreRequestLog.read(directory), List.<StoreRequestLog>of())
                .stream())
        .forEach(log -> logs.put(new LogKey(log.runId(), log.step(), log.scope()), log));
    return logs;
  }
}
