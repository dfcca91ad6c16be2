package dev.lakemark.bench.custom;

import dev.lakemark.bench.state.BenchmarkState;
import dev.lakemark.bench.state.SingleShotBenchmark;
import dev.lakemark.suite.WorkloadSpec;
import dev.lakemark.workload.custom.CustomWriteWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The writes of a user-defined suite, each from the same table state. Timed: the statement and its
 * commit. Cloning or restoring the table and verifying it are not timed.
 */
@WorkloadSpec(
    workload = CustomWriteWorkload.class,
    suite = WorkloadSpec.CUSTOM,
    kind = "write",
    stage = 3,
    // The workload checks the operation of each statement.
    needs = {},
    byDefault = false)
public class CustomWrite extends SingleShotBenchmark {
  /** The planner sets {@code query} to the name of each SQL file. */
  @State(Scope.Thread)
  public static class NamedWriteState extends BenchmarkState {
    @Param("w01")
    public String query;
  }

  @Benchmark
  public void statement(NamedWriteState state) {
    state.run();
  }
}
