package dev.lakemark.report;

import com.google.common.collect.Multimap;
import com.google.common.collect.MultimapBuilder;
import dev.lakemark.result.DerivedMetric;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.TimingStatistics;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.suite.Suite;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Runs whose times are comparable: one summary table, one chart or one page of the report. */
public record ComparisonGroup(List<RunResult> runs) {
  /** Enough for the tables of a load, but not for the queries of every pass of a sweep. */
  private static final int MAX_SUB_STEPS = 24;

  /** What comparable runs have in common. */
  public record Key(String suite, String benchmark, ScaleFactor scale, String machine) {
    public static Key of(Run run) {
      return new Key(run.suite(), run.benchmark(), run.scale(), run.instanceType());
    }
  }

  /** Names a step, or one of its sub-steps if {@code subStep} is not empty. */
  public record StepPath(String step, String subStep) {
    public boolean isSubStep() {
      return !subStep.isEmpty();
    }

    public String getName() {
      return isSubStep() ? subStep : step;
    }

    public Optional<StepResult> findStep(RunResult run) {
      Optional<StepResult> parent = run.findStep(step);
      Stream<StepResult> subSteps = parent.stream().flatMap(result -> result.subSteps().stream());
      return isSubStep() ? subSteps.filter(sub -> sub.name().equals(subStep)).findFirst() : parent;
    }

    /** A sub-step has a time only if its parent has one. */
    public Optional<TimingStatistics> findTiming(RunResult run) {
      Optional<StepResult> parent = run.findStep(step).filter(StepResult::hasTime);
      return parent.flatMap(_ -> findStep(run)).flatMap(StepResult::timing);
    }
  }

  /** Groups the runs of {@code executions}, with a sweep split into one run per round count. */
  public static List<ComparisonGroup> groupExecutions(List<Execution> executions) {
    List<RunResult> runs =
        RunResult.of(executions).stream().flatMap(run -> run.splitByRoundCount().stream()).toList();
    Map<Key, List<RunResult>> groups = RunResult.groupBy(runs, result -> Key.of(result.run()));
    return groups.values().stream().map(ComparisonGroup::new).toList();
  }

  /** Adds each run's settings. A single run is compared with nothing, so its file is not read. */
  public ComparisonGroup withSettings(Function<Run, EnvironmentRecord> loadEnvironment) {
    return runs.size() == 1
        ? this
        : new ComparisonGroup(
            runs.stream().map(run -> run.withSettings(loadEnvironment.apply(run.run()))).toList());
  }

  /** Returns whether an engine read tables that it did not write. */
  public boolean hasSeparateWriter() {
    return runs.stream().anyMatch(result -> !result.run().getSeparateWriter().isEmpty());
  }

  public Run getFirstRun() {
    return runs.getFirst().run();
  }

  public String getTitle() {
    return getTitle(getFirstRun().benchmark());
  }

  public String getTitle(String subject) {
    Run run = getFirstRun();
    String suite = findSuite().map(Suite::getTitle).orElse(run.suite());
    String data = run.suite().endsWith(Suite.SYNTHETIC_SUFFIX) ? ", synthetic data" : "";
    String store =
        runs.stream().allMatch(each -> each.run().hasSimulatedStore()) ? ", simulated store" : "";
    String name = suite + (subject.equals(run.suite()) ? "" : " " + subject);
    return DisplayFormat.sanitize(name + ", SF " + run.scale() + data + store);
  }

  public Optional<Suite> findSuite() {
    String name = getFirstRun().getBaseSuite();
    return Suite.loadAll().stream().filter(suite -> suite.getName().equals(name)).findFirst();
  }

  public String getNotice() {
    return findSuite().map(Suite::getNotice).orElse("");
  }

  /** Returns the steps of {@code run}, at all round counts if it was split. */
  public List<StepResult> getSteps(Run run) {
    return runs.stream()
        .filter(result -> result.run().id().equals(run.id()))
        .flatMap(result -> result.steps().stream())
        .toList();
  }

  public Stream<StepResult> streamSteps() {
    return runs.stream().flatMap(run -> run.steps().stream());
  }

  public Stream<StepResult> streamSteps(String name) {
    return streamSteps().filter(step -> step.name().equals(name));
  }

  /** Returns the names of the steps that any run has. */
  public List<String> getStepNames() {
    return streamSteps().map(StepResult::name).distinct().toList();
  }

  /** Returns the steps of all runs, each followed by its sub-steps unless there are too many. */
  public List<StepPath> getStepPaths() {
    ToIntFunction<RunResult> countSubSteps =
        run -> run.steps().stream().mapToInt(step -> step.subSteps().size()).sum();
    boolean withSubSteps = runs.stream().mapToInt(countSubSteps).allMatch(n -> n <= MAX_SUB_STEPS);
    Multimap<String, StepPath> paths =
        MultimapBuilder.linkedHashKeys().linkedHashSetValues().build();
    for (StepResult step : streamSteps().toList()) {
      String name = step.name();
      paths.put(name, new StepPath(name, ""));
      if (withSubSteps) {
        step.subSteps().forEach(subStep -> paths.put(name, new StepPath(name, subStep.name())));
      }
    }
    return List.copyOf(paths.values());
  }

  /** Returns false for steps that are phases, such as rounds and passes, and for scored runs. */
  public boolean hasMean() {
    return getStepNames().size() > 1
        && runs.stream().allMatch(run -> DerivedMetric.computeAll(run).isEmpty())
        && streamSteps().allMatch(step -> step.subSteps().isEmpty());
  }

  /** Also returns empty if {@code run} lacks steps of other runs, so that means are comparable. */
  public OptionalDouble findGeometricMean(RunResult run) {
    return run.steps().size() < getStepNames().size()
        ? OptionalDouble.empty()
        : run.findGeometricMean();
  }
}
