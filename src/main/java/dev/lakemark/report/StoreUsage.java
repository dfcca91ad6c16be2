package dev.lakemark.report;

import dev.lakemark.report.ComparisonGroup.StepPath;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The object store counts of several runs, for one execution of each of the same steps.
 *
 * @param runs the runs that have counts, which are the columns
 */
public record StoreUsage(List<RunResult> runs, List<StepPath> steps) {
  /** One pass costs a fraction of a cent. */
  private static final int PRICED_PASS_COUNT = 1000;

  /** The counts of requests: in total, by type, for metadata, to the catalog, and retried. */
  public static final List<Metric<Long>> REQUEST_COUNTS =
      List.of(
          Metric.STORE_REQUESTS,
          Metric.GET_REQUESTS,
          Metric.HEAD_REQUESTS,
          Metric.LIST_REQUESTS,
          Metric.PUT_REQUESTS,
          Metric.DELETE_REQUESTS,
          Metric.METADATA_REQUESTS,
          Metric.CATALOG_REQUESTS,
          Metric.RETRY_COUNT);

  /** A step with any of these was counted, by the simulated store or by its engine. */
  private static final List<Metric<Long>> COUNTS =
      Stream.concat(
              REQUEST_COUNTS.stream(),
              Stream.of(Metric.STORE_READ_BYTES, Metric.STORE_WRITTEN_BYTES))
          .toList();

  /**
   * A formatted row.
   *
   * @param isPart whether it is a part of the nearest row above that is not
   * @param cells one per run; empty where the value was not measured
   */
  public record Row(String label, boolean isPart, List<String> cells) {}

  /** Covers the steps that all counted runs have counts for. Returns empty if there are none. */
  public static Optional<StoreUsage> ofCommonSteps(List<RunResult> allRuns) {
    List<RunResult> runs = findCountedRuns(allRuns);
    List<StepPath> steps =
        runs.stream()
            .limit(1)
            .flatMap(run -> run.steps().stream())
            .map(step -> new StepPath(step.name(), ""))
            .filter(path -> runs.stream().allMatch(run -> findCountedStep(run, path).isPresent()))
            .toList();
    return steps.isEmpty() ? Optional.empty() : Optional.of(new StoreUsage(runs, steps));
  }

  public static List<RunResult> findCountedRuns(List<RunResult> runs) {
    return runs.stream()
        .filter(run -> run.steps().stream().anyMatch(StoreUsage::isCounted))
        .toList();
  }

  /** Names the covered steps among all {@code stepCount} of the group. */
  public String describeSteps(int stepCount) {
    if (steps.size() == 1) {
      return steps.getFirst().getName();
    }
    return steps.size() + (steps.size() < stepCount ? " of " + stepCount : "") + " steps";
  }

  /** Returns the rows that have a value. A row of zeros is kept only if zero is informative. */
  public List<Row> formatRows() {
    List<Row> rows = new ArrayList<>();
    addRow(rows, "requests", false, run -> formatSum(run, Metric.STORE_REQUESTS));
    boolean hasTotal = !rows.isEmpty();
    addNonZeroRow(rows, "GET", hasTotal, Metric.GET_REQUESTS);
    addNonZeroRow(rows, "HEAD", hasTotal, Metric.HEAD_REQUESTS);
    addNonZeroRow(rows, "LIST", hasTotal, Metric.LIST_REQUESTS);
    addNonZeroRow(rows, "PUT", hasTotal, Metric.PUT_REQUESTS);
    addNonZeroRow(rows, "DELETE", hasTotal, Metric.DELETE_REQUESTS);
    addRow(rows, "data + metadata", hasTotal, this::formatRequestSplit);
    addNonZeroRow(rows, "retries", hasTotal, Metric.RETRY_COUNT);
    addRow(rows, "catalog calls", false, run -> formatSum(run, Metric.CATALOG_REQUESTS));
    addByteRows(rows, "bytes read", Metric.STORE_READ_BYTES, Metric.METADATA_READ_BYTES);
    addByteRows(rows, "bytes written", Metric.STORE_WRITTEN_BYTES, Metric.METADATA_WRITTEN_BYTES);
    if (hasNonZeroSum(Metric.FILES_READ)) {
      addRow(rows, "files read", false, this::formatFilesRead);
    }
    addRow(rows, "write amplification", false, this::formatWriteAmplification);
    addRow(rows, "cost per 1,000 passes", false, this::formatCost);
    addRow(rows, "store CPU", false, run -> formatSum(run, Metric.STORE_CPU_MS));
    return List.copyOf(rows);
  }

  private void addRow(
      List<Row> rows, String label, boolean isPart, Function<RunResult, String> formatCell) {
    List<String> cells = runs.stream().map(formatCell).toList();
    if (!cells.stream().allMatch(String::isEmpty)) {
      rows.add(new Row(label, isPart, cells));
    }
  }

  private void addNonZeroRow(List<Row> rows, String label, boolean isPart, Metric<Long> metric) {
    if (hasNonZeroSum(metric)) {
      addRow(rows, label, isPart, run -> formatSum(run, metric));
    }
  }

  private void addByteRows(
      List<Row> rows, String label, Metric<Long> total, Metric<Long> metadata) {
    if (hasNonZeroSum(total)) {
      addRow(rows, label, false, run -> formatSum(run, total));
      addRow(rows, "of which metadata", true, run -> formatSum(run, metadata));
    }
  }

  private boolean hasNonZeroSum(Metric<Long> metric) {
    return runs.stream().anyMatch(run -> findSum(run, metric).orElse(0) > 0);
  }

  private String formatSum(RunResult run, Metric<Long> metric) {
    OptionalDouble sum = findSum(run, metric);
    return sum.isEmpty() ? "" : MetricUnit.of(metric.getName()).format(sum.getAsDouble());
  }

  private String formatRequestSplit(RunResult run) {
    OptionalDouble total = findSum(run, Metric.STORE_REQUESTS);
    OptionalDouble metadata = findSum(run, Metric.METADATA_REQUESTS);
    return total.isEmpty() || metadata.isEmpty()
        ? ""
        : MetricUnit.COUNT.format(total.getAsDouble() - metadata.getAsDouble())
            + " + "
            + MetricUnit.COUNT.format(metadata.getAsDouble());
  }

  /** The files present are those of a query's tables, or those that a write started from. */
  private String formatFilesRead(RunResult run) {
    String read = formatSum(run, Metric.FILES_READ);
    OptionalDouble dataFiles = findSum(run, Metric.TABLE_FILES);
    OptionalDouble deleteFiles = findSum(run, Metric.TABLE_DELETE_FILES);
    if (dataFiles.isEmpty()) {
      dataFiles = findSum(run, Metric.FILES_BEFORE);
      deleteFiles = findSum(run, Metric.DELETE_FILES_BEFORE);
    }
    return read.isEmpty() || dataFiles.isEmpty()
        ? read
        : read + " of " + MetricUnit.COUNT.format(dataFiles.getAsDouble() + deleteFiles.orElse(0));
  }

  /** Ratios do not add up, so several steps give a range. */
  private String formatWriteAmplification(RunResult run) {
    DoubleSummaryStatistics means =
        streamMeans(run, Metric.WRITE_AMPLIFICATION).summaryStatistics();
    if (means.getCount() == 0) {
      return "";
    }
    String min = MetricUnit.FACTOR.format(means.getMin());
    String max = MetricUnit.FACTOR.format(means.getMax());
    return min.equals(max) ? min : min + " to " + max;
  }

  private String formatCost(RunResult run) {
    OptionalDouble cost = findSum(run, Metric.REQUEST_COST_USD);
    return cost.isEmpty() ? "" : MetricUnit.DOLLARS.format(PRICED_PASS_COUNT * cost.getAsDouble());
  }

  /** Returns empty unless every step has a value, since a partial sum would pass for a total. */
  private OptionalDouble findSum(RunResult run, Metric<? extends Number> metric) {
    DoubleSummaryStatistics means = streamMeans(run, metric).summaryStatistics();
    return means.getCount() < steps.size()
        ? OptionalDouble.empty()
        : OptionalDouble.of(means.getSum());
  }

  private DoubleStream streamMeans(RunResult run, Metric<? extends Number> metric) {
    return steps.stream()
        .flatMap(path -> findCountedStep(run, path).stream())
        .map(step -> Execution.summarizeMetric(step.streamMeasured().toList(), metric))
        .filter(values -> values.getCount() > 0)
        .mapToDouble(DoubleSummaryStatistics::getAverage);
  }

  private static Optional<StepResult> findCountedStep(RunResult run, StepPath path) {
    return path.findTiming(run).flatMap(_ -> path.findStep(run)).filter(StoreUsage::isCounted);
  }

  /** A failed step did only a part of its work, so its counts are ignored, like its time. */
  private static boolean isCounted(StepResult step) {
    return step.hasTime()
        && step.streamMeasured()
            .anyMatch(e -> COUNTS.stream().anyMatch(count -> e.metrics().find(count).isPresent()));
  }
}
