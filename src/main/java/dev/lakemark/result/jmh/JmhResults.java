package dev.lakemark.result.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.WorkloadParams;

/** Merges and writes JMH's results. */
public final class JmhResults {
  private JmhResults() {}

  public static void write(List<RunResult> results, ResultFormatType format, Path file) {
    // Buffered in memory, since a PrintStream on a file would swallow a disk-full error.
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    ResultFormatFactory.getInstance(format, new PrintStream(text, true, UTF_8)).writeOut(results);
    String output = text.toString(UTF_8);
    AtomicFiles.writeString(
        file, format == ResultFormatType.JSON ? redactJvmArguments(output) : output);
  }

  /** Merges the results of one case over --repeats, so that each repeat counts as a fork. */
  public static RunResult mergeAsForks(List<RunResult> repeats) {
    if (repeats.size() == 1) {
      return repeats.getFirst();
    }
    List<BenchmarkResult> forks =
        repeats.stream().flatMap(repeat -> repeat.getBenchmarkResults().stream()).toList();
    return copyResult(repeats.getFirst().getParams(), Map.of(), forks.size(), forks);
  }

  /**
   * Adds the parameter {@code writer}, so that the results on two writers' tables differ by name.
   */
  public static RunResult addWriter(RunResult result, String writer) {
    BenchmarkParams params = result.getParams();
    return copyResult(
        params,
        Map.of(JmhResultFile.WRITER, writer),
        params.getForks(),
        result.getBenchmarkResults());
  }

  private static RunResult copyResult(
      BenchmarkParams params,
      Map<String, String> addedParameters,
      int forkCount,
      Collection<BenchmarkResult> forks) {
    WorkloadParams values = new WorkloadParams();
    params.getParamsKeys().forEach(key -> values.put(key, params.getParam(key), 0));
    addedParameters.forEach((key, value) -> values.put(key, value, 0));
    return new RunResult(
        new BenchmarkParams(
            params.getBenchmark(),
            params.generatedBenchmark(),
            params.shouldSynchIterations(),
            params.getThreads(),
            params.getThreadGroups(),
            params.getThreadGroupLabels(),
            forkCount,
            params.getWarmupForks(),
            params.getWarmup(),
            params.getMeasurement(),
            params.getMode(),
            values,
            params.getTimeUnit(),
            params.getOpsPerInvocation(),
            params.getJvm(),
            params.getJvmArgs(),
            params.getJdkVersion(),
            params.getVmName(),
            params.getVmVersion(),
            params.getJmhVersion(),
            params.getTimeout()),
        forks);
  }

  /** Only JSON contains the JVM arguments. Without a secret in them, JMH's formatting is kept. */
  private static String redactJvmArguments(String json) {
    JsonArray entries = Json.parse(json, JsonArray.class);
    JsonArray redacted = entries.deepCopy();
    for (JsonElement entry : redacted) {
      entry.getAsJsonObject().asMap().computeIfPresent("jvmArgs", (_, value) -> Json.redact(value));
    }
    return redacted.equals(entries) ? json : Json.toPrettyString(redacted);
  }
}
