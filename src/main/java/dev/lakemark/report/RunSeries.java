package dev.lakemark.report;

import static java.util.Comparator.comparing;

import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.store.RunRecord;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The runs of one engine on one catalog and writer, oldest first. They repeat each other. */
public record RunSeries(List<RunRecord> runs) {
  /** A run without timestamps counts as the oldest. */
  public static final Comparator<RunRecord> BY_START_TIME =
      comparing(RunRecord::start, Comparator.nullsFirst(Comparator.naturalOrder()));

  /** Identifies a series. Runs with equal keys share a color. */
  public record Key(
      String engine,
      String version,
      String catalogName,
      String tableFormat,
      boolean simulatedStore,
      String separateWriter) {
    public static Key of(Run run) {
      return new Key(
          run.engine(),
          run.engineVersion(),
          run.catalogName(),
          run.tableFormat(),
          run.hasSimulatedStore(),
          run.getSeparateWriter());
    }
  }

  /** Groups {@code runs} by {@link Key} and by the value of {@code extraColumn}. */
  public static List<RunSeries> group(List<RunRecord> runs, RunColumn extraColumn) {
    Function<Run, List<?>> getKey = run -> List.of(Key.of(run), extraColumn.getValue(run));
    return RunResult.groupBy(runs, record -> getKey.apply(record.run())).values().stream()
        .map(group -> new RunSeries(group.stream().sorted(BY_START_TIME).toList()))
        .toList();
  }

  public RunSeries limitToLatest(int maxRunCount) {
    return new RunSeries(runs.subList(Math.max(0, runs.size() - maxRunCount), runs.size()));
  }

  /** Returns the latest run that is not a partial run of the one selected before it. */
  public RunRecord getLatestFullRun() {
    return runs.stream()
        .reduce((selected, next) -> next.isPartialRunOf(selected) ? selected : next)
        .orElseThrow();
  }

  /** Returns the partial runs that are newer than {@link #getLatestFullRun}. */
  public List<RunRecord> getSkippedRuns() {
    return runs.subList(runs.lastIndexOf(getLatestFullRun()) + 1, runs.size());
  }
}
