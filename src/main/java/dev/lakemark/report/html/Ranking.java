package dev.lakemark.report.html;

import dev.lakemark.report.CommonSteps;
import dev.lakemark.report.ComparisonGroup;
import dev.lakemark.report.compare.Comparison;
import dev.lakemark.report.compare.TimeRatio;
import dev.lakemark.result.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ranks the runs of a group by the same steps.
 *
 * @param ranks by run id
 */
record Ranking(CommonSteps commonSteps, Map<String, ReportModel.Rank> ranks) {
  static Ranking of(ComparisonGroup group) {
    CommonSteps commonSteps = CommonSteps.of(group.runs());
    List<RunResult> ranked = new ArrayList<>(commonSteps.runs());
    ranked.sort(Comparator.comparingDouble(run -> run.findGeometricMean().orElseThrow()));
    Map<String, ReportModel.Rank> ranks = new HashMap<>();
    ranked.forEach(run -> ranks.put(run.run().id(), computeRank(ranked.getFirst(), run)));
    return new Ranking(commonSteps, ranks);
  }

  private static ReportModel.Rank computeRank(RunResult fastest, RunResult run) {
    double millis = run.findGeometricMean().orElseThrow();
    if (run.run().equals(fastest.run())) {
      return new ReportModel.Rank(millis, 1, null, null, false, false, List.of());
    }
    Comparison comparison = Comparison.of(fastest, run);
    TimeRatio ratio = comparison.findOverallRatio().orElseThrow();
    List<ReportModel.Confounder> confounders =
        comparison.findConfounders(comparison.overall().orElseThrow()).stream()
            .map(difference -> new ReportModel.Confounder(difference.name(), difference.format()))
            .toList();
    return new ReportModel.Rank(
        millis,
        ratio.getValue(),
        ratio.low(),
        ratio.high(),
        ratio.low() > 1 && confounders.isEmpty(),
        ratio.isMeasured(),
        confounders);
  }
}
