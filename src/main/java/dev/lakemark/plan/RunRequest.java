package dev.lakemark.plan;

import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.Schedule;
import dev.lakemark.report.compare.StoppingRule;
import dev.lakemark.spi.ScaleFactor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The validated options of a run, with engines and catalogs identified by name.
 *
 * @param writers the values of --writer; empty if each engine writes its own tables
 * @param scales the scale factors; empty for each benchmark's default
 * @param roundCounts the values of dmRounds; empty for each benchmark's default
 * @param stoppingRule adds rounds after {@code repeatCount}; null without --precision
 * @param schedule the value of --schedule; null to interleave where the targets allow it
 */
public record RunRequest(
    BenchmarkSelection benchmarks,
    List<String> engines,
    List<String> writers,
    List<String> catalogs,
    List<ScaleFactor> scales,
    List<Integer> roundCounts,
    int repeatCount,
    @Nullable StoppingRule stoppingRule,
    @Nullable Schedule schedule,
    boolean skipUnchanged,
    BenchmarkConfig config,
    RunOptions options,
    JmhArguments jmh) {
  RunRequest withOptions(RunOptions newOptions) {
    return new RunRequest(
        benchmarks,
        engines,
        writers,
        catalogs,
        scales,
        roundCounts,
        repeatCount,
        stoppingRule,
        schedule,
        skipUnchanged,
        config,
        newOptions,
        jmh);
  }
}
