package dev.lakemark.report.compare;

import static dev.lakemark.result.RunResult.groupBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.math.Quantiles;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.TimingStatistics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The log ratio of one step's times in one round, which is one process per side.
 *
 * @param logRatio the median over the pairs of interleaved executions, or else from the medians of
 *     the two processes
 * @param variance the variance of {@code logRatio} that the spread within the round implies
 * @param isSinglePair whether the round has one interleaved execution per side, and so no spread
 */
record RoundRatio(double logRatio, double variance, boolean isSinglePair) {
  /** The variance of a median of normal samples relative to that of their mean. */
  private static final double MEDIAN_VARIANCE_FACTOR = Math.PI / 2;

  /** The measured executions of one step in one round. */
  private record Round(List<Execution> baseline, List<Execution> candidate) {
    double[] computePairLogRatios() {
      Map<Long, List<Execution>> baselinePairs = groupByPair(baseline);
      Map<Long, List<Execution>> candidatePairs = groupByPair(candidate);
      return Sets.intersection(baselinePairs.keySet(), candidatePairs.keySet()).stream()
          .mapToDouble(pair ->
              summarizeTimes(candidatePairs.getOrDefault(pair, List.of())).getLogMedian()
                  - summarizeTimes(baselinePairs.getOrDefault(pair, List.of())).getLogMedian())
          .toArray();
    }

    RoundRatio computeRatio() {
      double[] logRatios = computePairLogRatios();
      if (logRatios.length > 0) {
        return new RoundRatio(
            Quantiles.median().compute(logRatios),
            MEDIAN_VARIANCE_FACTOR * StatUtils.variance(logRatios) / logRatios.length,
            logRatios.length == 1);
      }
      TimingStatistics.Fork before = summarizeTimes(baseline);
      TimingStatistics.Fork after = summarizeTimes(candidate);
      return new RoundRatio(
          after.getLogMedian() - before.getLogMedian(),
          MEDIAN_VARIANCE_FACTOR * (before.logMeanVariance() + after.logMeanVariance()),
          /* isSinglePair= */ false);
    }

    List<Instant> getStarts() {
      return Stream.concat(baseline.stream(), candidate.stream()).map(Execution::start).toList();
    }
  }

  /**
   * Returns the ratios by step and round, over the rounds that all {@code steps} have on both
   * sides. Returns an empty list unless the sides belong to one invocation, in which either their
   * executions or their processes alternated.
   */
  static List<List<RoundRatio>> computeAll(List<StepPair> steps) {
    if (!steps.stream().allMatch(RoundRatio::isOneInvocation)) {
      return List.of();
    }
    SortedSet<Long> indexes = new TreeSet<>(groupByRound(steps.getFirst().baseline()).keySet());
    for (StepPair step : steps) {
      indexes.retainAll(groupByRound(step.baseline()).keySet());
      indexes.retainAll(groupByRound(step.candidate()).keySet());
    }
    List<List<RoundRatio>> ratios = new ArrayList<>();
    for (StepPair step : steps) {
      Map<Long, List<Execution>> baseline = groupByRound(step.baseline());
      Map<Long, List<Execution>> candidate = groupByRound(step.candidate());
      List<Round> rounds = new ArrayList<>();
      for (Long index : indexes) {
        rounds.add(
            new Round(
                baseline.getOrDefault(index, List.of()), candidate.getOrDefault(index, List.of())));
      }
      if (!isInterleaved(rounds) && !isAlternating(rounds)) {
        return List.of();
      }
      ratios.add(rounds.stream().map(Round::computeRatio).toList());
    }
    return List.copyOf(ratios);
  }

  private static boolean isOneInvocation(StepPair step) {
    List<String> invocations =
        Stream.concat(step.baseline().streamMeasured(), step.candidate().streamMeasured())
            .map(execution -> execution.run().invocation())
            .distinct()
            .toList();
    return invocations.size() == 1 && !invocations.getFirst().isEmpty();
  }

  private static boolean isInterleaved(List<Round> rounds) {
    return !rounds.isEmpty()
        && rounds.stream().allMatch(round -> round.computePairLogRatios().length > 0);
  }

  /** Returns false for JMH's forks, since all of one side's run before any of the other side's. */
  private static boolean isAlternating(List<Round> rounds) {
    for (int i = 1; i < rounds.size(); i++) {
      Instant previous = Collections.max(rounds.get(i - 1).getStarts());
      if (!previous.isBefore(Collections.min(rounds.get(i).getStarts()))) {
        return false;
      }
    }
    return rounds.size() > 1;
  }

  private static Map<Long, List<Execution>> groupByRound(StepResult step) {
    return groupBy(step.streamMeasured().toList(), e -> e.metrics().find(Metric.FORK).orElse(0L));
  }

  /** A pair has several executions per side if an iteration repeats the step, as streams do. */
  private static Map<Long, List<Execution>> groupByPair(List<Execution> executions) {
    return groupBy(
        executions.stream().filter(RoundRatio::isPaired).toList(),
        execution -> execution.metrics().find(Metric.PAIR).orElseThrow());
  }

  private static boolean isPaired(Execution execution) {
    return execution.metrics().find(Metric.PAIR).isPresent()
        && execution.metrics().find(Metric.SCHEDULE).orElse("").equals("interleaved");
  }

  private static TimingStatistics.Fork summarizeTimes(List<Execution> executions) {
    return TimingStatistics.Fork.of(Lists.transform(executions, Execution::getMillis));
  }
}
