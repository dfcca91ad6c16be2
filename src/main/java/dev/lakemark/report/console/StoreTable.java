package dev.lakemark.report.console;

import static dev.lakemark.report.DisplayFormat.sanitize;
import static org.apache.commons.lang3.StringUtils.defaultIfEmpty;
import static org.apache.commons.lang3.StringUtils.leftPad;
import static org.apache.commons.lang3.StringUtils.rightPad;

import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.StoreUsage;
import dev.lakemark.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The object store counts of the console summary: one line per count, one column per run. */
record StoreTable(ComparisonGroup group) {
  private static final String INDENT = "  ";
  private static final int MAX_HEADING_LENGTH = 24;

  /** Returns no lines if no step has counts. */
  List<String> formatLines() {
    StoreUsage usage = StoreUsage.ofCommonSteps(group.runs()).orElse(null);
    if (usage == null) {
      return List.of();
    }
    List<StoreUsage.Row> rows = new ArrayList<>();
    if (group.runs().size() > 1) {
      rows.add(createHeading(usage, run -> StepTable.formatTag(group, run) + run.run().engine()));
      rows.add(createHeading(usage, run -> run.run().catalogName()));
    }
    rows.addAll(usage.formatRows());
    int labelWidth = rows.stream().mapToInt(row -> formatLabel(row).length()).max().orElse(0);
    int columnWidth =
        INDENT.length()
            + rows.stream()
                .flatMap(row -> row.cells().stream())
                .mapToInt(String::length)
                .max()
                .orElse(0);
    int runsPerTable = Math.max(1, (ConsoleSummary.WIDTH - labelWidth) / columnWidth);
    String title =
        "Object store, per pass of " + usage.describeSteps(group.getStepNames().size()) + ":";
    List<String> lines = new ArrayList<>(List.of("", ConsoleSummary.wrap(INDENT, title)));
    for (int first = 0; first < usage.runs().size(); first += runsPerTable) {
      for (StoreUsage.Row row : rows) {
        StringBuilder line = new StringBuilder(rightPad(formatLabel(row), labelWidth));
        row.cells().stream()
            .skip(first)
            .limit(runsPerTable)
            .forEach(cell -> line.append(leftPad(defaultIfEmpty(cell, "-"), columnWidth)));
        lines.add(line.toString());
      }
    }
    lines.add("");
    return List.copyOf(lines);
  }

  private static StoreUsage.Row createHeading(
      StoreUsage usage, Function<RunResult, String> getText) {
    return new StoreUsage.Row(
        "",
        false,
        usage.runs().stream()
            .map(run -> sanitize(getText.apply(run), MAX_HEADING_LENGTH))
            .toList());
  }

  private static String formatLabel(StoreUsage.Row row) {
    return INDENT.repeat(row.isPart() ? 2 : 1) + row.label();
  }
}
