package dev.lakemark.report.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.math.Quantiles;
import dev.lakemark.report.MetricUnit;
import dev.lakemark.report.StoreUsage;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.StepResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the metrics of a step that moved by more than their variation between executions. */
final class MetricChanges {
  private static final double MIN_FACTOR = 1.1;

  /** Counts that repeat exactly, so that any change is notable. */
  private static final List<Metric<? extends Number>> EXACT_METRICS =
      ImmutableList.<Metric<? extends Number>>builder()
          .addAll(StoreUsage.REQUEST_COUNTS)
          .addAll(List.of(Metric.FILES_READ, Metric.REQUEST_COST_USD))
          .build();

  private static final List<Metric<? extends Number>> OTHER_METRICS =
      ImmutableList.<Metric<? extends Number>>builder()
          .addAll(Metric.STAGE_METRICS)
          .addAll(
              List.of(Metric.CPU_MS, Metric.PEAK_RSS_MB, Metric.READ_BYTES, Metric.WRITTEN_BYTES))
          .addAll(List.of(Metric.NATIVE_OPERATORS, Metric.JVM_OPERATORS))
          .addAll(List.of(Metric.FILES_BEFORE, Metric.FILES_AFTER))
          .addAll(List.of(Metric.DELETE_FILES_BEFORE, Metric.DELETE_FILES_AFTER))
          .addAll(List.of(Metric.BYTES_BEFORE, Metric.BYTES_AFTER))
          .addAll(List.of(Metric.STORE_READ_BYTES, Metric.STORE_WRITTEN_BYTES))
          .addAll(List.of(Metric.METADATA_READ_BYTES, Metric.METADATA_WRITTEN_BYTES))
          .addAll(List.of(Metric.WRITE_AMPLIFICATION, Metric.STORE_CPU_MS))
          .build();

  private record Change(String column, double base, double candidate) {
    double getFactor() {
      return Math.max(base, candidate) / Math.max(getResolution() / 2, Math.min(base, candidate));
    }

    /** Returns the smallest difference that the metric's counter resolves. */
    double getResolution() {
      return switch (MetricUnit.of(column)) {
        case MILLISECONDS -> 20;
        // A process also reads classes and writes logs, which a store does not count.
        case BYTES -> column.startsWith("store_") || column.startsWith("metadata_") ? 1 : 16 << 10;
        case MEBIBYTES -> 32;
        case DOLLARS -> 1e-12;
        case FACTOR -> 0.01;
        case COUNT -> 1;
      };
    }

    boolean exceeds(double minFactor) {
      return getFactor() >= minFactor && Math.abs(candidate - base) >= getResolution();
    }

    String format() {
      MetricUnit unit = MetricUnit.of(column);
      return "%s: %s -> %s".formatted(column, unit.format(base), unit.format(candidate));
    }
  }

  private MetricChanges() {}

  /** Returns a line with both medians for each metric that moved, the largest factor first. */
  static List<String> format(StepResult base, StepResult candidate) {
    List<Change> changes = new ArrayList<>();
    for (Metric<? extends Number> metric : Iterables.concat(EXACT_METRICS, OTHER_METRICS)) {
      findChange(metric.getName(), e -> e.metrics().find(metric), base, candidate)
          .filter(change -> change.exceeds(EXACT_METRICS.contains(metric) ? 1 : MIN_FACTOR))
          .ifPresent(changes::add);
    }
    findChange("rows", e -> Optional.ofNullable(e.rows()), base, candidate)
        .filter(change -> change.exceeds(MIN_FACTOR))
        .ifPresent(changes::add);
    changes.sort(Comparator.comparingDouble(Change::getFactor).reversed());
    return changes.stream().map(Change::format).toList();
  }

  /** Returns empty if a side has no values, or if the interquartile ranges overlap. */
  private static Optional<Change> findChange(
      String column,
      Function<Execution, Optional<? extends Number>> findValue,
      StepResult base,
      StepResult candidate) {
    List<Number> before =
        base.streamMeasured().<Number>flatMap(e -> findValue.apply(e).stream()).toList();
    List<Number> after =
        candidate.streamMeasured().<Number>flatMap(e -> findValue.apply(e).stream()).toList();
    if (before.isEmpty() || after.isEmpty()) {
      return Optional.empty();
    }
    var first = Quantiles.quartiles().indexes(1, 2, 3).compute(before);
    var second = Quantiles.quartiles().indexes(1, 2, 3).compute(after);
    boolean overlaps =
        Collections.min(first.values()) <= Collections.max(second.values())
            && Collections.min(second.values()) <= Collections.max(first.values());
    return overlaps
        ? Optional.empty()
        : Optional.of(new Change(column, first.getOrDefault(2, 0.0), second.getOrDefault(2, 0.0)));
  }
}
