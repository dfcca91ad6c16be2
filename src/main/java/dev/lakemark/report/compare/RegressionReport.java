package dev.lakemark.report.compare;

import static org.apache.commons.lang3.StringUtils.leftPad;
import static org.apache.commons.lang3.StringUtils.rightPad;

import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.MetricUnit;
import dev.lakemark.report.compare.Comparison.Change;
import dev.lakemark.report.compare.Comparison.StepComparison;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.ComparisonInput.StepGroup;
import dev.lakemark.report.compare.RegressionGate.ComparedPair;
import dev.lakemark.report.explain.StatementIndex;
import dev.lakemark.result.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Renders the outcome of a regression gate: headline, differences and a table per pair, advice.
 *
 * @param statements the SQL and plans of both sides, if changed steps are to be explained
 */
public record RegressionReport(
    RegressionGate gate, OutputFormat format, Optional<StatementIndex> statements) {
  private static final int RECOMMENDED_REPEATS = 5;

  /** The markup of the report. */
  public enum OutputFormat {
    TEXT,
    MARKDOWN,
    JSON
  }

  public RegressionReport(RegressionGate gate, OutputFormat format) {
    this(gate, format, Optional.empty());
  }

  public String render() {
    if (format == OutputFormat.JSON) {
      return JsonReport.render(gate, this::explainSteps);
    }
    List<String> blocks = new ArrayList<>(List.of(emphasize(formatHeadline())));
    gate.getWarnings().forEach(warning -> blocks.add(escape("Warning: " + warning)));
    for (ComparedPair pair : gate.pairs) {
      blocks.add(emphasize(formatTitle(pair)));
      pair.describeSimulation().ifPresent(notice -> blocks.add(escape(notice)));
      if (!pair.comparison().differences().isEmpty()) {
        blocks.add(formatDifferences(pair.comparison()));
      }
      List<List<String>> rows = createRows(pair.comparison());
      blocks.add(format == OutputFormat.TEXT ? formatTextTable(rows) : formatMarkdownTable(rows));
      explainSteps(pair).forEach(explanation -> blocks.add(formatExplanation(explanation)));
    }
    blocks.add(escape(describeMethod()));
    gate.pairs.stream()
        .flatMap(pair -> pair.comparison().overall().flatMap(StepComparison::ratio).stream())
        .filter(ratio -> !ratio.isMeasured())
        .map(Ratio::getAssumption)
        .distinct()
        .forEach(blocks::add);
    if (!gate.getConfounderNames().isEmpty()) {
      blocks.add(
          escape(
              "Not comparable: a difference that was not requested could explain the change. Measure again without it, or add --allow %s if it is intended."
                  .formatted(String.join(",", gate.getConfounderNames()))));
    }
    if (gate.isInconclusive()) {
      blocks.add(escape(formatAdvice()));
    }
    return String.join("\n\n", blocks) + "\n";
  }

  private List<StepExplanation> explainSteps(ComparedPair pair) {
    return statements
        .map(index -> StepExplanation.explainSteps(pair, index, gate.tolerance))
        .orElse(List.of());
  }

  /** Four spaces of indentation make a Markdown code block that no text can end. */
  private String formatExplanation(StepExplanation explanation) {
    StepComparison step = explanation.step();
    String ratio = step.ratio().map(each -> each.formatFactor(each.value()) + " ").orElse("");
    String title = emphasize(step.name() + ": " + ratio + step.change());
    String text =
        format == OutputFormat.TEXT
            ? explanation.text().indent(2)
            : "\n" + explanation.text().indent(4);
    return title + "\n" + text.stripTrailing();
  }

  private String formatHeadline() {
    Map<Change, Integer> counts = new EnumMap<>(Change.class);
    List<Change> overall = new ArrayList<>();
    for (ComparedPair pair : gate.pairs) {
      pair.comparison().steps().forEach(step -> counts.merge(step.change(), 1, Integer::sum));
      pair.comparison().overall().ifPresent(mean -> overall.add(mean.change()));
    }
    String outcome = "No regression.";
    if (gate.hasRegression()) {
      outcome =
          overall.stream()
              .filter(Change::isRegression)
              .findFirst()
              .map(change -> "Regression: " + change + " overall.")
              .orElse("Regression.");
    } else if (!gate.getConfounderNames().isEmpty()) {
      outcome =
          "Not comparable: the sides differ in "
              + String.join(", ", gate.getConfounderNames())
              + ".";
    } else if (overall.isEmpty() || gate.isInconclusive()) {
      outcome = "No regression shown, but not ruled out.";
    }
    String subject = findMetricName().map(" Steps by %s: "::formatted).orElse(" Steps: ");
    StringJoiner headline = new StringJoiner(", ", outcome + subject, ".");
    counts.forEach((change, count) -> headline.add(count + " " + change));
    return headline.toString();
  }

  private String formatDifferences(Comparison comparison) {
    StringJoiner lines = new StringJoiner("\n").add("Differences, base against new:");
    comparison.differences().forEach(each -> lines.add("- " + escape(each.format())));
    return lines.toString();
  }

  private static String formatTitle(ComparedPair pair) {
    String baseline = pair.baseline().formatSubject();
    String candidate = pair.candidate().formatSubject();
    return pair.baseline().kind()
        + (baseline.isEmpty() ? "" : ": " + baseline)
        + (baseline.equals(candidate) ? "" : " (base) against " + candidate + " (new)");
  }

  private List<List<String>> createRows(Comparison comparison) {
    List<List<String>> rows = new ArrayList<>();
    String basis =
        comparison
            .overall()
            .flatMap(StepComparison::ratio)
            .map(ratio -> ratio.formatBasis() + " ")
            .orElse("");
    rows.add(List.of("step", "base", "new", "ratio", basis + "interval", "verdict"));
    comparison.steps().forEach(step -> rows.add(createRow(step)));
    if (comparison.steps().stream().filter(step -> step.ratio().isPresent()).count() > 1) {
      rows.add(createRow(comparison.overall().orElseThrow()));
    }
    return rows;
  }

  private List<String> createRow(StepComparison step) {
    List<String> cells = new ArrayList<>(List.of(escape(step.name())));
    cells.addAll(step.ratio().map(this::formatRatio).orElse(List.of("", "", "", "")));
    String verdict = step.change() + (step.status() == Status.OK ? "" : ": " + step.status());
    String cell =
        step.change().isRegression() ? emphasize(verdict.toUpperCase(Locale.ROOT)) : verdict;
    cells.add(step.unchecked() ? cell + " (unchecked)" : cell);
    return cells;
  }

  private List<String> formatRatio(Ratio ratio) {
    List<String> values =
        switch (ratio) {
          case TimeRatio time ->
              List.of(formatTime(time.baselineMillis()), formatTime(time.candidateMillis()));
          case CountRatio count ->
              List.of(formatCount(count.baseline()), formatCount(count.candidate()));
        };
    return List.of(
        values.getFirst(),
        values.getLast(),
        ratio.formatFactor(ratio.value()),
        ratio.formatInterval());
  }

  private String formatCount(double value) {
    return escape(MetricUnit.of(findMetricName().orElseThrow()).format(value));
  }

  private Optional<String> findMetricName() {
    return gate.counts.map(counts -> counts.metric().getName());
  }

  /** Also covers the nanoseconds of other projects' benchmarks. */
  private static String formatTime(double millis) {
    if (millis >= 0.1) {
      return DisplayFormat.formatMillis(millis);
    }
    return millis >= 1e-3
        ? String.format(Locale.ROOT, "%.2f us", millis * 1e3)
        : String.format(Locale.ROOT, "%.2f ns", millis * 1e6);
  }

  private String describeMethod() {
    Tolerance tolerance = gate.tolerance;
    if (gate.counts.isPresent()) {
      return "Ratio: new over base of the mean %s per execution, with %s intervals. A change counts from %s."
          .formatted(
              findMetricName().orElseThrow(),
              DisplayFormat.formatPercent(1 - tolerance.alpha()),
              DisplayFormat.formatPrecisePercent(tolerance.threshold()));
    }
    return "Ratio: new time over base time, with %s intervals. A change counts above %s%s."
        .formatted(
            DisplayFormat.formatPercent(1 - tolerance.alpha()),
            DisplayFormat.formatPrecisePercent(tolerance.threshold()),
            tolerance.floorMillis() > 0 ? " and " + formatTime(tolerance.floorMillis()) : "");
  }

  private String formatAdvice() {
    if (gate.counts.isPresent()) {
      return "The count varies between executions. For narrower intervals, run both with a higher -i or --repeats.";
    }
    ComparedPair pair =
        gate.pairs.stream()
            .filter(timed -> timed.comparison().overall().isPresent())
            .min(Comparator.comparingInt(timed -> timed.comparison().forkCount()))
            .orElseThrow();
    int forkCount = pair.comparison().forkCount();
    boolean external = pair.baseline().kind().equals(StepGroup.EXTERNAL_KIND);
    boolean unpaired =
        pair.comparison().findOverallRatio().orElseThrow().basis() == TimeRatio.Basis.UNPAIRED;
    return "A side was timed in only %s. For narrower intervals, run both %swith %s %s."
        .formatted(
            forkCount == 1 ? "one process" : forkCount + " processes",
            unpaired && !external ? "as two targets of one invocation " : "",
            external ? "-f" : "--repeats",
            Math.max(RECOMMENDED_REPEATS, 2 * forkCount));
  }

  private String escape(String text) {
    String line = DisplayFormat.sanitize(text);
    return format == OutputFormat.TEXT
        ? line
        : line.replaceAll("[\\\\`*_\\[\\]<>|~&#$!@]", "\\\\$0");
  }

  private String emphasize(String text) {
    return format == OutputFormat.TEXT ? escape(text) : "**" + escape(text) + "**";
  }

  /** Right-aligns all columns but the first and the last. */
  private static String formatTextTable(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    StringJoiner table = new StringJoiner("\n");
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ").add(rightPad(row.getFirst(), widths[0]));
      for (int i = 1; i < widths.length - 1; i++) {
        line.add(leftPad(row.get(i), widths[i]));
      }
      table.merge(line.add(row.getLast()));
    }
    return table.toString();
  }

  private static String formatMarkdownTable(List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    rows.forEach(row -> lines.add("| " + String.join(" | ", row) + " |"));
    lines.add(1, "|---|" + "--:|".repeat(rows.getFirst().size() - 2) + "---|");
    return String.join("\n", lines);
  }
}
