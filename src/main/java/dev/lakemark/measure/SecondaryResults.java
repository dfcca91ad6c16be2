package dev.lakemark.measure;

import com.google.common.collect.ImmutableList;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.suite.Suite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.results.SingleShotResult;

/**
 * Reports the journal's metrics to JMH as secondary results. It is a profiler because JMH would sum
 * auxiliary counters over the iterations. It also subtracts a remote engine's client overhead from
 * the primary result.
 */
public final class SecondaryResults implements InternalProfiler {
  private static final List<Metric<? extends Number>> METRICS =
      ImmutableList.<Metric<? extends Number>>builder()
          .add(Metric.CPU_MS, Metric.PEAK_RSS_MB, Metric.READ_BYTES, Metric.WRITTEN_BYTES)
          .add(Metric.COST)
          .addAll(Metric.STAGE_METRICS)
          .build();

  /** Reported only if every step has them, since a sum without concurrent steps is incomplete. */
  private static final List<Metric<? extends Number>> STORE_METRICS =
      List.of(
          Metric.GET_REQUESTS,
          Metric.HEAD_REQUESTS,
          Metric.PUT_REQUESTS,
          Metric.LIST_REQUESTS,
          Metric.DELETE_REQUESTS,
          Metric.STORE_REQUESTS,
          Metric.STORE_READ_BYTES,
          Metric.STORE_WRITTEN_BYTES,
          Metric.METADATA_REQUESTS,
          Metric.METADATA_READ_BYTES,
          Metric.METADATA_WRITTEN_BYTES,
          Metric.CATALOG_REQUESTS,
          Metric.RETRY_COUNT,
          Metric.FILES_READ,
          Metric.REQUEST_COST_USD,
          Metric.STORE_CPU_MS);

  private static volatile List<Execution> lastIteration = List.of();
  private static volatile long lastOverheadNanos;
  private static volatile boolean enabled;

  /** Rejects an engine whose polling would be in JMH's score, as it is without this profiler. */
  public static void checkEnabledFor(EngineFactory engine) {
    if (engine.isTimedOnServer() && !enabled) {
      throw new UsageException(
          "JMH's score would include the polling of the engine type %s. Add -prof %s."
              .formatted(engine.getName(), SecondaryResults.class.getName()));
    }
  }

  public static void publish(List<Execution> executions, long overheadNanos) {
    lastOverheadNanos = overheadNanos;
    lastIteration = executions;
  }

  @Override
  public String getDescription() {
    return "Lakemark's metrics for each execution";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    enabled = true;
  }

  @Override
  public Collection<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    if (lastOverheadNanos > 0) {
      subtractOverhead(result, benchmark.getTimeUnit());
    }
    List<Execution> topLevelSteps =
        lastIteration.stream().filter(row -> row.partOf().isEmpty()).toList();
    long rowCount =
        topLevelSteps.stream().mapToLong(row -> Objects.requireNonNullElse(row.rows(), 0L)).sum();
    List<ScalarResult> results =
        new ArrayList<>(List.of(new ScalarResult("rows", rowCount, "rows", AggregationPolicy.AVG)));
    if (topLevelSteps.stream()
        .anyMatch(row -> row.run().suite().endsWith(Suite.SYNTHETIC_SUFFIX))) {
      results.add(new ScalarResult(JmhResultFile.SYNTHETIC, 1, "flag", AggregationPolicy.MAX));
    }
    topLevelSteps.stream()
        .limit(1)
        .map(row -> row.run().getSeparateWriter())
        .filter(writer -> !writer.isEmpty())
        .forEach(writer ->
            results.add(new ScalarResult(JmhResultFile.WRITER, 1, writer, AggregationPolicy.MAX)));
    for (Metric<? extends Number> metric : METRICS) {
      DoubleSummaryStatistics values = Execution.summarizeMetric(topLevelSteps, metric);
      String column = metric.getName();
      if (values.getCount() > 0) {
        results.add(
            metric.equals(Metric.PEAK_RSS_MB)
                ? new ScalarResult(column, values.getMax(), "MiB", AggregationPolicy.MAX)
                : createSum(metric, values));
      }
    }
    results.addAll(createStoreResults(topLevelSteps));
    return results;
  }

  private static List<ScalarResult> createStoreResults(List<Execution> steps) {
    List<ScalarResult> results = new ArrayList<>();
    steps.stream()
        .flatMap(step -> step.metrics().find(Metric.STORE_PROFILE).stream())
        .findFirst()
        .map(profile ->
            new ScalarResult(JmhResultFile.SIMULATED_STORE, 1, profile, AggregationPolicy.MAX))
        .ifPresent(results::add);
    for (Metric<? extends Number> metric : STORE_METRICS) {
      DoubleSummaryStatistics values = Execution.summarizeMetric(steps, metric);
      if (!steps.isEmpty() && values.getCount() == steps.size()) {
        results.add(createSum(metric, values));
      }
    }
    List<Execution> writes = new ArrayList<>();
    for (Execution step : steps) {
      if (step.metrics().contains(Metric.WRITE_AMPLIFICATION)) {
        writes.add(step);
      }
    }
    if (!writes.isEmpty()) {
      double ratio =
          writes.stream().mapToDouble(step -> step.metrics().findWrittenBytes().orElseThrow()).sum()
              / Execution.summarizeMetric(writes, Metric.CHANGED_BYTES).getSum();
      String column = Metric.WRITE_AMPLIFICATION.getName();
      results.add(new ScalarResult(column, ratio, "ratio", AggregationPolicy.AVG));
    }
    return results;
  }

  private static ScalarResult createSum(Metric<?> metric, DoubleSummaryStatistics values) {
    String column = metric.getName();
    String unit =
        metric.equals(Metric.FILES_READ) ? "files" : column.substring(column.lastIndexOf('_') + 1);
    return new ScalarResult(column, values.getSum(), unit, AggregationPolicy.AVG);
  }

  /** JMH has no setter for the primary result, but exposes the list once it has two elements. */
  private static void subtractOverhead(IterationResult iteration, TimeUnit unit) {
    Result<?> measured = iteration.getRawPrimaryResults().iterator().next();
    long nanos = Math.round(measured.getScore() * unit.toNanos(1)) - lastOverheadNanos;
    iteration.addResult(
        new SingleShotResult(ResultRole.PRIMARY, measured.getLabel(), nanos, 1, unit));
    iteration.getRawPrimaryResults().remove(measured);
  }
}
