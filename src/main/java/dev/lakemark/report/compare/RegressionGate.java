package dev.lakemark.report.compare;

import static java.util.stream.Collectors.joining;

import dev.lakemark.report.SimulationNotice;
import dev.lakemark.report.Trend;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.ComparisonInput.Attribute;
import dev.lakemark.report.compare.ComparisonInput.StepGroup;
import dev.lakemark.result.RunResult;
import dev.lakemark.spi.UsageException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs baseline and candidate runs, and tests all pairs at one family-wise error rate. */
public final class RegressionGate {
  /** The attributes that pair runs, strictest first. Each key applies to the unpaired rest. */
  private static final List<List<Attribute>> MATCH_KEYS =
      List.of(
          List.of(Attribute.ENGINE, Attribute.CATALOG, Attribute.WRITER, Attribute.SCALE),
          List.of(Attribute.ENGINE, Attribute.CATALOG, Attribute.SCALE),
          List.of(Attribute.CATALOG, Attribute.WRITER, Attribute.SCALE),
          List.of(Attribute.ENGINE, Attribute.WRITER, Attribute.SCALE),
          List.of(Attribute.CATALOG, Attribute.SCALE),
          List.of(Attribute.ENGINE, Attribute.SCALE),
          List.of(Attribute.SCALE),
          List.of(Attribute.ENGINE, Attribute.CATALOG),
          List.of());

  /** The mildest verdict that fails the gate. */
  public enum FailOn {
    SLOWER,
    INCONCLUSIVE
  }

  private record Match(StepGroup baseline, StepGroup candidate) {
    boolean hasBothSides() {
      return !baseline.steps().isEmpty() && !candidate.steps().isEmpty();
    }
  }

  record ComparedPair(StepGroup baseline, StepGroup candidate, Comparison comparison) {
    Optional<String> describeSimulation() {
      Optional<String> before = baseline.result().flatMap(SimulationNotice::findProfile);
      Optional<String> after = candidate.result().flatMap(SimulationNotice::findProfile);
      if (before.equals(after)) {
        return before.map("The object store was simulated (%s)."::formatted);
      }
      return Optional.of(
          Stream.of(before.map("(%s) for base"::formatted), after.map("(%s) for new"::formatted))
              .flatMap(Optional::stream)
              .collect(joining(" and ", "The object store was simulated ", ".")));
    }
  }

  final List<ComparedPair> pairs = new ArrayList<>();
  final Tolerance tolerance;

  /** Empty if times are compared. */
  final Optional<CountComparator> counts;

  public RegressionGate(ComparisonInput baseline, ComparisonInput candidate, Tolerance tolerance) {
    this(matchGroups(baseline, candidate), tolerance, Optional.empty());
  }

  private RegressionGate(
      List<Match> matches, Tolerance tolerance, Optional<CountComparator> counts) {
    this.counts = counts;
    this.tolerance = tolerance;
    Tolerance corrected =
        tolerance.withBonferroniCorrection(
            (int) matches.stream().filter(Match::hasBothSides).count());
    for (Match match : matches) {
      Comparison comparison =
          counts
              .map(each -> each.compare(match.baseline(), match.candidate(), corrected))
              .orElseGet(() -> Comparison.of(match.baseline(), match.candidate(), corrected));
      pairs.add(new ComparedPair(match.baseline(), match.candidate(), comparison));
    }
  }

  /**
   * Compares the targets of one invocation. For each benchmark and scale factor, the baseline is
   * the first run that has {@code baseNames} and lacks {@code newNames}, and the candidates are the
   * other runs that have {@code newNames}. An empty list selects every run.
   */
  public static RegressionGate ofTargets(
      ComparisonInput input, List<String> baseNames, List<String> newNames, Tolerance tolerance) {
    List<StepGroup> baselines = new ArrayList<>(input.filter(baseNames).groups);
    List<StepGroup> candidates = input.filter(newNames).groups;
    if (!newNames.isEmpty()) {
      baselines.removeAll(candidates);
    }
    List<Match> matches = new ArrayList<>();
    for (List<StepGroup> groups :
        RunResult.groupBy(input.groups, g -> List.of(g.kind(), g.getAttribute(Attribute.SCALE)))
            .values()) {
      Optional<StepGroup> baseline = groups.stream().filter(baselines::contains).findFirst();
      List<StepGroup> others = new ArrayList<>(groups);
      others.retainAll(candidates);
      baseline.ifPresent(others::remove);
      others.forEach(other -> matches.add(new Match(baseline.orElse(other.withoutSteps()), other)));
      if (others.isEmpty()) {
        baseline.ifPresent(only -> matches.add(new Match(only, only.withoutSteps())));
      }
    }
    if (matches.stream().noneMatch(Match::hasBothSides)) {
      throw new UsageException(
          input.name + " has no benchmark that two targets ran. Give NEW to compare two runs.");
    }
    return new RegressionGate(matches, tolerance, Optional.empty());
  }

  /**
   * Returns a gate for the same pairs that compares a count instead of the time.
   *
   * @throws UsageException if no step has the count on both sides, and none newly fails
   */
  public RegressionGate withMetric(CountComparator comparator) {
    List<Match> matches =
        pairs.stream().map(pair -> new Match(pair.baseline(), pair.candidate())).toList();
    RegressionGate gate = new RegressionGate(matches, tolerance, Optional.of(comparator));
    if (gate.pairs.stream()
        .flatMap(pair -> pair.comparison().steps().stream())
        .anyMatch(step -> step.ratio().isPresent() || step.change() == Comparison.Change.FAILS)) {
      return gate;
    }
    boolean inBase =
        matches.stream().flatMap(m -> m.baseline().steps().stream()).anyMatch(comparator::hasValue);
    boolean inNew =
        matches.stream()
            .flatMap(m -> m.candidate().steps().stream())
            .anyMatch(comparator::hasValue);
    String sides =
        inBase && inNew
            ? "no step has it on both sides"
            : inBase
                ? "the new side did not measure it"
                : inNew ? "the base side did not measure it" : "neither side measured it";
    throw new UsageException(
        "Cannot compare --metric %s: %s. It must be in the runs' journal or time.csv; JMH JSON alone is not enough."
            .formatted(comparator.metric().getName(), sides));
  }

  private static List<Match> matchGroups(ComparisonInput baseline, ComparisonInput candidate) {
    List<StepGroup> unpairedBaselines = new ArrayList<>(baseline.groups);
    List<StepGroup> unpairedCandidates = new ArrayList<>(candidate.groups);
    IdentityHashMap<StepGroup, StepGroup> matches = new IdentityHashMap<>();
    for (List<Attribute> key : MATCH_KEYS) {
      for (StepGroup group : List.copyOf(unpairedBaselines)) {
        List<StepGroup> candidates = findMatches(group, unpairedCandidates, key);
        if (candidates.size() == 1 && findMatches(group, unpairedBaselines, key).size() == 1) {
          matches.put(group, candidates.getFirst());
          unpairedBaselines.remove(group);
          unpairedCandidates.remove(candidates.getFirst());
        }
      }
    }
    if (matches.isEmpty()) {
      throw new UsageException(
          "Cannot pair the runs of %s with those of %s: they share no benchmark, or several match. Select an engine and a catalog with --base and --new."
              .formatted(baseline.name, candidate.name));
    }
    List<Match> all = new ArrayList<>();
    baseline.groups.forEach(g -> all.add(new Match(g, matches.getOrDefault(g, g.withoutSteps()))));
    unpairedCandidates.forEach(group -> all.add(new Match(group.withoutSteps(), group)));
    return all;
  }

  /**
   * Returns whether {@code compare} exits with code 1. An increase fails the gate even if it is not
   * comparable, so that an unrelated difference cannot hide a regression.
   */
  public boolean fails(FailOn failOn) {
    boolean failsOnUncertainty = failOn == FailOn.INCONCLUSIVE;
    return hasRegression()
        || (failsOnUncertainty && isInconclusive())
        || pairs.stream()
            .flatMap(pair -> pair.comparison().streamNotComparable())
            .anyMatch(row -> failsOnUncertainty || row.ratio().orElseThrow().value() > 1);
  }

  boolean isInconclusive() {
    return pairs.stream()
        .flatMap(pair -> pair.comparison().streamChanges())
        .anyMatch(change -> change == Comparison.Change.INCONCLUSIVE);
  }

  public boolean hasRegression() {
    return pairs.stream().anyMatch(pair -> pair.comparison().hasRegression());
  }

  /** Returns the series whose times were still trending, if times are compared. */
  List<String> getWarnings() {
    Set<String> warnings = new LinkedHashSet<>();
    for (ComparedPair pair : counts.isEmpty() ? pairs : List.<ComparedPair>of()) {
      Trend.describeAll(pair.baseline().steps()).forEach(text -> warnings.add(text + " (base)."));
      Trend.describeAll(pair.candidate().steps()).forEach(text -> warnings.add(text + " (new)."));
    }
    return List.copyOf(warnings);
  }

  /** Returns the names of the differences for which a verdict is withheld. */
  List<String> getConfounderNames() {
    return pairs.stream()
        .map(ComparedPair::comparison)
        .flatMap(each -> each.streamNotComparable().map(each::findConfounders))
        .flatMap(List::stream)
        .map(Difference::name)
        .distinct()
        .toList();
  }

  private static List<StepGroup> findMatches(
      StepGroup group, List<StepGroup> groups, List<Attribute> key) {
    return groups.stream()
        .filter(other -> other.kind().equals(group.kind()))
        .filter(other ->
            key.stream().allMatch(a -> other.getAttribute(a).equals(group.getAttribute(a))))
        .toList();
  }
}
