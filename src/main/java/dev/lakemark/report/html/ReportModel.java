package dev.lakemark.report.html;

import dev.lakemark.report.ClickBenchScore;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.StoreUsage;
import dev.lakemark.report.WriterMatrix;
import dev.lakemark.report.cdc.IngestPlot;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.MachineInfo;
import dev.lakemark.result.Run;
import dev.lakemark.result.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON that the report's scripts read. Nulls are omitted, and times are in milliseconds.
 *
 * @param runCount the number of runs in the result files
 * @param sql like the other lists of texts, what steps and bars refer to by index
 */
record ReportModel(
    Instant generatedAt,
    int runCount,
    int omittedGroupCount,
    List<Group> groups,
    List<String> sql,
    List<String> plans,
    List<String> explanations,
    List<String> requestLabels) {
  /**
   * A {@link ComparisonGroup}, which gets its own page.
   *
   * @param id stable across reports, for links
   * @param commonSteps the steps that the ranks and the history are computed from
   * @param simulation which runs used a simulated store; null if none did
   * @param entries the fastest first
   * @param baselines the default first; empty if there is only one entry
   */
  record Group(
      String id,
      String title,
      String benchmark,
      String machine,
      String notice,
      @Nullable String simulation,
      @Nullable Store store,
      @Nullable Ingest ingest,
      @Nullable WriterMatrix writerMatrix,
      @Nullable Instant start,
      List<String> commonSteps,
      int omittedEntryCount,
      List<Baseline> baselines,
      List<Entry> entries) {}

  /**
   * The latest full run of an engine on a catalog.
   *
   * @param skippedRunCount the number of newer runs that are omitted for having fewer steps
   */
  record Entry(
      String name,
      String color,
      Run run,
      @Nullable Instant start,
      @Nullable Rank rank,
      Map<String, Double> scores,
      @Nullable ClickBenchScore clickbench,
      List<String> findings,
      List<Step> steps,
      List<HistoryPoint> history,
      int skippedRunCount,
      MachineInfo.@Nullable Description machine,
      EnvironmentRecord.@Nullable TargetSettings settings) {}

  /**
   * The time of a run over the common steps.
   *
   * @param ratio relative to the fastest run, with the confidence interval {@code [low, high]}
   * @param significant whether that interval is above 1, and there are no confounders
   * @param measured whether that interval rests on no assumed variance
   */
  record Rank(
      double ms,
      double ratio,
      @Nullable Double low,
      @Nullable Double high,
      boolean significant,
      boolean measured,
      List<Confounder> confounders) {}

  /** An unrequested difference from the fastest run that could explain the ratio. */
  record Confounder(String name, String description) {}

  /**
   * The result of a step.
   *
   * @param ms the median; if any execution failed, it is null and only memory metrics are present
   * @param remark the cause of the failure, the source of the expected result, or why it has none
   * @param empty whether it returned no rows
   * @param flameGraph its URL, relative to the report
   */
  record Step(
      String name,
      String baseName,
      int roundCount,
      Status status,
      boolean checked,
      String remark,
      @Nullable Double ms,
      @Nullable Double min,
      @Nullable Double max,
      int sampleCount,
      boolean empty,
      @Nullable String flameGraph,
      @Nullable FirstExecution first,
      Map<String, Double> metrics,
      List<SubStep> subSteps,
      @Nullable Integer sql,
      @Nullable Integer plan) {}

  /** A run that the reader can choose as the baseline, with every other run of its group. */
  record Baseline(String runId, List<Candidate> candidates) {}

  /** {@code basis} says whether the intervals are measured or assumed. */
  record Candidate(
      String runId,
      @Nullable String basis,
      List<String> differences,
      @Nullable Verdict geomean,
      List<Verdict> steps) {}

  /** A step or a geometric mean against the baseline, formatted as {@code compare} does. */
  record Verdict(
      String name,
      @Nullable String ratio,
      @Nullable String interval,
      String verdict,
      boolean unchecked,
      @Nullable Integer explanation) {}

  /**
   * The object store counts of a group.
   *
   * @param runIds the runs that have counts, in the order of each row's cells
   * @param scope names the steps that {@code rows} sum up
   * @param steps empty once the report has too many
   */
  record Store(
      List<String> runIds, String scope, List<StoreUsage.Row> rows, List<StoreStep> steps) {}

  record StoreStep(String name, List<StoreUsage.Row> rows, List<Timeline> timelines) {}

  /**
   * The requests of one execution. Times are relative to its start.
   *
   * @param summary describes the {@link RequestChain}
   * @param shownCount the number of requests that {@code bars} cover
   */
  record Timeline(
      String runId,
      double ms,
      String summary,
      @Nullable Double firstDataMs,
      int requestCount,
      int shownCount,
      List<Bar> bars) {}

  /**
   * A request, or consecutive ones from the first start to the last end.
   *
   * @param kind {@code catalog}, {@code metadata} or {@code data}
   * @param chain like {@code failed}, true or null
   */
  record Bar(
      String kind,
      double start,
      double waiting,
      double transfer,
      long bytes,
      @Nullable Integer label,
      @Nullable Boolean chain,
      @Nullable Boolean failed) {}

  /** The verdicts on ingest runs, which replace the ranking by time. */
  record Ingest(
      List<IngestVerdict> verdicts, List<String> notes, @Nullable IngestPlot batchSizePlot) {}

  record IngestVerdict(
      String title,
      String headline,
      List<IngestCost> costs,
      List<String> notes,
      List<IngestPlot> plots) {}

  /** {@code values} and {@code texts} are the ingest, read, maintenance and total costs. */
  record IngestCost(
      String runId, String writeMode, String interval, List<Double> values, List<String> texts) {}

  record FirstExecution(double ms, double warmMs, boolean checked) {}

  record SubStep(String name, double ms, @Nullable Integer sql, @Nullable Integer plan) {}

  /**
   * A run of a series.
   *
   * @param ms the geometric mean of the common steps, if the run has a time for each
   * @param changes describes the lasting changes in time that begin with this run
   */
  record HistoryPoint(
      String id,
      @Nullable Instant start,
      String label,
      @Nullable String storeProfile,
      @Nullable Double ms,
      boolean checked,
      int failureCount,
      List<String> changes) {}
}
