package dev.lakemark.report.compare;

import com.google.gson.annotations.SerializedName;
import dev.lakemark.io.Json;
import dev.lakemark.report.SimulationNotice;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.Comparison.StepComparison;
import dev.lakemark.report.compare.RegressionGate.ComparedPair;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code compare --format json}. Null values are omitted.
 *
 * @param metric the compared column, or null if times are compared
 */
record JsonReport(
    boolean regression, @Nullable String metric, List<String> warnings, List<Entry> comparisons) {
  /**
   * The comparison of two runs.
   *
   * @param baseStoreProfile like {@code newStoreProfile}, null unless the store was simulated
   * @param rounds null if a count is compared
   * @param total replaces {@code geomean} if a compared count is zero in any step
   */
  record Entry(
      String benchmark,
      String base,
      @SerializedName("new") String candidate,
      @Nullable String baseStoreProfile,
      @Nullable String newStoreProfile,
      @Nullable Integer rounds,
      @Nullable Row geomean,
      @Nullable Row total,
      List<Row> steps,
      List<DifferenceEntry> differences) {
    static Entry of(ComparedPair pair, boolean comparesTimes, List<StepExplanation> explanations) {
      Map<StepComparison, String> texts =
          explanations.stream()
              .collect(Collectors.toMap(StepExplanation::step, StepExplanation::text));
      Comparison comparison = pair.comparison();
      Row overall = comparison.overall().map(row -> Row.of(row, null)).orElse(null);
      boolean isTotal = overall != null && overall.name().startsWith(CountComparator.TOTAL);
      return new Entry(
          pair.baseline().kind(),
          pair.baseline().formatSubject(),
          pair.candidate().formatSubject(),
          pair.baseline().result().flatMap(SimulationNotice::findProfile).orElse(null),
          pair.candidate().result().flatMap(SimulationNotice::findProfile).orElse(null),
          comparesTimes ? Integer.valueOf(comparison.forkCount()) : null,
          isTotal ? null : overall,
          isTotal ? overall : null,
          comparison.steps().stream().map(step -> Row.of(step, texts.get(step))).toList(),
          comparison.differences().stream().map(DifferenceEntry::of).toList());
    }
  }

  /** A step or an aggregate. The numbers are null unless both sides have a time or a count. */
  record Row(
      String name,
      @Nullable Double baseMs,
      @Nullable Double newMs,
      @Nullable Double baseValue,
      @Nullable Double newValue,
      @Nullable Double ratio,
      @Nullable Double low,
      @Nullable Double high,
      @Nullable String interval,
      String verdict,
      boolean unchecked,
      @Nullable String explanation) {
    static Row of(StepComparison step, @Nullable String explanation) {
      Optional<Ratio> ratio = step.ratio();
      Optional<TimeRatio> time =
          ratio.filter(TimeRatio.class::isInstance).map(TimeRatio.class::cast);
      Optional<CountRatio> count =
          ratio.filter(CountRatio.class::isInstance).map(CountRatio.class::cast);
      return new Row(
          step.name(),
          time.map(TimeRatio::baselineMillis).orElse(null),
          time.map(TimeRatio::candidateMillis).orElse(null),
          count.map(CountRatio::baseline).orElse(null),
          count.map(CountRatio::candidate).orElse(null),
          ratio.map(Ratio::value).map(Row::toFinite).orElse(null),
          ratio.map(Ratio::low).map(Row::toFinite).orElse(null),
          ratio.map(Ratio::high).map(Row::toFinite).orElse(null),
          ratio.map(Ratio::formatBasis).orElse(null),
          step.change().toString(),
          step.unchecked(),
          explanation);
    }

    /** JSON has no infinity. */
    private static double toFinite(double value) {
      return Math.min(value, Double.MAX_VALUE);
    }
  }

  /** See {@link Difference}. */
  record DifferenceEntry(
      String name,
      String base,
      @SerializedName("new") String candidate,
      boolean requested,
      List<String> steps) {
    static DifferenceEntry of(Difference each) {
      return new DifferenceEntry(
          each.name(), each.base(), each.candidate(), each.requested(), each.steps());
    }
  }

  static String render(
      RegressionGate gate, Function<ComparedPair, List<StepExplanation>> explainSteps) {
    List<Entry> entries =
        gate.pairs.stream()
            .map(pair -> Entry.of(pair, gate.counts.isEmpty(), explainSteps.apply(pair)))
            .toList();
    String metric = gate.counts.map(counts -> counts.metric().getName()).orElse(null);
    return Json.toPrettyString(
        new JsonReport(gate.hasRegression(), metric, gate.getWarnings(), entries));
  }
}
