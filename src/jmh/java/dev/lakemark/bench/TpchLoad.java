package dev.lakemark.bench;

import dev.lakemark.engine.Rows;
import dev.lakemark.measure.Follows;
import dev.lakemark.measure.Load;
import dev.lakemark.suite.Operation;
import dev.lakemark.suite.Workload;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Timed: creating the eight tables from Parquet, up to the last commit. Not timed: generating the
 * data, and comparing every column's figure afterwards.
 */
@Workload(suite = "tpch", kind = "load", stage = 1, needs = Operation.LOAD)
@Follows(Load.class)
public class TpchLoad extends OneShot {
  @Benchmark
  public Rows load(Step step) {
    return step.run();
  }
}
