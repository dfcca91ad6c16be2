package dev.lakemark.report.history;

import static dev.lakemark.report.DisplayFormat.formatCount;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.gson.annotations.SerializedName;
import dev.lakemark.io.Json;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.RunSeries;
import dev.lakemark.report.SimulationNotice;
import dev.lakemark.report.comparability.Comparability;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.history.SeriesHistory.Change;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.result.store.RunFilter;
import dev.lakemark.result.store.RunRecord;
import dev.lakemark.spi.UsageException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The change points of every series of stored runs. The components are the fields of its JSON. */
public record HistoryReport(List<Series> series) {
  /** The runs of one benchmark, engine, catalog, writer and machine, across engine versions. */
  record Series(
      String benchmark,
      String engine,
      String catalog,
      @Nullable String writer,
      String tableFormat,
      String storage,
      @Nullable String storeProfile,
      String machine,
      @Nullable String control,
      int runCount,
      int omittedRunCount,
      int stepCount,
      boolean unchecked,
      List<ChangeEntry> changes) {}

  /**
   * The changes that begin with one run.
   *
   * @param previous the run before {@code earliest}
   * @param earliest with {@code latest}, the range of runs at which they may plausibly begin
   * @param differences between {@code previous} and {@code latest}
   */
  record ChangeEntry(
      RunEntry run,
      RunEntry previous,
      RunEntry earliest,
      RunEntry latest,
      List<TimeChange> times,
      List<DifferenceEntry> differences) {}

  record DifferenceEntry(
      String name, String base, @SerializedName("new") String candidate, String description) {
    /** Nothing was selected for comparison, so no difference is marked as not requested. */
    static DifferenceEntry of(Difference difference) {
      return new DifferenceEntry(
          difference.name(),
          difference.base(),
          difference.candidate(),
          difference.asRequested().format());
    }
  }

  /** {@code number} is the 1-based position among the analyzed runs of the series. */
  record RunEntry(int number, String id, @Nullable Instant start, String label) {
    static RunEntry of(SeriesHistory history, int index) {
      RunRecord record = history.runs().get(index);
      return new RunEntry(index + 1, record.run().id(), record.start(), record.run().label());
    }

    String getShortId() {
      return StringUtils.left(id, 8);
    }
  }

  /** The changes with the same index. The first is that of the geometric mean, if it changed. */
  private record ChangeGroup(SeriesHistory history, List<Change> changes) {
    static List<ChangeGroup> listGroups(SeriesHistory history) {
      return RunResult.groupBy(history.changes(), Change::index).values().stream()
          .map(changes -> new ChangeGroup(history, changes))
          .toList();
    }

    RunRecord getRunBefore() {
      return history.runs().get(changes.getFirst().earliest() - 1);
    }

    RunRecord getRunAfter() {
      return history.runs().get(changes.getFirst().latest());
    }

    ChangeEntry toEntry(Function<RunRecord, RunResult> getResult) {
      Change first = changes.getFirst();
      return new ChangeEntry(
          RunEntry.of(history, first.index()),
          RunEntry.of(history, first.earliest() - 1),
          RunEntry.of(history, first.earliest()),
          RunEntry.of(history, first.latest()),
          changes.stream().map(Change::time).toList(),
          Comparability.findDifferences(
                  getResult.apply(getRunBefore()), getResult.apply(getRunAfter()))
              .stream()
              .map(DifferenceEntry::of)
              .toList());
    }
  }

  /**
   * Analyzes the runs that match {@code filter}.
   *
   * @param controlEngine the value of --control, or null to analyze the times as measured
   * @throws UsageException if there are none
   */
  public static HistoryReport load(
      ResultStore store, RunFilter filter, @Nullable String controlEngine) {
    List<RunRecord> allRecords = store.requireRuns();
    List<RunRecord> records = new ArrayList<>(filter.apply(allRecords));
    if (records.isEmpty()) {
      throw new UsageException(store.getLogsFile() + " has no runs that match every filter.");
    }
    ControlRuns control = controlEngine == null ? null : new ControlRuns(controlEngine, allRecords);
    List<RunRecord> timedRecords = new ArrayList<>(records);
    if (control != null) {
      records.removeIf(control::isControl);
      List<RunRecord> controls =
          records.stream().flatMap(record -> control.findControl(record).stream()).toList();
      timedRecords.addAll(controls);
      if (controls.isEmpty()) {
        throw new UsageException(
            "--control %s shares no invocation and catalog with another selected engine."
                .formatted(controlEngine));
      }
    }
    List<List<RunRecord>> groups =
        List.copyOf(
            RunResult.groupBy(
                    records.stream().sorted(RunSeries.BY_START_TIME).toList(),
                    HistoryReport::getSeriesKey)
                .values());
    var getTimes = loadResults(store, timedRecords, /* withAllMetrics= */ false);
    List<SeriesHistory> histories =
        groups.stream()
            .map(runs ->
                SeriesHistory.of(
                    runs, control == null ? getTimes : control.scaleResults(runs, getTimes)))
            .toList();

    List<RunRecord> comparedRuns = new ArrayList<>();
    histories.stream()
        .flatMap(history -> ChangeGroup.listGroups(history).stream())
        .forEach(group -> comparedRuns.addAll(List.of(group.getRunBefore(), group.getRunAfter())));
    var getResult =
        loadResults(store, comparedRuns, /* withAllMetrics= */ true)
            .andThen(result -> result.withSettings(store.loadEnvironment(result.run())));

    List<Series> series = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      SeriesHistory history = histories.get(i);
      Run run = groups.get(i).getFirst().run();
      series.add(
          new Series(
              new ComparisonGroup(List.of(new RunResult(run, List.of()))).getTitle(),
              run.engine(),
              run.catalogName(),
              Strings.emptyToNull(run.getSeparateWriter()),
              run.tableFormat(),
              run.storageService(),
              SimulationNotice.findProfile(getTimes.apply(groups.get(i).getLast())).orElse(null),
              run.instanceType(),
              control == null ? null : control.getEngine(),
              history.runs().size(),
              history.omittedRunCount(),
              history.steps().size(),
              history.unchecked(),
              ChangeGroup.listGroups(history).stream()
                  .map(group -> group.toEntry(getResult))
                  .toList()));
    }
    return new HistoryReport(series);
  }

  public String formatJson() {
    return Json.toPrettyString(this).strip();
  }

  public String formatText() {
    return series.stream().map(HistoryReport::formatSeries).collect(joining("\n\n"));
  }

  private static List<?> getSeriesKey(RunRecord record) {
    Run run = record.run();
    return List.of(
        ComparisonGroup.Key.of(run),
        RunSeries.Key.of(run.with(RunColumn.ENGINE_VERSION, "")),
        run.storageService());
  }

  private static Function<RunRecord, RunResult> loadResults(
      ResultStore store, List<RunRecord> records, boolean withAllMetrics) {
    Set<String> ids = new HashSet<>();
    records.forEach(record -> ids.add(record.run().id()));
    Map<String, List<Execution>> executions =
        ids.isEmpty()
            ? Map.of()
            : store.loadExecutions(run -> ids.contains(run.id()), _ -> withAllMetrics);
    return record ->
        RunResult.ofSeparateTests(
            record.run(), executions.getOrDefault(record.run().id(), List.of()));
  }

  private static String formatSeries(Series series) {
    List<String> lines = new ArrayList<>();
    String context =
        Stream.of(series.tableFormat(), series.storage(), series.machine())
            .filter(value -> !value.isEmpty())
            .collect(joining("; "));
    lines.add(
        DisplayFormat.sanitize(
            "%s: %s on %s (%s)"
                .formatted(
                    series.benchmark(),
                    series.engine(),
                    series.catalog() + Run.formatWriterSuffix(Strings.nullToEmpty(series.writer())),
                    context)));
    if (series.storeProfile() != null) {
      lines.add(
          "  The object store was simulated (" + series.storeProfile() + " in the newest run).");
    }
    if (series.control() != null) {
      lines.add(
          "  Times are scaled to the median speed of the control, "
              + DisplayFormat.sanitize(series.control())
              + ".");
    }
    lines.add("  " + summarize(series));
    for (ChangeEntry change : series.changes()) {
      lines.add("  " + formatLocation(change));
      change.times().forEach(time -> lines.add("    " + time.describe()));
      for (DifferenceEntry difference : change.differences()) {
        lines.add("    Differs in " + difference.description());
      }
      if (change.differences().isEmpty()) {
        lines.add("    No recorded difference.");
      }
      lines.add(
          DisplayFormat.sanitize(
                  "Details: compare %s %s --explain"
                      .formatted(change.previous().getShortId(), change.latest().getShortId()))
              .indent(4)
              .stripTrailing());
    }
    return String.join("\n", lines);
  }

  private static String summarize(Series series) {
    String outcome =
        series.changes().isEmpty()
            ? "no change"
            : formatCount(series.changes().size(), "change point");
    if (series.runCount() < SeriesHistory.MIN_RUN_COUNT) {
      outcome = "too few to test, which takes " + SeriesHistory.MIN_RUN_COUNT;
    }
    String omitted =
        " Omitted for failed or missing steps: "
            + formatCount(series.omittedRunCount(), "run")
            + ".";
    return "%s of %s%s: %s.%s"
        .formatted(
            formatCount(series.runCount(), "run"),
            formatCount(series.stepCount(), "step"),
            series.unchecked() ? " (unchecked)" : "",
            outcome,
            series.omittedRunCount() == 0 ? "" : omitted);
  }

  private static String formatLocation(ChangeEntry change) {
    RunEntry run = change.run();
    Instant start = run.start();
    String range =
        " (plausibly run %s to %s)".formatted(change.earliest().number(), change.latest().number());
    return DisplayFormat.sanitize(
        "Since run %s%s: %s %s %s"
            .formatted(
                run.number(),
                change.earliest().equals(change.latest()) ? "" : range,
                run.getShortId(),
                start == null ? "" : start.truncatedTo(ChronoUnit.SECONDS),
                run.label()));
  }
}
