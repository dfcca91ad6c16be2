package dev.lakemark.workload;

import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.suite.WorkloadSpec;
import dev.lakemark.verify.VerificationQuery;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Defines what a kind of benchmark does. Implementations are stateless and have a public
 * no-argument constructor.
 */
public interface Workload {
  /**
   * The work of one JMH iteration.
   *
   * @param commit runs untimed, if every step has passed verification
   * @param querySql the SQL whose plan is recorded, if the workload is a single query
   */
  record Iteration(Phase phase, Runnable commit, Optional<String> querySql) {
    public Iteration(Phase phase, Runnable commit) {
      this(phase, commit, Optional.empty());
    }
  }

  static Workload create(WorkloadSpec spec) {
    Class<? extends Workload> type = spec.workload().asSubclass(Workload.class);
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LakemarkException("Cannot instantiate the workload " + type.getName() + ".", e);
    }
  }

  /** Returns the queries whose expected results it needs, so that the parent can compute them. */
  List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase);

  /**
   * Provisions the tables, untimed. The returned supplier is called before every iteration, also
   * untimed, and must restore the tables' initial state.
   */
  Supplier<Iteration> prepare(BenchmarkCase benchmarkCase, TableStateManager tables, Engine engine);

  /** Returns the step's name in time.csv. */
  default String getStepName(BenchmarkCase benchmarkCase) {
    return WorkloadParameter.formatStepName(
        benchmarkCase.getMethodName(), benchmarkCase.spec().parameters());
  }

  /**
   * Returns why the case cannot run although its target has the operations that it needs.
   *
   * @throws dev.lakemark.spi.UsageException if its parameters are invalid on any target
   */
  default Optional<String> checkSupport(BenchmarkCase benchmarkCase) {
    return Optional.empty();
  }

  /** Returns the number of maintenance rounds that are applied, untimed, before it starts. */
  default int getUntimedRoundCount(BenchmarkCase benchmarkCase) {
    return 0;
  }

  /** Returns the name under which a notice lists the case as skipped. */
  default String formatKind(BenchmarkCase benchmarkCase) {
    WorkloadSpec spec = benchmarkCase.workloadSpec();
    String method = benchmarkCase.spec().getBenchmarkName().getMethodName();
    return spec.suite() + " " + (spec.kind().equals(spec.suite()) ? method : spec.kind());
  }

  /** Returns the statements that the parameter {@code query} selects from. */
  default List<Query> listSelectableStatements(Suite suite, ScaleFactor scale) {
    return suite.getQueries(scale);
  }

  /** Returns the key under which a suite file lists the selectable statements. */
  default String getStatementsKey() {
    return "queries";
  }

  /** Returns the SQL statements that its time depends on. */
  default List<Query> listStatements(BenchmarkCase benchmarkCase) {
    return benchmarkCase.getSuite().getAllStatements(benchmarkCase.getScale());
  }
}
