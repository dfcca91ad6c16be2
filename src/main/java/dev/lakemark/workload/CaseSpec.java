package dev.lakemark.workload;

import com.google.common.collect.Maps;
import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.suite.BenchmarkName;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;

/** The serializable form of a {@link BenchmarkCase}: what JMH needs to run it. */
public record CaseSpec(
    String benchmark, Map<String, String> parameters, int warmupCount, int iterationCount) {
  public static final String ENGINE = "engine";
  public static final String CATALOG = "catalog";
  public static final String SCALE = "sf";

  /** No benchmark declares it. The parent adds it for a target that has a separate writer. */
  public static final String WRITER = JmhResultFile.WRITER;

  public static CaseSpec of(BenchmarkParams params) {
    return new CaseSpec(
        params.getBenchmark(),
        Maps.toMap(params.getParamsKeys(), params::getParam),
        params.getWarmup().getCount(),
        params.getMeasurement().getCount());
  }

  public BenchmarkName getBenchmarkName() {
    return new BenchmarkName(benchmark);
  }

  /** Returns the value of a parameter, or an empty string if the benchmark does not have it. */
  public String getParameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  /** Returns the value of the {@code query} parameter, else the benchmark method's name. */
  public String getMethodName() {
    return parameters.getOrDefault(BenchmarkCase.QUERY, getBenchmarkName().getMethodName());
  }
}
