package dev.lakemark.report.comparability;

import static dev.lakemark.report.comparability.StepPair.joinValues;

import dev.lakemark.io.Fingerprints;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.cdc.IngestIteration;
import dev.lakemark.result.cdc.IngestWorkload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lists the differences between two runs, and decides which of them the user asked for. A value
 * that either run did not record is no difference.
 */
public final class Comparability {
  private static final int DISPLAYED_DIGEST_LENGTH = 8;

  private static final List<RunColumn> CATALOG_COLUMNS =
      List.of(RunColumn.CATALOG_NAME, RunColumn.CATALOG_SERVICE, RunColumn.TABLE_FORMAT);

  private final RunResult base;
  private final RunResult candidate;
  private final List<StepPair> pairs;
  private final List<Difference> differences = new ArrayList<>();

  /** The runs of one invocation share all options, so only their targets make them differ. */
  private final boolean sameInvocation;

  private Comparability(RunResult base, RunResult candidate) {
    this.base = base;
    this.candidate = candidate;
    pairs = StepPair.listPairs(base, candidate);
    String invocation = base.run().invocation();
    sameInvocation = !invocation.isEmpty() && invocation.equals(candidate.run().invocation());
  }

  /**
   * Returns the unrequested differences, then the requested ones. Settings are compared only if
   * both runs have {@link RunResult#settings}.
   */
  public static List<Difference> findDifferences(RunResult base, RunResult candidate) {
    Comparability comparability = new Comparability(base, candidate);
    if (!comparability.pairs.isEmpty()) {
      comparability.addDifferences();
    }
    return comparability.differences.stream()
        .sorted(Comparator.comparing(Difference::requested))
        .toList();
  }

  /** Returns the one difference that JMH JSON shows for the benchmarks of another project. */
  public static List<Difference> findJdkDifference(String base, String candidate) {
    return areKnownAndDifferent(base, candidate)
        ? List.of(new Difference(Condition.JDK.toString(), base, candidate, false, List.of()))
        : List.of();
  }

  static boolean areKnownAndDifferent(String base, String candidate) {
    return !base.isEmpty() && !candidate.isEmpty() && !base.equals(candidate);
  }

  private void addDifferences() {
    if (differsIn(RunColumn.ENGINE_VERSION)) {
      addRunDifference(Condition.ENGINE, run -> run.engine() + " " + run.engineVersion(), true);
    }
    if (Stream.of(base, candidate).anyMatch(each -> !each.run().getSeparateWriter().isEmpty())) {
      // Engines that read their own tables differ in the writer by definition.
      addRunDifference(Condition.WRITER, Run::writer, true);
    }
    addRunDifference(Condition.MACHINE, Run::instanceType, false);
    addRunDifference(Condition.SCALE_FACTOR, run -> run.scale().toString(), sameInvocation);
    if (!differsIn(RunColumn.SCALE_FACTOR)) {
      addRunDifference(Condition.DATASET, run -> abbreviateDigest(run.dataset()), false);
    }
    boolean chosenCatalogs = sameInvocation || CATALOG_COLUMNS.stream().anyMatch(this::differsIn);
    addRunDifference(Condition.STORAGE_SERVICE, Run::storageService, chosenCatalogs);
    addMetricDifferences(Condition.STORE_PROFILE, Metric.STORE_PROFILE, chosenCatalogs);
    addWorkloadDifferences();
    addSqlDifferences();
    addTableDifferences(chosenCatalogs || differsIn(RunColumn.STORAGE_SERVICE));
    addSkippedSteps();
    addMetricDifferences(Condition.THREADS, Metric.THREADS, sameInvocation);
    addMetricDifferences(Condition.PROFILER, Metric.PROFILER, false);
    addStepDifferences(Condition.ABANDONED, Comparability::describeAbandonedSteps, false);
    addStepDifferences(Condition.MEMORY_CAP, Comparability::describeMemoryCap, false);
    addStepDifferences(Condition.PAGE_CACHE, Comparability::describePageCache, false);
    differences.addAll(LoadDifferences.find(pairs, sameInvocation));
    if (base.settings().isPresent() && candidate.settings().isPresent()) {
      differences.addAll(
          SettingDifferences.find(base.settings().get(), candidate.settings().get()));
    }
  }

  /** The time of a write workload's step includes its sampled reads and its compactions. */
  private void addWorkloadDifferences() {
    addMetricDifferences(Condition.WORKLOAD, Metric.WORKLOAD, false);
    addStepDifferences(Condition.WORKLOAD, Comparability::describeReadRate, false);
    if (IngestWorkload.isIngest(base.run())) {
      addStepDifferences(
          Condition.WORKLOAD,
          step -> describeSubStepCount(step, IngestIteration::isRead, "read"),
          false);
      addStepDifferences(
          Condition.COMPACTION,
          step -> describeSubStepCount(step, IngestIteration.COMPACT::equals, "compaction"),
          false);
    }
  }

  private static String describeReadRate(StepResult step) {
    return StepPair.findValue(step, Metric.READS_PER_COMMIT)
        .map(rate -> "reads_per_commit " + rate.stripTrailingZeros().toPlainString())
        .orElse("");
  }

  /** Returns the count per iteration, or an empty string if {@code step} has no sub-steps. */
  private static String describeSubStepCount(
      StepResult step, Predicate<String> isCounted, String noun) {
    List<IngestIteration> iterations = IngestIteration.listAll(step);
    return iterations.isEmpty()
        ? ""
        : DisplayFormat.formatCount(
            iterations.getFirst().subSteps().stream()
                .map(Execution::step)
                .filter(isCounted)
                .count(),
            noun);
  }

  /** An override belongs to its engine. Any other change of the text was an edit between runs. */
  private void addSqlDifferences() {
    Function<StepResult, String> getDigest = step -> joinValues(step, Metric.SQL_DIGEST);
    List<StepPair> changed = pairs.stream().filter(pair -> pair.differsIn(getDigest)).toList();
    RunResult.groupBy(changed, pair -> differsIn(RunColumn.ENGINE) && hasOverride(pair))
        .forEach((requested, affected) ->
            differences.add(
                new Difference(
                    Condition.SQL.toString(),
                    combineDigests(affected.stream().map(StepPair::base).map(getDigest)),
                    combineDigests(affected.stream().map(StepPair::candidate).map(getDigest)),
                    requested,
                    StepPair.getStepNames(affected, pairs))));
  }

  private void addTableDifferences(boolean chosenTables) {
    Function<StepResult, String> getRounds = step -> joinValues(step, Metric.DM_ROUNDS);
    addStepDifferences(Condition.DM_ROUNDS, getRounds, true);

    addMetricDifferences(Condition.COMPRESSION, Metric.COMPRESSION, chosenTables);
    addMetricDifferences(Condition.WRITE_MODE, Metric.WRITE_MODE, chosenTables);

    // How a writer lays out its files is part of its target.
    boolean otherWriter =
        differsIn(RunColumn.WRITER)
            || (differsIn(RunColumn.ENGINE_VERSION)
                && base.run().writer().equals(base.run().engine()));
    FileDifferences.findInputDifference(pairs, chosenTables || otherWriter)
        .ifPresent(differences::add);
    addStepDifferences(Condition.COMPACTION, FileDifferences::describeCompactionState, false);
    differences.addAll(FileDifferences.findIneffectiveMaintenance(pairs));
  }

  /** Times are compared only over the shared steps, so this difference explains no ratio. */
  private void addSkippedSteps() {
    addMissingSteps(base, candidate, "run", "not run");
    addMissingSteps(candidate, base, "not run", "run");
  }

  private void addMissingSteps(
      RunResult run, RunResult other, String baseValue, String candidateValue) {
    List<String> names = run.findStepNames(step -> other.findStep(step.name()).isEmpty());
    if (!names.isEmpty()) {
      differences.add(
          new Difference(Condition.STEPS.toString(), baseValue, candidateValue, false, names, 0));
    }
  }

  private void addRunDifference(
      Condition condition, Function<Run, String> getValue, boolean requested) {
    if (differsIn(getValue)) {
      String baseValue = getValue.apply(base.run());
      String candidateValue = getValue.apply(candidate.run());
      differences.add(
          new Difference(condition.toString(), baseValue, candidateValue, requested, List.of()));
    }
  }

  private void addMetricDifferences(Condition condition, Metric<?> metric, boolean requested) {
    addStepDifferences(condition, step -> joinValues(step, metric), requested);
  }

  /** Adds one difference for each distinct pair of values. */
  private void addStepDifferences(
      Condition condition, Function<StepResult, String> getValue, boolean requested) {
    List<StepPair> changed = pairs.stream().filter(pair -> pair.differsIn(getValue)).toList();
    RunResult.groupBy(
            changed, pair -> List.of(getValue.apply(pair.base()), getValue.apply(pair.candidate())))
        .forEach((values, affected) ->
            differences.add(
                new Difference(
                    condition.toString(),
                    values.getFirst(),
                    values.getLast(),
                    requested,
                    StepPair.getStepNames(affected, pairs))));
  }

  private boolean differsIn(RunColumn column) {
    return differsIn(column::getValue);
  }

  private boolean differsIn(Function<Run, String> getValue) {
    return areKnownAndDifferent(getValue.apply(base.run()), getValue.apply(candidate.run()));
  }

  private static boolean hasOverride(StepPair pair) {
    return Stream.of(pair.base(), pair.candidate())
        .flatMap(StepPair::streamMeasured)
        .anyMatch(execution -> execution.metrics().isTrue(Metric.SQL_OVERRIDE));
  }

  /** A writer that gives up does less work, so its time is shorter. */
  private static String describeAbandonedSteps(StepResult step) {
    long count =
        step.subSteps().stream()
            .flatMap(StepResult::streamMeasured)
            .filter(row -> row.metrics().isTrue(Metric.ABANDONED))
            .count();
    return Long.toString(count);
  }

  private static String describeMemoryCap(StepResult step) {
    String cap = joinValues(step, Metric.MEMORY_CAP_MB);
    return cap.isEmpty() ? describeDefault(step, "none") : cap + " MiB";
  }

  private static String describePageCache(StepResult step) {
    return step.hasFlag(Metric.COLD) ? "cold" : describeDefault(step, "warm");
  }

  /** An absent metric means {@code value} only in rows with telemetry, unlike imported ones. */
  private static String describeDefault(StepResult step, String value) {
    return StepPair.findValue(step, Metric.THREADS).isPresent() ? value : "";
  }

  private static String combineDigests(Stream<String> digests) {
    List<String> all = digests.distinct().toList();
    boolean single = all.size() == 1 && !all.getFirst().contains("+");
    return abbreviateDigest(single ? all.getFirst() : Fingerprints.of(all));
  }

  private static String abbreviateDigest(String digest) {
    return digest.matches("[0-9a-f]{16,}") ? digest.substring(0, DISPLAYED_DIGEST_LENGTH) : digest;
  }
}
