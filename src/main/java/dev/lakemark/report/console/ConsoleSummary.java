package dev.lakemark.report.console;

import static dev.lakemark.report.DisplayFormat.formatRun;
import static dev.lakemark.report.DisplayFormat.sanitize;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.lakemark.report.ClickBenchScore;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.SimulationNotice;
import dev.lakemark.report.Trend;
import dev.lakemark.report.WriterMatrix;
import dev.lakemark.result.DerivedMetric;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** The summary that is printed at the end of an invocation: tables, then notes on each run. */
public final class ConsoleSummary {
  static final int WIDTH = 100;

  private static final int MAX_CAUSE_LENGTH = 400;
  private static final List<Caveat> CAVEATS =
      List.of(
          new Caveat(
              StepTable.NO_ROWS + " ",
              StepResult::hasEmptyResult,
              "returned no rows, so the check is weak"),
          new Caveat(
              "",
              step -> step.isCorrect() && step.hasFlag(Metric.ONLY_NULLS),
              "returned only NULLs, so the check is weak"),
          new Caveat(
              "",
              step -> step.hasFlag(Metric.FILES_CHANGED),
              "read files that the catalog rewrote during the run"),
          new Caveat(
              "",
              step -> !step.isFailed() && !step.hasTime(),
              "stopped before a measured execution"));

  private record Caveat(String symbol, Predicate<StepResult> condition, String text) {
    Stream<String> describe(StepResult step) {
      return condition.test(step) ? Stream.of(text) : Stream.empty();
    }
  }

  private ConsoleSummary() {}

  /** Returns lines that each end in a line break, or an empty string without executions. */
  public static String format(List<Execution> executions) {
    return format(executions, TextBars.forStdout());
  }

  static String format(List<Execution> executions, TextBars bars) {
    List<ComparisonGroup> groups = ComparisonGroup.groupExecutions(executions);
    List<RunResult> allRuns = groups.stream().flatMap(group -> group.runs().stream()).toList();
    List<String> blocks = new ArrayList<>();
    groups.forEach(group -> blocks.add(formatGroup(group, allRuns, bars)));
    Stream<String> notices = groups.stream().map(ComparisonGroup::getNotice).distinct();
    notices.filter(notice -> !notice.isEmpty()).forEach(notice -> blocks.add(wrap("", notice)));
    return blocks.stream().map(block -> block + "\n").collect(joining("\n"));
  }

  private static String formatGroup(ComparisonGroup group, List<RunResult> allRuns, TextBars bars) {
    boolean singleRun = group.runs().size() == 1;
    List<String> lines = new ArrayList<>();
    lines.add(
        wrap("", group.getTitle() + (singleRun ? ": " + formatRun(group.getFirstRun()) : "")));
    SimulationNotice.describe(group.runs()).ifPresent(notice -> lines.add(wrap("  ", notice)));
    lines.addAll(new StepTable(group, bars).formatLines());
    WriterMatrix.of(group).ifPresent(matrix -> lines.addAll(new WriterTable(matrix).formatLines()));
    lines.addAll(new MemoryTable(group, bars).formatLines());
    lines.addAll(new StoreTable(group).formatLines());
    for (RunResult run : group.runs()) {
      String prefix =
          singleRun ? "" : StepTable.formatTag(group, run) + formatRun(run.run()) + ": ";
      lines.add(wrap("  ", prefix + formatVerification(run)));
      List<String> notes = formatNotes(group, run);
      ClickBenchScore.of(run, group, allRuns.stream())
          .ifPresent(score -> notes.add(score.formatSummary()));
      notes.forEach(note -> lines.add(wrap(singleRun ? "  " : "      ", note)));
    }
    return String.join("\n", lines);
  }

  /** Returns a line such as {@code 22 of 22 correct, checked against shipped answers}. */
  private static String formatVerification(RunResult run) {
    String sources =
        run.steps().stream()
            .flatMap(step -> step.executions().stream())
            .filter(execution -> execution.correct() != null)
            .map(execution -> sanitize(execution.checkedAgainst(), MAX_CAUSE_LENGTH))
            .filter(source -> !source.isEmpty())
            .distinct()
            .collect(joining("; "));
    int uncheckedCount = run.findStepNames(StepResult::isUnchecked).size();
    return run.findStepNames(StepResult::isCorrect).size()
        + (" of " + run.steps().size() + " correct")
        + (uncheckedCount == 0 ? "" : " and " + uncheckedCount + " unchecked")
        + (sources.isEmpty() ? "" : ", checked against " + sources);
  }

  private static List<String> formatNotes(ComparisonGroup group, RunResult run) {
    List<String> notes = new ArrayList<>();
    addNotes(notes, run, "", ConsoleSummary::describeFailure);
    addNotes(notes, run, StepTable.UNCHECKED + " ", ConsoleSummary::describeUnchecked);
    for (Caveat caveat : CAVEATS) {
      addNotes(notes, run, caveat.symbol(), caveat::describe);
    }
    for (StepResult step : run.steps()) {
      step.streamMeasured()
          .map(Execution::metrics)
          .filter(metrics -> step.hasTime() && metrics.contains(Metric.CHANGED_NOTHING))
          .findFirst()
          .ifPresent(metrics -> notes.add(step.name() + describeCompaction(metrics)));
    }
    notes.addAll(Trend.describeAll(run.steps()));
    DerivedMetric.computeAll(run).forEach(metric -> notes.add(metric.description()));
    if (group.hasMean() && group.findGeometricMean(run).isEmpty()) {
      int stepCount = group.getStepNames().size();
      int untimedCount = stepCount - run.findStepNames(StepResult::hasTime).size();
      notes.add("No geometric mean: no time for " + untimedCount + " of " + stepCount + " steps");
    }
    return notes;
  }

  private static Stream<String> describeFailure(StepResult step) {
    return step.findFailure().stream().map(e -> e.status().name() + formatCause(e.error()));
  }

  private static Stream<String> describeUnchecked(StepResult step) {
    return step.streamMeasured()
        .filter(execution -> step.hasTime() && execution.correct() == null)
        .map(execution -> "UNCHECKED" + formatCause(execution.checkedAgainst()));
  }

  /** Adds one note per distinct text, prefixed with the steps that it applies to. */
  private static void addNotes(
      List<String> notes,
      RunResult run,
      String symbol,
      Function<StepResult, Stream<String>> describe) {
    Multimap<String, String> stepsByText = LinkedHashMultimap.create();
    for (StepResult step : run.steps()) {
      describe.apply(step).forEach(text -> stepsByText.put(text, step.name()));
    }
    for (String text : stepsByText.keySet()) {
      Collection<String> steps = stepsByText.get(text);
      boolean allSteps = steps.size() > 3 && steps.size() == run.steps().size();
      String subject = allSteps ? "All " + steps.size() + " steps" : String.join(", ", steps);
      notes.add(symbol + subject + " " + text);
    }
  }

  private static String describeCompaction(Metrics metrics) {
    String before =
        formatFiles(metrics, Metric.FILES_BEFORE, Metric.DELETE_FILES_BEFORE, Metric.BYTES_BEFORE);
    String after =
        formatFiles(metrics, Metric.FILES_AFTER, Metric.DELETE_FILES_AFTER, Metric.BYTES_AFTER);
    return metrics.isTrue(Metric.CHANGED_NOTHING)
        ? " CHANGED NOTHING: still " + after
        : ": " + before + " became " + after;
  }

  private static String formatFiles(
      Metrics metrics, Metric<Long> dataFiles, Metric<Long> deleteFiles, Metric<Long> bytes) {
    return DisplayFormat.formatFiles(
        metrics.find(dataFiles).orElse(0L),
        metrics.find(deleteFiles).orElse(0L),
        metrics.find(bytes).orElse(0L));
  }

  private static String formatCause(String cause) {
    String text = sanitize(cause, MAX_CAUSE_LENGTH);
    return text.isEmpty() ? "" : ": " + text;
  }

  static String wrap(String indent, String text) {
    // Paths are not split, so that they can be copied.
    boolean splitLongWords = !text.contains("/");
    String nextIndent = indent.isEmpty() ? "" : indent + "  ";
    int width = WIDTH - nextIndent.length();
    return indent + WordUtils.wrap(sanitize(text), width, "\n" + nextIndent, splitLongWords);
  }
}
