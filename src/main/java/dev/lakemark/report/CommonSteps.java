package dev.lakemark.report;

import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The steps by which several runs are compared. A run with fewer than half as many timed steps as
 * the most complete one is left out, since it would shrink the comparison for the others.
 *
 * @param names the steps that each of {@code runs} has a time for
 * @param runs the compared runs, with only those steps
 */
public record CommonSteps(Set<String> names, List<RunResult> runs) {
  /** {@code candidates} must not be empty. */
  public static CommonSteps of(List<RunResult> candidates) {
    List<String> referenceSteps =
        candidates.stream()
            .map(CommonSteps::findTimedSteps)
            .max(Comparator.comparingInt(List::size))
            .orElseThrow();
    Set<String> names = new LinkedHashSet<>(referenceSteps);
    List<RunResult> runs = new ArrayList<>();
    for (RunResult run : candidates) {
      Set<String> steps = new HashSet<>(findTimedSteps(run));
      steps.retainAll(referenceSteps);
      if (2 * steps.size() >= referenceSteps.size() && !Collections.disjoint(names, steps)) {
        names.retainAll(steps);
        runs.add(run);
      }
    }
    return new CommonSteps(names, runs.stream().map(run -> retainSteps(run, names)).toList());
  }

  /** Returns the common steps of {@code run}, if it has a time for each. */
  public Optional<RunResult> selectFrom(RunResult run) {
    return Optional.of(retainSteps(run, names))
        .filter(common ->
            common.steps().size() == names.size() && common.findGeometricMean().isPresent());
  }

  private static List<String> findTimedSteps(RunResult run) {
    return run.findStepNames(StepResult::hasTime);
  }

  private static RunResult retainSteps(RunResult run, Set<String> names) {
    return new RunResult(
        run.run(), run.steps().stream().filter(step -> names.contains(step.name())).toList());
  }
}
