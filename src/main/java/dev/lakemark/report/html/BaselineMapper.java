package dev.lakemark.report.html;

import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.Comparison;
import dev.lakemark.report.compare.Comparison.StepComparison;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.Ratio;
import dev.lakemark.report.compare.StepExplanation;
import dev.lakemark.report.compare.TimeRatio;
import dev.lakemark.report.explain.StepExplainer;
import dev.lakemark.report.html.StepModelMapper.StringPool;
import dev.lakemark.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares the runs of a group with each run that the reader can choose as the baseline. */
final class BaselineMapper {
  /** Once the report has this many compared steps, a group gets only its default baseline. */
  private static final int MAX_STEP_COUNT = 20_000;

  final StringPool explanations =
      new StringPool(1_000_000, "Omitted to keep this page small. Run lakemark compare --explain.");

  private final StepModelMapper stepMapper;
  private int stepCount;

  BaselineMapper(StepModelMapper stepMapper) {
    this.stepMapper = stepMapper;
  }

  /** The first of {@code runs} is the default baseline. */
  List<ReportModel.Baseline> toModels(List<RunResult> runs) {
    List<ReportModel.Baseline> baselines = new ArrayList<>();
    for (RunResult base : runs) {
      if (runs.size() > 1 && (baselines.isEmpty() || stepCount < MAX_STEP_COUNT)) {
        List<ReportModel.Candidate> candidates =
            runs.stream()
                .filter(run -> !run.run().equals(base.run()))
                .map(run -> compareRuns(base, run))
                .toList();
        baselines.add(new ReportModel.Baseline(base.run().id(), candidates));
      }
    }
    return baselines;
  }

  private ReportModel.Candidate compareRuns(RunResult base, RunResult candidate) {
    Comparison comparison = Comparison.of(base, candidate);
    var explainer = new StepExplainer(getSide(base), getSide(candidate), comparison.differences());
    stepCount += comparison.steps().size();
    return new ReportModel.Candidate(
        candidate.run().id(),
        comparison.findOverallRatio().map(TimeRatio::formatBasis).orElse(null),
        comparison.differences().stream().map(Difference::format).toList(),
        comparison.overall().map(mean -> toVerdict(mean, null)).orElse(null),
        comparison.steps().stream()
            .map(step -> toVerdict(step, addExplanation(step, explainer)))
            .toList());
  }

  private StepExplainer.Side getSide(RunResult run) {
    return new StepExplainer.Side(run.steps(), stepMapper.loadInvocation(run.run()).statements());
  }

  private @Nullable Integer addExplanation(StepComparison step, StepExplainer explainer) {
    return StepExplanation.isNeeded(step, explainer, Tolerance.DEFAULT)
        ? explanations.addLazily(() -> explainer.explainStep(step.name()))
        : null;
  }

  private static ReportModel.Verdict toVerdict(StepComparison step, @Nullable Integer explanation) {
    Optional<Ratio> ratio = step.ratio();
    return new ReportModel.Verdict(
        step.name(),
        ratio.map(each -> each.formatFactor(each.value())).orElse(null),
        ratio.map(Ratio::formatInterval).orElse(null),
        step.change().toString(),
        step.unchecked(),
        explanation);
  }
}
