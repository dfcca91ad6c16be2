package dev.lakemark.report.compare;

import static dev.lakemark.report.compare.PairedSimulation.BASE;
import static dev.lakemark.report.compare.PairedSimulation.CANDIDATE;
import static dev.lakemark.result.TestExecutions.createPassed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lakemark.report.compare.Comparison.Change;
import dev.lakemark.report.compare.PairedSimulation.Noise;
import dev.lakemark.report.compare.TimeRatio.Basis;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calibrates the paired intervals and the stopping rule with seeded simulations. */
class PairedEstimatorTest {
  private static final int TRIALS = 200;

  private final Random random = new Random(1);

  @Test
  void identicalTargetsNeedFewRoundsAndGiveFewFalsePositives() {
    List<Comparison> trials = runTrials(_ -> 1);
    assertThat(trials).filteredOn(Comparison::hasRegression).hasSizeLessThan(TRIALS / 50);
    List<Integer> roundCounts = trials.stream().map(Comparison::forkCount).toList();
    assertThat(roundCounts).filteredOn(count -> count > 5).hasSizeLessThan(TRIALS * 15 / 100);
    assertThat(roundCounts).filteredOn(count -> count > 6).hasSizeLessThan(TRIALS / 20);
  }

  @ParameterizedTest
  @CsvSource({"1.05, 0.99", "1.03, 0.95"})
  void uniformSlowdownIsDetected(double factor, double minPower) {
    assertThat(runTrials(_ -> factor))
        .filteredOn(trial -> trial.overall().orElseThrow().change() == Change.SLOWER)
        .hasSizeGreaterThanOrEqualTo((int) (TRIALS * minPower));
  }

  @Test
  void slowdownOfOneStepIsNamed() {
    assertThat(runTrials(step -> step == 4 ? 1.25 : 1))
        .filteredOn(trial -> trial.steps().get(4).change() == Change.SLOWER)
        .hasSizeGreaterThanOrEqualTo(TRIALS * 99 / 100);
  }

  @ParameterizedTest
  @CsvSource({"4, 0.002, 0.03", "4, 0.002, 0.3", "2, 0.1, 0", "4, 0.1, 0", "1, 0.03, 0.03"})
  void loadAndProcessNoiseGiveFewFalsePositives(
      int roundCount, double processNoise, double loadSwitchProbability) {
    Noise noise = new Noise(processNoise, 0.015, 0.034, loadSwitchProbability);
    assertThat(
            Stream.generate(() -> new PairedSimulation(random, 22, noise, _ -> 1))
                .limit(TRIALS)
                .filter(
                    simulation -> simulation.addRounds(roundCount).compare(0.02).hasRegression())
                .count())
        .isLessThanOrEqualTo(TRIALS / 20);
  }

  /** The worst case: one step whose noise is all between processes, so no lower bound applies. */
  @Test
  @Tag("slow")
  void stoppingRuleKeepsCoverage() {
    Noise noise = new Noise(0.02, 0, 0, 0);
    int trialCount = 1000;
    long missCount =
        Stream.generate(() -> new PairedSimulation(random, 1, noise, _ -> 1))
            .limit(trialCount)
            .map(simulation -> simulation.runToPrecision(0.02).compare(0))
            .map(comparison -> comparison.findOverallRatio().orElseThrow())
            .filter(ratio -> ratio.low() > 1 || ratio.high() < 1)
            .count();
    // The nominal 5%, plus two standard errors of this simulation.
    assertThat(missCount).isLessThanOrEqualTo(trialCount * 64 / 1000);
  }

  @Test
  void oneRoundHasAssumedIntervalAndNoPrecision() {
    PairedSimulation simulation = new PairedSimulation(random, 22, Noise.QUIET, _ -> 1.3);
    Comparison comparison = simulation.addRounds(1).compare(0.1);
    assertThat(comparison.findOverallRatio().orElseThrow().basis()).isEqualTo(Basis.SINGLE_ROUND);
    assertThat(comparison.overall().orElseThrow().change()).isEqualTo(Change.SLOWER);
    assertThat(Precision.of(simulation.getExecutions())).isEmpty();
    assertThat(Precision.of(simulation.addRounds(1).getExecutions())).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"130, false", "200, true"})
  void singlePairNeedsMoreThanTheNoiseOfOneExecution(double millis, boolean expectedSignificant) {
    Metrics metrics = Metrics.of(Metric.PAIR, 0L).with(Metric.SCHEDULE, "interleaved");
    List<Execution> executions =
        List.of(
            createPassed(BASE, "q", 0, 100).copyWith("q", metrics),
            createPassed(CANDIDATE, "q", 0, millis).copyWith("q", metrics));

    TargetPair pair = TargetPair.listAll(executions).getFirst();
    TimeRatio ratio =
        Comparison.of(pair.baseline(), pair.candidate()).findOverallRatio().orElseThrow();

    assertThat(ratio.basis()).isEqualTo(Basis.SINGLE_ROUND);
    assertThat(ratio.low() > 1).isEqualTo(expectedSignificant);
  }

  @Test
  void incompleteLastRoundIsIgnored() {
    PairedSimulation simulation = new PairedSimulation(random, 3, Noise.QUIET, _ -> 1);
    TimeRatio expected = simulation.addRounds(3).compare(0).findOverallRatio().orElseThrow();
    List<Execution> executions = simulation.addRounds(1).getExecutions();
    executions.subList(executions.size() - 8, executions.size()).clear();
    assertThat(simulation.compare(0).findOverallRatio().orElseThrow().high())
        .isEqualTo(expected.high());
  }

  @ParameterizedTest
  @CsvSource({"1, PAIRED_ROUNDS", "10, UNPAIRED"})
  void sequentialProcessesArePairedOnlyIfTheyAlternate(int candidateDelay, Basis expected) {
    List<Execution> executions = new ArrayList<>();
    for (int fork = 0; fork < 3; fork++) {
      executions.add(createSequential(BASE, fork, 2 * fork, 100 << fork));
      executions.add(createSequential(CANDIDATE, fork, 2 * fork + candidateDelay, 110 << fork));
    }
    TargetPair pair = TargetPair.listAll(executions).getFirst();
    TimeRatio ratio =
        Comparison.of(pair.baseline(), pair.candidate()).findOverallRatio().orElseThrow();
    assertThat(ratio.basis()).isEqualTo(expected);
    assertThat(ratio.value()).isCloseTo(1.1, within(1e-9));
    assertThat(ratio.low() > 1).isEqualTo(ratio.isMeasured());
  }

  private static Execution createSequential(Run run, long fork, int startSeconds, double millis) {
    return createPassed(run, "q", startSeconds, millis)
        .copyWith("q", Metrics.of(Metric.FORK, fork));
  }

  private List<Comparison> runTrials(IntToDoubleFunction factorByStep) {
    return Stream.generate(() -> new PairedSimulation(random, 22, Noise.QUIET, factorByStep))
        .limit(TRIALS)
        .map(simulation -> simulation.runToPrecision(0.02).compare(0.02))
        .toList();
  }
}
