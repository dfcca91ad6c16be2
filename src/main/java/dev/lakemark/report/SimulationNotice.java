package dev.lakemark.report;

import static java.util.stream.Collectors.joining;

import dev.lakemark.result.Metric;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says which runs used a simulated object store, and with which profile. */
public final class SimulationNotice {
  private static final int MAX_PROFILE_LENGTH = 200;

  private SimulationNotice() {}

  /** Returns the {@code store_profile} of {@code run}, or empty if its store was not simulated. */
  public static Optional<String> findProfile(RunResult run) {
    if (!run.run().hasSimulatedStore()) {
      return Optional.empty();
    }
    String profiles =
        run.steps().stream()
            .flatMap(step -> Stream.concat(Stream.of(step), step.subSteps().stream()))
            .flatMap(step -> step.executions().stream())
            .flatMap(execution -> execution.metrics().find(Metric.STORE_PROFILE).stream())
            .distinct()
            .collect(joining("; "));
    return Optional.of(
        profiles.isEmpty()
            ? "profile not recorded"
            : DisplayFormat.sanitize(profiles, MAX_PROFILE_LENGTH));
  }

  /** Returns a sentence or two, or empty if none of {@code runs} used a simulated store. */
  public static Optional<String> describe(List<RunResult> runs) {
    Map<Optional<String>, List<RunResult>> runsByProfile =
        RunResult.groupBy(runs, SimulationNotice::findProfile);
    boolean hasRealStorage = runsByProfile.remove(Optional.<String>empty()) != null;
    if (runsByProfile.isEmpty()) {
      return Optional.empty();
    }
    boolean isUniform = runsByProfile.size() == 1 && !hasRealStorage;
    List<Run> allRuns = runs.stream().map(RunResult::run).toList();
    String profiles =
        runsByProfile.entrySet().stream()
            .map(entry ->
                "("
                    + entry.getKey().orElseThrow()
                    + ")"
                    + (isUniform ? "" : " for " + joinNames(entry.getValue(), allRuns)))
            .collect(joining(", and "));
    return Optional.of(
        "The object store was simulated "
            + profiles
            + "."
            + (hasRealStorage ? " Other runs used real storage." : ""));
  }

  private static String joinNames(List<RunResult> runs, List<Run> allRuns) {
    List<Run> simulated = allRuns.stream().filter(Run::hasSimulatedStore).toList();
    return runs.stream()
        .map(run -> DisplayFormat.formatUniqueName(run.run(), simulated))
        .distinct()
        .collect(joining(", "));
  }
}
