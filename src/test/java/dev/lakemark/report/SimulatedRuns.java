package dev.lakemark.report;

import com.google.common.base.Splitter;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.TestExecutions;
import java.util.HashMap;
import java.util.Map;

/** Factories of runs on a simulated store for tests. */
public final class SimulatedRuns {
  private SimulatedRuns() {}

  /** Returns a run of DuckDB, in an invocation of its own. */
  public static Run createRun(String invocation, String catalog) {
    return TestExecutions.createRun("duckdb")
        .with(RunColumn.RUN_ID, TestExecutions.createRun(invocation + catalog).id())
        .with(RunColumn.INVOCATION, invocation)
        .with(RunColumn.CATALOG_NAME, catalog)
        .with(RunColumn.STORAGE_SERVICE, "s3-simulated");
  }

  /** {@code metrics} has the form {@code a=1 b=2}. The default profile is s3-standard. */
  public static Execution createExecution(Run run, String step, int repetition, String metrics) {
    Map<String, String> values = new HashMap<>();
    if (run.hasSimulatedStore()) {
      values.put("store_profile", "s3-standard");
    }
    values.putAll(Splitter.on(' ').omitEmptyStrings().withKeyValueSeparator('=').split(metrics));
    return TestExecutions.withMetrics(
        values, TestExecutions.createPassed(run, step, repetition, 400));
  }
}
