package dev.lakemark.report.comparability;

import dev.lakemark.report.DisplayFormat;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.StepResult;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the fractions of the machine's CPU time that were not available to each side. */
final class LoadDifferences {
  /** The smallest difference between the fractions that counts, over all steps and in one step. */
  private static final double MIN_RUN_DIFFERENCE = 0.05;

  private static final double MIN_STEP_DIFFERENCE = 0.15;

  /** Three standard deviations of one measurement, whose counters have a resolution of 10 ms. */
  private static final double MEASUREMENT_ERROR_MILLIS = 30;

  /**
   * Losing a fraction f of the CPU time alone multiplies a time by 1 / (1 - f). The bound is a
   * power of that, since load also takes caches and memory bandwidth, and delays single threads.
   */
  private static final int SLOWDOWN_EXPONENT = 3;

  private static final double MAX_FRACTION = 0.99;

  /** The sums over {@code count} measurements, in milliseconds of CPU time. */
  private record Load(double otherMillis, double stealMillis, double totalMillis, long count) {
    static Load of(Stream<StepResult> steps) {
      List<Execution> executions = steps.flatMap(StepResult::streamMeasured).toList();
      DoubleSummaryStatistics total = Execution.summarizeMetric(executions, Metric.MACHINE_CPU_MS);
      return new Load(
          Execution.summarizeMetric(executions, Metric.OTHER_CPU_MS).getSum(),
          Execution.summarizeMetric(executions, Metric.STEAL_MS).getSum(),
          total.getSum(),
          total.getCount());
    }

    double getFraction() {
      return Math.min(MAX_FRACTION, (otherMillis + stealMillis) / totalMillis);
    }

    double getError() {
      return MEASUREMENT_ERROR_MILLIS * Math.sqrt((double) count) / totalMillis;
    }

    String format() {
      String steal = DisplayFormat.formatPercent(stealMillis / totalMillis);
      return DisplayFormat.formatPercent(getFraction())
          + (steal.equals("0%") ? " of the CPU" : " of the CPU (" + steal + " steal)");
    }
  }

  private record LoadPair(Load base, Load candidate) {
    static LoadPair of(List<StepPair> pairs) {
      return new LoadPair(
          Load.of(pairs.stream().map(StepPair::base)),
          Load.of(pairs.stream().map(StepPair::candidate)));
    }

    /** Returns 1 if the candidate had more load, -1 if the base had, and otherwise 0. */
    int compareSides(double minDifference) {
      if (base.totalMillis == 0 || candidate.totalMillis == 0) {
        return 0;
      }
      double difference = candidate.getFraction() - base.getFraction();
      double error = Math.hypot(base.getError(), candidate.getError());
      return Math.abs(difference) > Math.max(minDifference, error)
          ? (int) Math.signum(difference)
          : 0;
    }

    Difference toDifference(List<String> steps) {
      double logSlowdown = Math.log1p(-base.getFraction()) - Math.log1p(-candidate.getFraction());
      return new Difference(
          Condition.LOAD.toString(),
          base.format(),
          candidate.format(),
          false,
          steps,
          SLOWDOWN_EXPONENT * logSlowdown);
    }
  }

  private LoadDifferences() {}

  /**
   * Returns the difference over all steps, and those of steps that met a burst of load. Interleaved
   * executions meet the same load, and their interval includes what varies between them.
   */
  static List<Difference> find(List<StepPair> pairs, boolean sameInvocation) {
    if (sameInvocation && pairs.stream().allMatch(LoadDifferences::isInterleaved)) {
      return List.of();
    }
    LoadPair overall = LoadPair.of(pairs);
    int overallSign = overall.compareSides(MIN_RUN_DIFFERENCE);
    Optional<Difference> overallDifference =
        overallSign == 0 ? Optional.empty() : Optional.of(overall.toDifference(List.of()));
    Stream<Difference> bursts =
        Stream.of(-1, 1)
            .map(sign -> pairs.stream().filter(pair -> hasBurst(pair, sign, overall)).toList())
            .filter(affected -> !affected.isEmpty())
            .map(affected ->
                LoadPair.of(affected).toDifference(StepPair.getStepNames(affected, pairs)));
    return Stream.concat(overallDifference.stream(), bursts).toList();
  }

  /** Returns whether the side {@code sign} had more load in this step than over all steps. */
  private static boolean hasBurst(StepPair pair, int sign, LoadPair overall) {
    double overallDifference = overall.candidate.getFraction() - overall.base.getFraction();
    double minDifference = MIN_STEP_DIFFERENCE + Math.max(0, sign * overallDifference);
    return LoadPair.of(List.of(pair)).compareSides(minDifference) == sign;
  }

  private static boolean isInterleaved(StepPair pair) {
    return Stream.of(pair.base(), pair.candidate())
            .allMatch(step -> StepPair.joinValues(step, Metric.SCHEDULE).equals("interleaved"))
        && findFirstPairIndex(pair.base()).equals(findFirstPairIndex(pair.candidate()));
  }

  /** Targets that were interleaved in different groups have different pair indexes. */
  private static Optional<Long> findFirstPairIndex(StepResult step) {
    return step.streamMeasured()
        .flatMap(row -> row.metrics().find(Metric.PAIR).stream())
        .min(Comparator.naturalOrder());
  }
}
