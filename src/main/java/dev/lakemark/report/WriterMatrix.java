package dev.lakemark.report;

import dev.lakemark.result.Metric;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.Status;
import dev.lakemark.result.StepResult;
import dev.lakemark.spi.config.DataSizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The times of each reader on each writer's tables. A row that is slow for all readers shows a bad
 * layout, and a column that is slow for all writers a slow reader.
 *
 * @param description says what the times are
 */
public record WriterMatrix(String description, List<String> readers, List<Row> rows) {
  /**
   * The tables of one writer in one catalog.
   *
   * @param files the data files, delete files and size as text; empty where they are unknown
   * @param cells one for each reader
   */
  public record Row(String catalog, String writer, List<String> files, List<Cell> cells) {}

  /**
   * One run, or none.
   *
   * @param ratio the time relative to the fastest cell; null without a time
   * @param hasFailures whether a step failed or was wrong
   */
  public record Cell(String text, @Nullable Double ratio, boolean hasFailures) {}

  /** Returns empty unless an engine of {@code group} read the tables of another writer. */
  public static Optional<WriterMatrix> of(ComparisonGroup group) {
    if (!group.hasSeparateWriter()) {
      return Optional.empty();
    }
    List<RunResult> runs =
        group.runs().stream().flatMap(run -> run.splitByRoundCount().stream()).toList();
    CommonSteps common = CommonSteps.of(runs);
    double bestMillis =
        common.runs().stream()
            .flatMapToDouble(run -> run.findGeometricMean().stream())
            .min()
            .orElse(1);
    List<String> readers =
        runs.stream().map(run -> getReader(run, runs)).distinct().sorted().toList();
    List<Row> rows = new ArrayList<>();
    RunResult.groupBy(runs, result -> List.of(getCatalog(result, runs), getWriter(result.run())))
        .forEach((key, readings) -> {
          List<Cell> cells =
              readers.stream()
                  .map(reader ->
                      readings.stream()
                          .filter(run -> getReader(run, runs).equals(reader))
                          .findFirst()
                          .map(run -> createCell(run, common, bestMillis))
                          .orElse(new Cell("-", null, false)))
                  .toList();
          rows.add(new Row(key.getFirst(), key.getLast(), describeFiles(readings), cells));
        });
    rows.sort(Comparator.comparing(Row::catalog).thenComparing(Row::writer));
    int stepCount = new ComparisonGroup(runs).getStepNames().size();
    String steps =
        (common.names().size() < stepCount ? common.names().size() + " of " : "")
            + DisplayFormat.formatCount(stepCount, "step");
    return Optional.of(new WriterMatrix("geometric mean of " + steps, readers, List.copyOf(rows)));
  }

  /** Adds the version if the engine has several. */
  private static String getReader(RunResult result, List<RunResult> runs) {
    Run run = result.run();
    boolean isAmbiguous =
        runs.stream()
            .map(RunResult::run)
            .anyMatch(other ->
                other.engine().equals(run.engine())
                    && !other.engineVersion().isEmpty()
                    && !other.engineVersion().equals(run.engineVersion()));
    return DisplayFormat.sanitize(run.engine() + (isAmbiguous ? " " + run.engineVersion() : ""));
  }

  /** Adds the format and the storage where the catalog's label does not determine them. */
  private static String getCatalog(RunResult result, List<RunResult> runs) {
    Run run = result.run();
    StringBuilder name = new StringBuilder(run.catalogName());
    for (RunColumn column : List.of(RunColumn.TABLE_FORMAT, RunColumn.STORAGE_SERVICE)) {
      if (runs.stream()
          .map(RunResult::run)
          .anyMatch(other ->
              other.catalogName().equals(run.catalogName())
                  && !column.getValue(other).equals(column.getValue(run)))) {
        name.append(' ').append(column.getValue(run));
      }
    }
    return DisplayFormat.sanitize(name.toString());
  }

  private static String getWriter(Run run) {
    return DisplayFormat.sanitize(StringUtils.defaultIfEmpty(run.writer(), "unknown"));
  }

  private static Cell createCell(RunResult run, CommonSteps common, double bestMillis) {
    boolean hasFailures = run.getStatus() != Status.OK;
    Optional<RunResult> compared = common.selectFrom(run);
    if (compared.isEmpty()) {
      return new Cell(hasFailures ? run.getStatus().name() : "partial", null, hasFailures);
    }
    double millis = compared.get().findGeometricMean().orElseThrow();
    boolean unchecked = compared.get().steps().stream().anyMatch(StepResult::isUnchecked);
    return new Cell(
        DisplayFormat.formatMillis(millis) + (unchecked ? "?" : ""),
        millis / bestMillis,
        hasFailures);
  }

  /** Runs of different invocations may have read different loads, so every value is listed. */
  private static List<String> describeFiles(List<RunResult> readings) {
    return List.of(
        joinValues(readings, Metric.SUITE_FILES, String::valueOf),
        joinValues(readings, Metric.SUITE_DELETE_FILES, String::valueOf),
        joinValues(readings, Metric.SUITE_BYTES, DataSizes::format));
  }

  private static String joinValues(
      List<RunResult> runs, Metric<Long> metric, Function<Long, String> formatter) {
    return runs.stream()
        .flatMap(RunResult::streamMeasured)
        .flatMap(row -> row.metrics().find(metric).stream())
        .distinct()
        .map(formatter)
        .distinct()
        .collect(Collectors.joining(" or "));
  }
}
