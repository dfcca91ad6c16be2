package dev.lakemark.cli;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.cli.option.ResultsDirectoryOption;
import dev.lakemark.config.Durations;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.Percentages;
import dev.lakemark.report.comparability.Condition;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.ComparisonInput;
import dev.lakemark.report.compare.CountComparator;
import dev.lakemark.report.compare.RegressionGate;
import dev.lakemark.report.compare.RegressionGate.FailOn;
import dev.lakemark.report.compare.RegressionReport;
import dev.lakemark.report.compare.RegressionReport.OutputFormat;
import dev.lakemark.report.explain.StatementIndex;
import dev.lakemark.spi.UsageException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lakemark compare",
    description = "Compares two runs, or the targets within one run.",
    sortOptions = false,
    footer = {
      "",
      "Exit code: 0 no regression shown; 1 slower or higher, even if not comparable,",
      "or a step newly fails or is missing; 2 bad usage or input."
    })
final class CompareCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description = "A JMH JSON file, a run directory, or a run id prefix.")
  String base = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NEW",
      description = "Default: the other targets of BASE, against its first.")
  @Nullable String candidate;

  @Option(
      names = "--base",
      split = ",",
      paramLabel = "NAME",
      description = "Take only this engine, catalog or writer=NAME from BASE.")
  List<String> baseNames = List.of();

  @Option(names = "--new", split = ",", paramLabel = "NAME", description = "The same for NEW.")
  List<String> newNames = List.of();

  @Option(
      names = "--metric",
      paramLabel = "NAME",
      description =
          "Compare this count instead of the time, such as store_requests, store_read_bytes or request_cost_usd.")
  @Nullable String metric;

  @Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description = "Smaller relative changes are not regressions. Default: 10.")
  @Nullable String threshold;

  @Option(
      names = "--floor",
      paramLabel = "TIME",
      description =
          "Smaller absolute changes are not regressions. Default: 1ms; 0 for other projects' benchmarks.")
  @Nullable String floor;

  @Option(
      names = "--drift",
      paramLabel = "PERCENT",
      description = "Assumed variation of the machine's speed between invocations. Default: 15.")
  @Nullable String drift;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown or json.")
  OutputFormat format = OutputFormat.TEXT;

  @Option(
      names = "--fail-on",
      paramLabel = "VERDICT",
      description = "slower (default), or inconclusive to exit with code 1 for that verdict too.")
  FailOn failOn = FailOn.SLOWER;

  @Option(
      names = "--allow",
      split = ",",
      paramLabel = "DIFFERENCE",
      description = "Give verdicts although the sides differ in this, such as sql or threads.")
  List<String> allowedNames = List.of();

  @Option(
      names = "--explain",
      description = "Show what differs in each changed step: settings, metrics, SQL and plan.")
  boolean explain;

  @Mixin ResultsDirectoryOption resultsDirectoryOption;

  @Override
  public Integer call() {
    Optional<CountComparator> counts = Optional.ofNullable(metric).map(this::parseMetric);
    Path resultsDirectory = resultsDirectoryOption.getDirectory();
    ComparisonInput input = loadInput(base, resultsDirectory);
    ComparisonInput candidateInput =
        candidate == null ? input : loadInput(candidate, resultsDirectory);
    RegressionGate timeGate = createGate(input, candidateInput);
    RegressionGate gate = counts.map(timeGate::withMetric).orElse(timeGate);
    Optional<StatementIndex> statements =
        explain
            ? Optional.of(
                StatementIndex.readAll(
                    Stream.of(input, candidateInput)
                        .flatMap(each -> each.streamInvocationDirectories(resultsDirectory))))
            : Optional.empty();
    System.out.print(new RegressionReport(gate, format, statements).render());
    return gate.fails(failOn) ? 1 : 0;
  }

  private CountComparator parseMetric(String name) {
    if (floor != null || drift != null) {
      throw new UsageException(
          "%s applies only to times, and cannot be combined with --metric %s."
              .formatted(floor != null ? "--floor " + floor : "--drift " + drift, name));
    }
    return CountComparator.parse(name);
  }

  private RegressionGate createGate(ComparisonInput input, ComparisonInput candidateInput) {
    if (candidate == null && (baseNames.isEmpty() || newNames.isEmpty())) {
      return RegressionGate.ofTargets(input, baseNames, newNames, createTolerance(input));
    }
    ComparisonInput baseline = input.filter(baseNames);
    return new RegressionGate(baseline, candidateInput.filter(newNames), createTolerance(baseline));
  }

  // An I/O error must not exit with code 1, which means a regression.
  private static ComparisonInput loadInput(String name, Path resultsDirectory) {
    try {
      return ComparisonInput.find(name, resultsDirectory);
    } catch (UncheckedIOException e) {
      throw new UsageException(ErrorMessages.format(e), e);
    }
  }

  private Tolerance createTolerance(ComparisonInput baseline) {
    Tolerance defaults = Tolerance.DEFAULT;
    double defaultFloorMillis = baseline.isExternal() ? 0 : defaults.floorMillis();
    return new Tolerance(
        threshold == null ? defaults.threshold() : Percentages.parse("--threshold", threshold),
        floor == null ? defaultFloorMillis : parseFloorMillis(floor),
        drift == null ? defaults.drift() : Percentages.parse("--drift", drift),
        defaults.alpha(),
        allowedNames.stream().map(name -> Condition.parse("--allow", name)).collect(toSet()));
  }

  private static double parseFloorMillis(String text) {
    if (text.matches("0(ms|s)?")) {
      return 0;
    }
    // Other options read a bare number as seconds, which here would hide nearly every regression.
    if (text.strip().matches("[\\d.]+")) {
      throw new UsageException("--floor " + text + " needs a unit, as in 5ms or 1s.");
    }
    return (double) Durations.parse(text).toMillis();
  }
}
