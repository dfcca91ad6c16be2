package dev.lakemark.report.compare;

import dev.lakemark.report.comparability.Comparability;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StepResult;
import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The baseline or the candidate results of a comparison. */
public final class ComparisonInput {
  /** What pairs and describes two groups. */
  enum Attribute {
    ENGINE,
    CATALOG,
    /** Empty if the engine wrote its own tables. */
    WRITER,
    SCALE,
    JDK
  }

  /**
   * Steps that share a geometric mean: those of a run, or the benchmarks of another project.
   *
   * @param kind only groups of the same kind are compared
   * @param result empty for another project's benchmarks, and for a placeholder
   */
  record StepGroup(
      String kind,
      String invocation,
      Map<Attribute, String> attributes,
      List<StepResult> steps,
      Optional<RunResult> result) {
    static final String EXTERNAL_KIND = "JMH benchmarks";

    static StepGroup of(RunResult result) {
      Run run = result.run();
      Map<Attribute, String> attributes =
          Map.of(
              Attribute.ENGINE,
              run.engine(),
              Attribute.CATALOG,
              run.catalogName(),
              Attribute.WRITER,
              Run.formatWriterSuffix(run.getSeparateWriter()).strip(),
              Attribute.SCALE,
              "SF " + run.scale());
      return new StepGroup(
          run.suite() + " " + run.benchmark(),
          run.invocation(),
          attributes,
          result.steps(),
          Optional.of(result));
    }

    List<Difference> findDifferences(StepGroup candidate) {
      return result.isPresent() && candidate.result.isPresent()
          ? Comparability.findDifferences(result.get(), candidate.result.get())
          : Comparability.findJdkDifference(
              getAttribute(Attribute.JDK), candidate.getAttribute(Attribute.JDK));
    }

    /** Returns an empty string if the value is unknown. */
    String getAttribute(Attribute attribute) {
      return attributes.getOrDefault(attribute, "");
    }

    /** Returns the known values of {@code selected}. */
    List<String> getAttributes(Attribute... selected) {
      return Stream.of(selected).map(this::getAttribute).filter(value -> !value.isEmpty()).toList();
    }

    /** Returns the known parts of a text such as {@code duckdb, ducklake, SF 1}. */
    String formatSubject() {
      return String.join(
          ", ",
          getAttributes(Attribute.ENGINE, Attribute.CATALOG, Attribute.WRITER, Attribute.SCALE));
    }

    /**
     * Returns the names that select it. A writer's has a prefix, since it may name an engine too.
     */
    List<String> getNames() {
      Stream<String> writer =
          result.stream()
              .map(each -> each.run().writer())
              .filter(name -> !name.isEmpty())
              .map(name -> "writer=" + name);
      return Stream.concat(getAttributes(Attribute.ENGINE, Attribute.CATALOG).stream(), writer)
          .toList();
    }

    /** Returns a placeholder for the side that lacks this group. */
    StepGroup withoutSteps() {
      return new StepGroup(kind, "", attributes, List.of(), Optional.empty());
    }
  }

  final String name;
  final List<StepGroup> groups;

  private ComparisonInput(String name, List<StepGroup> groups) {
    this.name = name;
    this.groups = groups;
  }

  /** Loads a JMH JSON file, a journal or an invocation directory, or else a run by id prefix. */
  public static ComparisonInput find(String pathOrId, Path resultsDir) {
    ResultStore store = new ResultStore(resultsDir);
    ResultStore.Source source = store.resolve(pathOrId);
    List<StepGroup> groups = new ArrayList<>();
    IdentityHashMap<StepGroup, Integer> targetIndexes = new IdentityHashMap<>();
    for (List<Execution> executions : RunResult.groupByRun(source.executions()).values()) {
      Run run = executions.getLast().run();
      EnvironmentRecord environment =
          store
              .findInvocationDirectory(run, pathOrId)
              .map(EnvironmentRecord::readIfValid)
              .orElse(EnvironmentRecord.EMPTY);
      groups.add(
          StepGroup.of(RunResult.ofSeparateTests(run, executions).withSettings(environment)));
      targetIndexes.put(groups.getLast(), environment.getTargetIndex(run));
    }
    groups.sort(Comparator.comparingInt(group -> targetIndexes.getOrDefault(group, -1)));
    if (source.isJmhOnly()) {
      JmhResultFile file = source.jmhFile().orElseThrow();
      Map<Attribute, String> jdk = Map.of(Attribute.JDK, file.getJdkVersion());
      groups.add(
          new StepGroup(
              StepGroup.EXTERNAL_KIND, "", jdk, file.getExternalBenchmarks(), Optional.empty()));
    }
    groups.removeIf(group -> group.steps().isEmpty());
    if (groups.isEmpty()) {
      throw new UsageException(pathOrId + " holds no results.");
    }
    return new ComparisonInput(pathOrId, groups);
  }

  /** Keeps the runs that have each of {@code names} as their engine, catalog or writer. */
  public ComparisonInput filter(List<String> names) {

    List<String> known =
        groups.stream().map(StepGroup::getNames).flatMap(List::stream).distinct().toList();
    if (!names.isEmpty() && known.isEmpty()) {
      throw new UsageException(
          name + " has no engine or catalog names for --base or --new to select.");
    }
    List<String> required =
        names.stream().map(n -> KnownNames.resolveName("engine or catalog", n, known)).toList();
    List<StepGroup> selected =
        groups.stream().filter(group -> group.getNames().containsAll(required)).toList();
    if (selected.isEmpty()) {
      throw new UsageException(name + " has no run of " + String.join(" with ", names) + ".");
    }
    return new ComparisonInput(name, selected);
  }

  /** Streams the directories that hold the SQL and plans of its runs. */
  public Stream<InvocationDirectory> streamInvocationDirectories(Path resultsDir) {
    ResultStore store = new ResultStore(resultsDir);
    return groups.stream()
        .flatMap(group -> group.result().stream())
        .flatMap(result -> store.findInvocationDirectory(result.run(), name).stream());
  }

  /** Returns whether it holds only benchmarks of another project. */
  public boolean isExternal() {
    return groups.stream().allMatch(group -> group.kind().equals(StepGroup.EXTERNAL_KIND));
  }
}
