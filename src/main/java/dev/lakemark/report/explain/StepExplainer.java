package dev.lakemark.report.explain;

import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.result.StatementRecord;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes what differs between the two sides of a step: setup, metrics, SQL and plans. */
public record StepExplainer(Side base, Side candidate, List<Difference> differences) {
  private static final int MAX_SUB_STEPS = 3;
  private static final int MAX_LIST_LINES = 12;
  private static final int MAX_DIFF_LINES = 100;

  /** The steps of a run, and the statements of its invocation. */
  public record Side(List<StepResult> steps, StatementIndex statements) {}

  private record StepPair(StepResult base, StepResult candidate) {
    static Optional<StepPair> find(String name, List<StepResult> base, List<StepResult> candidate) {
      return findStep(name, base)
          .flatMap(first -> findStep(name, candidate).map(second -> new StepPair(first, second)));
    }

    private static Optional<StepResult> findStep(String name, List<StepResult> steps) {
      return steps.stream().filter(step -> step.name().equals(name)).findFirst();
    }

    List<String> diffTexts(String baseText, String candidateText) {
      return TextDiff.format(
          base.executions().getFirst().run().maskNamespace(baseText),
          candidate.executions().getFirst().run().maskNamespace(candidateText));
    }

    double getChangeMillis() {
      return Math.abs(candidate.getNonZeroMedian() - base.getNonZeroMedian());
    }
  }

  /** Returns whether the step's SQL or its kinds of operators differ. */
  public boolean hasDifferentWork(String step) {
    return StepPair.find(step, base.steps, candidate.steps)
        .flatMap(pair ->
            base.statements
                .findRecord(pair.base)
                .flatMap(before ->
                    candidate
                        .statements
                        .findRecord(pair.candidate)
                        .map(after -> differInWork(pair, before, after))))
        .orElse(false);
  }

  /** Returns plain text without control characters other than line feeds. */
  public String explainStep(String step) {
    List<String> lines = new ArrayList<>();
    List<String> setup =
        differences.stream().filter(each -> each.appliesTo(step)).map(Difference::format).toList();
    addSection(lines, "Settings and conditions", setup, MAX_LIST_LINES);
    StepPair.find(step, base.steps, candidate.steps).ifPresent(pair -> addStep(lines, pair));
    return String.join("\n", lines);
  }

  private static boolean differInWork(
      StepPair pair, StatementRecord before, StatementRecord after) {
    return !pair.diffTexts(before.sql(), after.sql()).isEmpty()
        || (hasOperators(before, after)
            && !new PlanDiff(before.operators(), after.operators()).formatCountChanges().isEmpty());
  }

  private static boolean hasOperators(StatementRecord before, StatementRecord after) {
    return !before.operators().isEmpty() && !after.operators().isEmpty();
  }

  private void addStep(List<String> lines, StepPair pair) {
    List<String> metrics = MetricChanges.format(pair.base, pair.candidate);
    addSection(lines, "Metrics that moved", metrics, Integer.MAX_VALUE);
    Optional<StatementRecord> before = base.statements.findRecord(pair.base);
    Optional<StatementRecord> after = candidate.statements.findRecord(pair.candidate);
    if (!pair.base.subSteps().isEmpty()) {
      findChangedSubSteps(pair).forEach(subStep -> addSubStep(lines, subStep));
    } else if (before.isPresent() && after.isPresent()) {
      List<String> sql = pair.diffTexts(before.get().sql(), after.get().sql());
      addSection(lines, sql.isEmpty() ? "SQL: same" : "SQL", sql);
      addPlans(lines, pair, before.get(), after.get());
    } else {
      lines.add("SQL and plan: not recorded " + formatSides(before.isEmpty(), after.isEmpty()));
    }
  }

  private static Stream<StepPair> findChangedSubSteps(StepPair parent) {
    List<StepResult> before = parent.base.subSteps();
    return before.stream()
        .flatMap(step -> StepPair.find(step.name(), before, parent.candidate.subSteps()).stream())
        .filter(pair -> pair.base.hasTime() && pair.candidate.hasTime())
        .sorted(Comparator.comparingDouble(StepPair::getChangeMillis).reversed())
        .limit(MAX_SUB_STEPS);
  }

  private void addSubStep(List<String> lines, StepPair pair) {
    List<String> content = new ArrayList<>();
    addStep(content, pair);
    String title =
        "Sub-step %s: %s -> %s"
            .formatted(
                DisplayFormat.sanitize(pair.base.name()),
                DisplayFormat.formatMillis(pair.base.getNonZeroMedian()),
                DisplayFormat.formatMillis(pair.candidate.getNonZeroMedian()));
    addSection(lines, title, content, Integer.MAX_VALUE);
  }

  private static void addPlans(
      List<String> lines, StepPair pair, StatementRecord before, StatementRecord after) {
    if (before.plan().isEmpty() || after.plan().isEmpty()) {
      lines.add(
          "Plan: not recorded " + formatSides(before.plan().isEmpty(), after.plan().isEmpty()));
      return;
    }
    if (before.operators().isEmpty() && after.operators().isEmpty()) {
      List<String> diff = pair.diffTexts(before.plan(), after.plan());
      addSection(lines, diff.isEmpty() ? "Plan: same" : "Plan", diff);
      return;
    }
    PlanDiff diff = new PlanDiff(before.operators(), after.operators());
    if (hasOperators(before, after) && diff.isAlignable()) {
      addSection(lines, "Operator counts", diff.formatCountChanges(), MAX_LIST_LINES);
      addSection(lines, diff.hasChanges() ? "Plan" : "Plan: same", diff.formatOperators());
    } else {
      List<String> slowest = diff.formatSlowestOperators();
      String title = "Plan: too different to align";
      addSection(lines, slowest.isEmpty() ? title : title + "; the slowest operators", slowest);
    }
    if (!diff.isBaseMeasured() || !diff.isCandidateMeasured()) {
      lines.add(
          "Operator times: not recorded "
              + formatSides(!diff.isBaseMeasured(), !diff.isCandidateMeasured())
              + "; try --profile");
    }
  }

  private static String formatSides(boolean base, boolean candidate) {
    return base && candidate ? "on either side" : base ? "for base" : "for new";
  }

  /** Adds the title even if {@code diff} is empty. */
  private static void addSection(List<String> lines, String title, List<String> diff) {
    if (diff.isEmpty()) {
      lines.add(title);
    }
    addSection(lines, title, diff, MAX_DIFF_LINES);
  }

  private static void addSection(
      List<String> lines, String title, List<String> content, int maxLineCount) {
    if (content.isEmpty()) {
      return;
    }
    lines.add(title);
    content.stream().limit(maxLineCount).forEach(line -> lines.add("  " + line));
    if (content.size() > maxLineCount) {
      lines.add("  (" + (content.size() - maxLineCount) + " more lines)");
    }
  }
}
