package dev.lakemark.report.console;

import static dev.lakemark.report.DisplayFormat.formatMillis;
import static dev.lakemark.report.DisplayFormat.formatPercent;
import static dev.lakemark.report.DisplayFormat.sanitize;
import static org.apache.commons.lang3.StringUtils.leftPad;
import static org.apache.commons.lang3.StringUtils.rightPad;

import com.google.common.collect.Lists;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.ComparisonGroup.StepPath;
import dev.lakemark.result.Execution;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.TimingStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;

/** The table of the console summary: one line per step, one column per run. */
final class StepTable {
  static final String UNCHECKED = "?";
  static final String NO_ROWS = "*";

  private static final String MEAN_LABEL = "geomean";
  private static final String INDENT = "  ";
  private static final int MAX_NAME_LENGTH = 28;
  private static final int TIME_WIDTH = 8;
  private static final int NUMBERS_WIDTH = 15;
  private static final int MIN_BAR_WIDTH = 4;
  private static final int MAX_BAR_WIDTH = 40;

  private final ComparisonGroup group;
  private final TextBars bars;
  private final List<StepPath> paths;
  private final int nameWidth;
  private final int runsPerTable;
  private final int barWidth;
  private final int columnWidth;
  private final double maxMedian;

  StepTable(ComparisonGroup group, TextBars bars) {
    this.group = group;
    this.bars = bars;
    paths = group.getStepPaths();
    nameWidth =
        paths.stream()
            .mapToInt(path -> formatLabel(path).length())
            .reduce(MEAN_LABEL.length(), Math::max);
    int availableWidth = ConsoleSummary.WIDTH - INDENT.length() - nameWidth;
    runsPerTable = Math.min(group.runs().size(), availableWidth / NUMBERS_WIDTH);
    int remainingWidth = Math.min(MAX_BAR_WIDTH, availableWidth / runsPerTable - NUMBERS_WIDTH - 1);
    barWidth = remainingWidth < MIN_BAR_WIDTH ? 0 : remainingWidth;
    columnWidth = NUMBERS_WIDTH + (barWidth == 0 ? 0 : barWidth + 1);
    maxMedian =
        paths.stream()
            .flatMap(path -> group.runs().stream().flatMap(run -> path.findTiming(run).stream()))
            .mapToDouble(TimingStatistics::getNonZeroMedian)
            .max()
            .orElse(1);
  }

  /** Returns a prefix such as "[1] " by which the tables and notes refer to one of several runs. */
  static String formatTag(ComparisonGroup group, RunResult run) {
    return group.runs().size() == 1 ? "" : "[" + (group.runs().indexOf(run) + 1) + "] ";
  }

  /** Returns what a table shows in place of the time of {@code step}. */
  static String formatMissingTime(StepResult step) {
    return step.isFailed() ? step.getStatus().name() : "-";
  }

  List<String> formatLines() {
    List<String> lines = new ArrayList<>();
    for (List<RunResult> runs : Lists.partition(group.runs(), runsPerTable)) {
      if (group.runs().size() > 1) {
        lines.add(
            formatLine("", runs, run -> formatHeading(formatTag(group, run) + run.run().engine())));
        lines.add(formatLine("", runs, run -> formatHeading(run.run().catalogName())));
        if (group.hasSeparateWriter()) {
          lines.add(formatLine("writer", runs, run -> formatHeading(run.run().writer())));
        }
      }
      lines.add(formatLine("step", runs, _ -> leftPad("median", TIME_WIDTH) + " spread"));
      for (StepPath path : paths) {
        lines.add(formatLine(formatLabel(path), runs, run -> formatCell(path, run)));
      }
      if (group.hasMean()) {
        lines.add(formatLine(MEAN_LABEL, runs, this::formatMean));
      }
    }
    return lines;
  }

  private String formatLine(String label, List<RunResult> runs, Function<RunResult, String> cell) {
    StringBuilder line = new StringBuilder(INDENT).append(rightPad(label, nameWidth));
    runs.forEach(run -> line.append(rightPad(cell.apply(run), columnWidth)));
    return line.toString().stripTrailing();
  }

  private String formatHeading(String text) {
    return INDENT + sanitize(text, columnWidth - INDENT.length());
  }

  private String formatCell(StepPath path, RunResult run) {
    TimingStatistics timing = path.findTiming(run).orElse(null);
    if (timing == null) {
      return leftPad(path.findStep(run).map(StepTable::formatMissingTime).orElse("-"), TIME_WIDTH);
    }
    StepResult step = run.findStep(path.step()).orElseThrow();
    String detail;
    if (path.isSubStep()) {
      double fraction = computeFraction(path.findStep(run).orElseThrow(), step);
      detail = leftPad("(" + formatPercent(Math.min(1, fraction)) + ")", 7);
    } else {
      String symbol = step.isUnchecked() ? UNCHECKED : step.hasEmptyResult() ? NO_ROWS : " ";
      detail = symbol + leftPad(formatSpread(timing), 6);
    }
    String bar = barWidth == 0 ? "" : " " + bars.draw(timing.median() / maxMedian, barWidth);
    return leftPad(formatMillis(timing.median()), TIME_WIDTH) + detail + bar;
  }

  /** A sub-step that repeats within its parent, as a commit does, counts with its sum. */
  private static double computeFraction(StepResult subStep, StepResult parent) {
    if (subStep.streamMeasured().count() <= parent.streamMeasured().count()) {
      return subStep.timing().orElseThrow().median() / parent.getNonZeroMedian();
    }
    return subStep.streamMeasured().mapToDouble(Execution::getMillis).sum()
        / parent.streamMeasured().mapToDouble(Execution::getMillis).sum();
  }

  private String formatMean(RunResult run) {
    OptionalDouble mean = group.findGeometricMean(run);
    if (mean.isEmpty()) {
      return leftPad("none", TIME_WIDTH);
    }
    boolean unchecked = run.steps().stream().anyMatch(StepResult::isUnchecked);
    return leftPad(formatMillis(mean.getAsDouble()), TIME_WIDTH) + (unchecked ? UNCHECKED : "");
  }

  private static String formatSpread(TimingStatistics timing) {
    if (timing.sampleCount() < 2) {
      return "";
    }
    return timing.getRelativeRange() > 9.99 ? ">999%" : formatPercent(timing.getRelativeRange());
  }

  private static String formatLabel(StepPath path) {
    return (path.isSubStep() ? INDENT : "") + sanitize(path.getName(), MAX_NAME_LENGTH);
  }
}
