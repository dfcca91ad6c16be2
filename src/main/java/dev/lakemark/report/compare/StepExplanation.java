package dev.lakemark.report.compare;

import dev.lakemark.report.compare.Comparison.StepComparison;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.RegressionGate.ComparedPair;
import dev.lakemark.report.explain.StatementIndex;
import dev.lakemark.report.explain.StepExplainer;
import java.util.List;

/** What differs between the sides of a step that changed, or may have. */
public record StepExplanation(StepComparison step, String text) {
  static List<StepExplanation> explainSteps(
      ComparedPair pair, StatementIndex statements, Tolerance tolerance) {
    Comparison comparison = pair.comparison();
    var explainer =
        new StepExplainer(
            new StepExplainer.Side(pair.baseline().steps(), statements),
            new StepExplainer.Side(pair.candidate().steps(), statements),
            comparison.differences());
    return comparison.steps().stream()
        .filter(step -> isNeeded(step, explainer, tolerance))
        .map(step -> new StepExplanation(step, explainer.explainStep(step.name())))
        .toList();
  }

  /** An inconclusive step needs one if its ratio exceeds the threshold, or its work differs. */
  public static boolean isNeeded(
      StepComparison step, StepExplainer explainer, Tolerance tolerance) {
    return switch (step.change()) {
      case SAME, MISSING, STILL_FAILS, NEW, NOT_MEASURED -> false;
      case INCONCLUSIVE ->
          Math.abs(Math.log(step.ratio().orElseThrow().value())) > Math.log1p(tolerance.threshold())
              || explainer.hasDifferentWork(step.name());
      default -> true;
    };
  }
}
